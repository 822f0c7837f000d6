name: service
runtime: yaml
description: The surroundings of a small service. The provider connects as AWS_REGION, AWS_PROFILE and the like say.
config:
  team:
    type: string
    default: payments
  port:
    type: integer
    default: 443
resources:
  network:
    type: aws:Vpc
    properties:
      cidrBlock: 10.1.0.0/16
      tags:
        team: ${team}
  firewall:
    type: aws:SecurityGroup
    properties:
      vpcId: ${network.id}
      ingresses:
        - fromPort: ${port}
          toPort: ${port}
          protocol: tcp
          cidrBlocks: [0.0.0.0/0]
        - fromPort: 22
          toPort: 22
          protocol: tcp
          cidrBlocks: ["${network.cidrBlock}"]
  logs:
    type: aws:CloudwatchLogGroup
    properties:
      namePrefix: service-
      retentionInDays: 7
  runbook:
    type: aws:SsmDocument
    properties:
      documentType: Command
      content:
        fn::toJSON:
          schemaVersion: "2.2"
          description: Says who owns the service.
          mainSteps:
            - action: aws:runShellScript
              name: owner
              inputs:
                runCommand: ["echo ${team}"]
  jobs:
    type: aws:SqsQueue
    properties:
      visibilityTimeoutSeconds: 90
      tags:
        team: ${team}
  worker:
    type: aws:IamRole
    properties:
      description: Works for ${team}.
      assumeRolePolicy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: sts:AssumeRole
              Principal: {Service: ec2.amazonaws.com}
  uploads:
    type: aws:S3Bucket
    properties:
      bucketPrefix: uploads-
      forceDestroy: true
  shield:
    type: aws:Wafv2WebAcl
    properties:
      scope: REGIONAL
      defaultAction:
        allow: {}
      visibilityConfig: {cloudwatchMetricsEnabled: false, metricName: shield, sampledRequestsEnabled: false}
      rules:
        - name: rate
          priority: 2
          action:
            block: {}
          statement:
            rateBasedStatement: {limit: 1000, aggregateKeyType: IP}
          visibilityConfig: {cloudwatchMetricsEnabled: false, metricName: rate, sampledRequestsEnabled: false}
        - name: region
          priority: 1
          action:
            count: {}
          statement:
            geoMatchStatement:
              countryCodes: [NZ, AU]
          visibilityConfig:
            cloudwatchMetricsEnabled: false
            metricName: ${team}
            sampledRequestsEnabled: false
outputs:
  queue: ${jobs.url}
  bucket: ${uploads.bucket}
  logGroup: ${logs.name}
