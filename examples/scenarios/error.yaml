# yaml-language-server: $schema=../../docs/scenario.schema.json
version: 1
name: a server error shows an alert, and Refresh recovers
steps:
  - inject: {match: GET /api/users, action: respond, params: {status: 500}}
  - navigate: /
  - expect: text=Could not load users
  - clear: {}
  - click: 'role=button[name="Refresh"]'
  - expect: text=Ada
  - expect: {selector: role=alert, state: hidden}
