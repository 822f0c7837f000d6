// Published deploys a program that uses the published Go SDK of pulumi-random, and prints its outputs.
package main

import (
	"example.com/programs/deploy"
	"github.com/pulumi/pulumi-random/sdk/v4/go/random"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	deploy.Main(func(ctx *pulumi.Context) error {
		pet, err := random.NewRandomPet(ctx, "pet", &random.RandomPetArgs{Length: pulumi.Int(3), Separator: pulumi.String("+")})
		if err != nil {
			return err
		}
		password, err := random.NewRandomPassword(ctx, "password", &random.RandomPasswordArgs{
			Length: pulumi.Int(20), MinUpper: pulumi.Int(2), Keepers: pulumi.Map{"pet": pet.ID()},
		})
		if err != nil {
			return err
		}
		shuffle, err := random.NewRandomShuffle(ctx, "shuffle", &random.RandomShuffleArgs{
			Inputs: pulumi.ToStringArray([]string{"a", "b", "c"}), ResultCount: pulumi.Int(2),
		})
		if err != nil {
			return err
		}
		number, err := random.NewRandomInteger(ctx, "number", &random.RandomIntegerArgs{Min: pulumi.Int(7), Max: pulumi.Int(7)})
		if err != nil {
			return err
		}
		ctx.Export("pet", pet.ID())
		ctx.Export("password", password.Result)
		ctx.Export("shuffled", shuffle.Results)
		ctx.Export("number", number.Result)
		return nil
	})
}
