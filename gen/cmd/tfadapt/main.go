// Command tfadapt turns a Terraform provider into a Pulumi provider. See docs/commands.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

// failure marks an error from a command's work. Any other comes from the parsing of its arguments.
type failure struct{ error }

// work adapts a command's work to cobra.
func work(run func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		// An empty value is most often a shell variable that is not set.
		var empty error
		cmd.Flags().Visit(func(f *pflag.Flag) {
			if f.Value.String() == "" {
				empty = fmt.Errorf("--%s is empty", f.Name)
			}
		})
		if slices.Contains(args, "") {
			empty = errors.New("an argument is empty")
		}
		if empty != nil {
			return empty
		}
		if err := run(cmd, args); err != nil {
			return failure{err}
		}
		return nil
	}
}

func main() {
	root := &cobra.Command{
		Use:   "tfadapt",
		Short: "Turn a Terraform provider into a Pulumi provider",
		Long: "tfadapt compiles a Terraform provider's schema into typed Go adapters, served as a Pulumi provider.\n" +
			"Commands other than init work in the current folder.\n" +
			"The exit code is 0 for success, 1 for a finding or bad input, and 2 for bad usage.",
		Example: `  tfadapt init pulumi-random --name random --source hashicorp/random --module example.com/pulumi-random
  cd pulumi-random && go generate ./... && go build ./cmd/pulumi-resource-random`,
		Version:       version(),
		SilenceErrors: true, SilenceUsage: true,
	}
	root.SetVersionTemplate("tfadapt {{.Version}}\n")
	root.AddCommand(initCommand(), upgradeCommand(), dumpCommand(), generateCommand(), checkCommand(), diffCommand())
	root.AddCommand(adoptCommand(), docsCommand(), sdkCommand(), packageCommand(), workflowsCommand())
	root.AddCommand(&cobra.Command{
		Use: "version", Short: "Print the version", Example: "  tfadapt version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "tfadapt", root.Version) },
	})
	cmd, err := root.ExecuteC()
	if err == nil {
		return
	}
	fmt.Fprintf(os.Stderr, "tfadapt: %v\n", err)
	if errors.As(err, new(failure)) {
		os.Exit(exitFailure)
	}
	fmt.Fprintf(os.Stderr, "See `%s --help`.\n", cmd.CommandPath())
	os.Exit(exitUsage)
}

func version() string {
	release := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		release = build.Main.Version
	}
	return fmt.Sprintf("%s %s/%s", release, runtime.GOOS, runtime.GOARCH)
}
