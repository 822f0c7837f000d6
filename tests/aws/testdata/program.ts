import * as pulumi from "@pulumi/pulumi";
import * as aws from "@pulumi/aws";

// resources is an ordinary program. Its second edition changes one thing in each resource that can be updated.
export function resources(edition: number) {
  const provider = new aws.Provider("moto", {
    region: aws.Region.USEast1,
    defaultTags: { tags: { team: edition === 1 ? "search" : "maps" } },
  });
  const options = { provider };
  const policy: aws.types.input.iam.PolicyDocument = {
    Version: aws.iam.PolicyDocumentVersion.PolicyDocumentVersion_2012_10_17,
    Statement: [{
      Effect: aws.iam.PolicyStatementEffect.ALLOW,
      Action: "sts:AssumeRole",
      Principal: { Service: edition === 1 ? "lambda.amazonaws.com" : ["lambda.amazonaws.com", "ec2.amazonaws.com"] },
    }],
  };
  const role = new aws.iam.Role("role", { assumeRolePolicy: policy }, options);
  const queue = new aws.sqs.Queue("jobs", { fifoQueue: true, delaySeconds: edition }, options);
  const grant = new aws.iam.RolePolicy("grant", {
    role,
    policy: { Version: "2012-10-17", Statement: [{ Effect: "Allow", Action: ["sqs:SendMessage"], Resource: queue.arn }] },
  }, options);
  const key = new aws.kms.Key("key", {}, options);
  const alias = new aws.kms.Alias("alias", { targetKeyId: key.keyId }, options);
  const vpc = new aws.ec2.Vpc("vpc", { cidrBlock: "10.0.0.0/16" }, options);
  const group = new aws.lb.TargetGroup("web", { vpcId: vpc.id, port: 80, protocol: "HTTP", deregistrationDelay: 30 * edition }, options);
  const handler = new aws.lambda.Function("handler", {
    role: role.arn,
    runtime: aws.lambda.Runtime.NodeJS20dX,
    handler: "index.handler",
    code: new pulumi.asset.AssetArchive({ "index.js": new pulumi.asset.StringAsset(`exports.handler = async () => ${edition};`) }),
  }, options);
  return {
    role: role.name, grant: grant.role, queue: queue.name, alias: alias.name, group: group.arn, handler: handler.name,
    delay: group.deregistrationDelay, tags: queue.tagsAll, hash: handler.sourceCodeHash,
    isArchive: handler.code.apply((code) => pulumi.asset.Archive.isInstance(code)),
  };
}
