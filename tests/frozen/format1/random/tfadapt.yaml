format: 1
name: random
version: 1.0.0
include: [random_integer, resource.random_password, random_pet]
resources:
  random_integer:
    properties:
      result: {type: string}
  random_pet:
    name: RandomPet
    properties:
      length: {type: integer, default: 3}
