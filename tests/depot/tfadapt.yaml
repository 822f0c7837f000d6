# yaml-language-server: $schema=../../docs/tfadapt.schema.json
format: 1
name: depot
version: 0.1.0

resources:
  depot_bucket:
    properties:
      rule.days: {type: integer}
      versioning.keep: {type: integer}
  depot_file:
    properties:
      # A dump shows the limits of blocks, but not those of attributes.
      layout: {flatten: true}
