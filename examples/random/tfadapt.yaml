# yaml-language-server: $schema=../../docs/tfadapt.schema.json
format: 1
name: random
version: 0.1.0
output: ../../generated/random
