package main

import (
	"example.com/acme/time/sdk/go/time"
	"example.com/programs/deploy"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	deploy.Main(func(ctx *pulumi.Context) error {
		later, err := time.NewOffset(ctx, "later", &time.OffsetArgs{
			BaseRfc3339: pulumi.String("2020-02-12T06:36:13Z"), OffsetDays: pulumi.Float64(7),
		})
		if err == nil {
			ctx.Export("later", later.Rfc3339)
		}
		return err
	})
}
