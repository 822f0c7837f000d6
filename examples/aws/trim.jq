[
  "aws_cloudwatch_log_group", "aws_default_vpc", "aws_iam_role", "aws_main_route_table_association",
  "aws_s3_bucket", "aws_s3_bucket_website_configuration", "aws_security_group", "aws_sqs_queue",
  "aws_ssm_document", "aws_vpc", "aws_wafv2_web_acl", "aws_wafv2_web_acl_rule"
] as $kept
| def trim: with_entries(select(.key | IN($kept[])));
.provider_schemas[] |= {
  tfadapt,
  provider,
  resource_schemas: (.resource_schemas | trim),
  resource_identity_schemas: (.resource_identity_schemas | trim),
  list_resource_schemas: (.list_resource_schemas | trim)
}
