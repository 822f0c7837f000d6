name: trial
runtime: yaml
description: A trial that ends some days after it was first deployed.
config:
  days:
    type: integer
    default: 14
resources:
  start:
    type: time:Static
  end:
    type: time:Offset
    properties:
      baseRfc3339: ${start.rfc3339}
      offsetDays: ${days}
outputs:
  started: ${start.rfc3339}
  ends: ${end.rfc3339}
