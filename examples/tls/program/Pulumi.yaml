name: certificate
runtime: yaml
description: A self-signed certificate for a made-up host, in a file. It uses the random and local plugins too.
resources:
  host:
    type: random:Pet
  key:
    type: tls:PrivateKey
    properties:
      algorithm: ECDSA
      ecdsaCurve: P256
  certificate:
    type: tls:SelfSignedCert
    properties:
      privateKeyPem: ${key.privateKeyPem}
      validityPeriodHours: 720
      allowedUses: [digital_signature, server_auth]
      dnsNames: ["${host.id}.example.com"]
      subject:
        commonName: ${host.id}
  file:
    type: local:File
    properties:
      filename: certificate.pem
      content: ${certificate.certPem}
outputs:
  host: ${host.id}
  privateKey: ${key.privateKeyPem}
