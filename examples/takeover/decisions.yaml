# What pulumi-aws decides in resources.go, and no published file shows. List this under `imports` after `tfadapt adopt`.
format: 1
resources:
  aws_kms_alias:
    autoName: {prefix: alias/}
  aws_lambda_function:
    autoName: {maxLength: 64}
    properties:
      filename:
        hash: {attribute: source_code_hash}
  aws_*lb_target_group:
    autoName: {maxLength: 32}
  aws_s3_bucket:
    autoName: {field: bucket, case: lower, maxLength: 63}
  aws_s3_object:
    autoName: {field: key, suffixLength: 0}
