# yaml-language-server: $schema=../../docs/tfadapt.schema.json
format: 1
name: aws
version: 0.1.0
dump: provider-schema.json.gz
output: ../../generated/aws
