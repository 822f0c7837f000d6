# Enums and extra object types, as in a Pulumi schema.
format: 1
types:
  cloud:index/Policy:Policy:
    properties:
      Tier: {$ref: '#/types/cloud:index/Tier:Tier'}
    type: object
  cloud:index/Tier:Tier: {type: string, enum: [{name: Gold, value: gold}, {name: Tin, value: tin}]}
