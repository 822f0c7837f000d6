module github.com/hashicorp/terraform-provider-time/shim

go 1.26.6

require github.com/hashicorp/terraform-provider-time v0.14.2
