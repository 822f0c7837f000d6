format: 1
name: cloud
imports: [tfadapt.types.yaml]
package: {displayName: Cloud, description: A Pulumi package for the Terraform provider cloud.}
language:
  csharp: {respectSchemaVersion: true}
  go: {respectSchemaVersion: true}
  nodejs: {respectSchemaVersion: true}
  python: {respectSchemaVersion: true}
numbers: integer
defaults: {replace: createFirst}
resources:
  cloud_firewall.FirewallV2: {sameAs: cloud_firewall}
  cloud_role:
    properties:
      extra: {accepts: [any]}
      policy: {accepts: ['cloud:index/Policy:Policy']}
  cloud_task:
    properties:
      delay: {type: integer, default: 30}
      filename: {type: archive}
      role: {accepts: ['cloud:index/role:Role']}
      sticky: {type: boolean}
      tier: {accepts: ['cloud:index/Tier:Tier']}
      zones: {enum: 'cloud:index/Tier:Tier'}
