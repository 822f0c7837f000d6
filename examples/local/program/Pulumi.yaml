name: greeting
runtime: yaml
description: A file in the project's folder.
config:
  greeting:
    type: string
    default: Hello
resources:
  file:
    type: local:File
    properties:
      filename: greeting.txt
      content: ${greeting}
outputs:
  digest: ${file.contentSha256}
