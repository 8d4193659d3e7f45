# yaml-language-server: $schema=../../docs/scenario.schema.json
version: 1
name: saving the form adds a user
steps:
  # Mocked only if the form sends the right body, so the run changes no data.
  - inject:
      match: POST /api/users
      when: {body: {name: Hedy Lamarr, role: admin, terms: true}}
      action: respond
      params: {status: 201, body: {id: 4, name: Hedy (mocked)}}
  - navigate: /
  - fill:
      fields:
        label=Name: Hedy Lamarr
        label=Email: hedy@example.com
        label=Role: admin
        label=Terms: true
  - click: '#save'
  - expect: text=Saved Hedy (mocked)
  - expect: {eval: document.querySelectorAll("#users li").length, equals: 3}
