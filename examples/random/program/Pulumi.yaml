name: credentials
runtime: yaml
description: A user name, a password and a signing key that stay as they are until the generation changes.
config:
  generation:
    type: string
    default: "1"
resources:
  user:
    type: random:Pet
  password:
    type: random:Password
    properties:
      length: 24
      keepers:
        generation: ${generation}
  signingKey:
    type: random:Bytes
    properties:
      length: 32
      keepers:
        generation: ${generation}
outputs:
  user: ${user.id}
  password: ${password.result}
  signingKey: ${signingKey.hex}
