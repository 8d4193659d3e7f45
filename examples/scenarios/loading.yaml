# yaml-language-server: $schema=../../docs/scenario.schema.json
version: 1
name: users show a skeleton while loading
steps:
  - inject: {match: GET /api/users, action: hold}
  - navigate: {url: /}
  - expect: {selector: .skeleton}
  - release: {}
  - expect: {selector: text=Ada}
  - expect: {selector: .skeleton, state: hidden}
