resources:
  hidden: {type: postgresql:Role, properties: {name: {fn::secret: released_hidden}}}
  failed: {type: postgresql:Role, properties: {name: released_failed, connectionLimit: 7, roles: [released_later]}}
