// Command fleet previews many new passwords from an inline program. Its arguments are their number and their token.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, number, token string) error {
	size, err := strconv.Atoi(number)
	if err != nil {
		return err
	}
	program := func(ctx *pulumi.Context) error {
		inputs := pulumi.Map{"length": pulumi.Int(16), "special": pulumi.Bool(true)}
		for i := range size {
			if err := ctx.RegisterResource(token, fmt.Sprint("password", i), inputs, &pulumi.CustomResourceState{}); err != nil {
				return err
			}
		}
		return nil
	}
	stack, err := auto.UpsertStackInlineSource(ctx, "test", "test", program, auto.WorkDir("."))
	if err != nil {
		return err
	}
	result, err := stack.Preview(ctx)
	if err != nil {
		return err
	}
	fmt.Println(result.ChangeSummary[apitype.OpCreate], "to create")
	return nil
}
