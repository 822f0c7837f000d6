name: database
runtime: yaml
description: A role that can log in. The provider connects as PGHOST, PGUSER, PGPASSWORD and the like say.
config:
  connections:
    type: integer
    default: 5
resources:
  app:
    type: postgresql:Role
    properties:
      name: app
      login: true
      connectionLimit: ${connections}
outputs:
  role: ${app.name}
