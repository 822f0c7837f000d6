name: archive
runtime: yaml
description: One of each of depot's resources, in the folder that DEPOT_DIRECTORY names.
config:
  team:
    type: string
    default: storage
resources:
  bucket:
    type: depot:Bucket
    properties:
      region: north
      tags:
        team: ${team}
      versioning:
        enabled: true
      rules:
        - prefix: logs
        - prefix: tmp
          days: 1
  readme:
    type: depot:File
    properties:
      content: Ask ${team} about ${bucket.name}.
      owners:
        - email: ${team}@example.com
      mirror:
        site: south
  manifest:
    type: depot:Document
    properties:
      content:
        kind: manifest
        team: ${team}
        files: ["${readme.name}"]
  reminder:
    type: depot:Note
    properties:
      text: ${team} is on call.
  lock:
    type: depot:Lease
    properties:
      holder: ${team}
outputs:
  bucket: ${bucket.name}
