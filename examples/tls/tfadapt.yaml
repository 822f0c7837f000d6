# yaml-language-server: $schema=../../docs/tfadapt.schema.json
format: 1
name: tls
version: 0.1.0
output: ../../generated/tls

# The provider allows one subject, but says so in a validator, which no dump shows.
resources:
  tls_cert_request:
    properties:
      subject: {flatten: true}
  tls_self_signed_cert:
    properties:
      subject: {flatten: true}
