resources:
  string:
    type: random:String
    properties: {length: 12, special: false}
    options: {additionalSecretOutputs: [result]}
  bytes: {type: random:Bytes, properties: {length: 8}}
  file: {type: local:File, properties: {filename: id.txt, content: "${string.id}"}}
  halfMade: {type: depot:Note, properties: {name: half-made, text: a}}
outputs:
  result: ${string.result}
  bytes: ${bytes.hex}
