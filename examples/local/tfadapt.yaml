# yaml-language-server: $schema=../../docs/tfadapt.schema.json
format: 1
name: local
version: 0.1.0
output: ../../generated/local
