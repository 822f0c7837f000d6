// This program uses the Go SDK that Pulumi generates for the depot package. A test builds the two together.
package main

import (
	"os"

	"example.com/programs/deploy"
	"example.com/programs/sdk/depot"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	deploy.Main(func(ctx *pulumi.Context) error {
		provider, err := depot.NewProvider(ctx, "depot", &depot.ProviderArgs{Directory: pulumi.String(os.Getenv("DEPOT_DIRECTORY"))})
		if err != nil {
			return err
		}
		config, err := provider.TerraformConfig(ctx)
		if err != nil {
			return err
		}
		bucket, err := depot.NewBucket(ctx, "bucket", &depot.BucketArgs{
			Name:       pulumi.String("logs"),
			Versioning: depot.BucketVersioningArgs{Enabled: pulumi.Bool(true), Keep: pulumi.Int(2)},
			Rules:      depot.BucketRuleArray{depot.BucketRuleArgs{Prefix: pulumi.String("logs")}},
		}, pulumi.Provider(provider))
		if err != nil {
			return err
		}
		file, err := depot.NewFile(ctx, "file", &depot.FileArgs{Content: bucket.Name, Mirror: depot.FileMirrorArgs{Site: pulumi.String("south")}})
		if err != nil {
			return err
		}
		document, err := depot.NewDocument(ctx, "document", &depot.DocumentArgs{
			Content: pulumi.Map{"some_key": pulumi.Array{pulumi.Int(1), pulumi.String("a")}},
		})
		if err != nil {
			return err
		}
		kind := bucket.ID().ApplyT(func(pulumi.ID) string { return "bucket" }).(pulumi.StringOutput)
		ctx.Export("days", bucket.Rules.Index(pulumi.Int(0)).Days())
		ctx.Export("site", file.Mirror.Site())
		ctx.Export("content", document.Content)
		ctx.Export("buckets", depot.GetInventoryOutput(ctx, depot.GetInventoryOutputArgs{Kind: kind}).Names())
		ctx.Export("directory", config.Result().MapIndex(pulumi.String("directory")))
		return nil
	})
}
