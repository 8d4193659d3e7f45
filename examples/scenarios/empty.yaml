# yaml-language-server: $schema=../../docs/scenario.schema.json
version: 1
name: an empty team says so
steps:
  - inject: {match: GET /api/users, action: respond, params: {body: []}}
  - navigate: /
  - expect: text=No users yet
