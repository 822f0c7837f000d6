package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/probe"
	"github.com/tfadapt/tfadapt/gen/internal/release"
	"github.com/tfadapt/tfadapt/gen/internal/repo"
	"github.com/tfadapt/tfadapt/gen/internal/scaffold"
)

// inRepo is [work] for a command that needs the repo in the current folder.
func inRepo(run func(cmd *cobra.Command, r *repo.Repo, args []string) error) func(*cobra.Command, []string) error {
	return work(func(cmd *cobra.Command, args []string) error {
		r, err := repo.Open()
		if err != nil {
			return err
		}
		return run(cmd, r, args)
	})
}

// exclusive has a command that writes to the repo wait for any other. It reads the repo only after that.
func exclusive(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		unlock, err := repo.Lock()
		if err != nil {
			return failure{err}
		}
		defer unlock()
		return run(cmd, args)
	}
}

func require(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag))
	}
}

func probeFlags(cmd *cobra.Command, o *probe.Options) {
	cmd.Flags().StringVar(&o.Binary, "binary", "", "the Terraform provider's executable `PATH`")
	cmd.Flags().StringVar(&o.Version, "provider-version", "", "the provider's `VERSION`, if its file name does not state it")
	dumpFlags(cmd, o)
}

func dumpFlags(cmd *cobra.Command, o *probe.Options) {
	cmd.Flags().BoolVar(&o.NoDescriptions, "no-descriptions", false, "leave the provider's descriptions out of the dump")
	cmd.Flags().StringSliceVar(&o.KeepEnv, "keep-env", nil, "let the provider see the environment variable `NAME` (repeatable)")
}

func initCommand() *cobra.Command {
	var o scaffold.Options
	cmd := &cobra.Command{
		Use:   "init DIR --name NAME (--source ADDRESS | --binary PATH | --schema DUMP) --module MODULE",
		Short: "Make a provider repo",
		Long:  "Make a provider repo in DIR, ready for `go generate ./...` and `go build`. No file is ever overwritten.",
		Example: `  tfadapt init p --name random --source hashicorp/random --provider-version "~> 3.6" --module example.com/p
  tfadapt init p --name random --binary ./terraform-provider-random_v3.9.0 --module example.com/p
  terraform providers schema -json > dump.json
  tfadapt init p --name random --schema dump.json --module example.com/p`,
		Args: cobra.ExactArgs(1),
		RunE: work(func(cmd *cobra.Command, args []string) error {
			o.Dir = args[0]
			return scaffold.Init(cmd.Context(), o, cmd.OutOrStdout(), cmd.ErrOrStderr())
		}),
	}
	cmd.Flags().StringVar(&o.Name, "name", "", "the Pulumi package's `NAME`")
	cmd.Flags().StringVar(&o.Provider, "provider", "", "the Terraform provider's `NAME`, if the binary or the dump does not settle it")
	cmd.Flags().StringVar(&o.Module, "module", "", "the repo's Go `MODULE` path")
	cmd.Flags().StringVar(&o.Schema, "schema", "", "a `DUMP` from tfadapt, Terraform or OpenTofu, in place of --binary")
	cmd.Flags().StringVar(&o.Runtime, "runtime", "", "build with this `CHECKOUT` of tfadapt, in place of a release")
	cmd.Flags().StringVar(&o.Source, "source", "", "fetch the provider at this `ADDRESS`, such as hashicorp/random, in place of --binary")
	probeFlags(cmd, &o.Probe)
	cmd.Flag("provider-version").Usage += "; with --source, a constraint"
	require(cmd, "name", "module")
	cmd.MarkFlagsOneRequired("source", "binary", "schema")
	for _, flag := range []string{"binary", "schema", "provider"} {
		cmd.MarkFlagsMutuallyExclusive("source", flag)
	}
	for _, flag := range []string{"binary", "provider-version", "no-descriptions", "keep-env"} {
		cmd.MarkFlagsMutuallyExclusive("schema", flag)
	}
	return cmd
}

const pruneUsage = "remove the settings for what the provider has removed, and list them"

func dumpCommand() *cobra.Command {
	var o probe.Options
	var output string
	var generate, prune bool
	upgrade := inRepo(func(cmd *cobra.Command, r *repo.Repo, _ []string) error {
		r.Input.Prune = prune
		return r.DumpAndGenerate(cmd.Context(), o, cmd.OutOrStdout(), cmd.ErrOrStderr())
	})
	cmd := &cobra.Command{
		Use:   "dump (--binary PATH | --linked PACKAGE.FUNC)",
		Short: "Rewrite provider-schema.json from a provider's binary",
		Long: "Rewrite provider-schema.json from a provider's binary. No Terraform CLI is needed.\n" +
			"With --generate this is a whole upgrade: it also regenerates, and prints the change report.",
		Example: `  tfadapt dump --binary ./terraform-provider-random_v3.9.0
  tfadapt dump --binary ./terraform-provider-random_v3.9.0 --generate > report.md
  tfadapt dump --linked ./shim.NewServer --generate`,
		Args: cobra.NoArgs,
		RunE: exclusive(work(func(cmd *cobra.Command, args []string) error {
			if prune && !generate {
				return errors.New("--prune needs --generate")
			}
			if generate {
				return upgrade(cmd, args)
			}
			return repo.Dump(cmd.Context(), o, output, cmd.OutOrStdout())
		})),
	}
	probeFlags(cmd, &o)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE` instead, gzipped if that ends in .gz")
	cmd.Flags().BoolVar(&generate, "generate", false, "also regenerate, and print the change report")
	cmd.Flags().BoolVar(&prune, "prune", false, pruneUsage)
	cmd.Flags().StringVar(&o.Linked, "linked", "", "dump the provider that the Go function `PACKAGE.FUNC` returns, in place of --binary")
	cmd.MarkFlagsOneRequired("binary", "linked")
	cmd.MarkFlagsMutuallyExclusive("binary", "linked")
	cmd.MarkFlagsMutuallyExclusive("output", "generate")
	return cmd
}

func upgradeCommand() *cobra.Command {
	var o repo.UpgradeOptions
	var prune bool
	cmd := &cobra.Command{
		Use:   "upgrade",
		Short: "Move to the provider's newest release",
		Long: "Fetch and verify the provider's newest release, dump it, refresh its docs, regenerate, and print the change report.\n" +
			"It does all or nothing.",
		Example: `  tfadapt upgrade > report.md
  tfadapt upgrade --to "~> 3.6"`,
		Args: cobra.NoArgs,
		RunE: exclusive(inRepo(func(cmd *cobra.Command, r *repo.Repo, _ []string) error {
			r.Input.Prune = prune
			return r.Upgrade(cmd.Context(), o, cmd.OutOrStdout(), cmd.ErrOrStderr())
		})),
	}
	cmd.Flags().StringVar(&o.To, "to", "", "take the newest release that meets this `CONSTRAINT`")
	cmd.Flags().StringVar(&o.DocsFrom, "docs-from", "", "read the new release's docs from this folder, archive or URL `SOURCE`")
	cmd.Flags().BoolVar(&prune, "prune", false, pruneUsage)
	dumpFlags(cmd, &o.Probe)
	return cmd
}

func generateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "generate",
		Short:   "Write the adapters, the Pulumi schema and the lock",
		Long:    "Write the adapters, the Pulumi schema and the lock, offline.\nIt writes only what changed, and removes only what it wrote.",
		Example: "  tfadapt generate\n  go generate ./...",
		Args:    cobra.NoArgs,
		RunE: exclusive(inRepo(func(cmd *cobra.Command, r *repo.Repo, _ []string) error {
			plan, err := r.Plan()
			if err != nil {
				return err
			}
			return plan.Apply(cmd.Context(), cmd.OutOrStdout())
		})),
	}
}

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check",
		Short:   "Fail if generated files are out of date or hooks do not compile",
		Long:    "Exit with 1 if a generated file is stale, missing or orphaned, or if the repo's Go does not compile. It writes nothing.",
		Example: "  go tool tfadapt check",
		Args:    cobra.NoArgs,
		RunE: inRepo(func(cmd *cobra.Command, r *repo.Repo, _ []string) error {
			err := r.Check(cmd.Context())
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "The generated files are up to date, and the repo compiles.")
			}
			return err
		}),
	}
}

func diffCommand() *cobra.Command {
	var asJSON, failOnBreaking bool
	var base string
	compare := func(cmd *cobra.Command, r *repo.Repo, args []string) (*gen.Report, error) {
		if base != "" {
			return r.DiffBase(cmd.Context(), base)
		}
		return r.Diff(args[0], args[1])
	}
	cmd := &cobra.Command{
		Use:   "diff (--base GITREF | OLD NEW)",
		Short: "Report what changes for users since a commit, or between two dumps",
		Long: "Report in Markdown what changes for users. Breaking changes come first.\n" +
			"--base compares the files as they are with a commit: the dump, the settings and the docs.\n" +
			"OLD and NEW are two dumps, compared under this repo's settings.",
		Example: `  tfadapt diff --base main --fail-on-breaking
  tfadapt diff old.json provider-schema.json`,
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("base") {
				return cobra.ExactArgs(0)(cmd, args)
			}
			return cobra.ExactArgs(2)(cmd, args)
		},
		RunE: inRepo(func(cmd *cobra.Command, r *repo.Repo, args []string) error {
			report, err := compare(cmd, r, args)
			if err != nil {
				return err
			}
			if asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				err = encoder.Encode(report)
			} else {
				_, err = fmt.Fprint(cmd.OutOrStdout(), report.Markdown())
			}
			if err == nil && failOnBreaking && report.Breaking() {
				return errors.New("there are breaking changes")
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&base, "base", "", "compare with the commit `GITREF`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&failOnBreaking, "fail-on-breaking", false, "exit with 1 if a change can break a program")
	return cmd
}

func packageCommand() *cobra.Command {
	var o release.Options
	cmd := &cobra.Command{
		Use:   "package",
		Short: "Build the plugin's archive for one platform or all",
		Long: "Build the archive that `pulumi plugin install --file` takes, with the plugin and the provider's binary, and print its path.\n" +
			"With no --binary, it fetches the release in provider.lock.",
		Example: `  tfadapt package --all
  tfadapt package --binary ./terraform-provider-random_v3.9.0
  tfadapt package --os darwin --arch arm64 --version 1.2.0 --binary darwin_arm64/terraform-provider-random_v3.9.0`,
		Args: cobra.NoArgs,
		RunE: inRepo(func(cmd *cobra.Command, r *repo.Repo, _ []string) error {
			return release.Package(cmd.Context(), r, o, cmd.OutOrStdout(), cmd.ErrOrStderr())
		}),
	}
	cmd.Flags().StringVar(&o.OS, "os", runtime.GOOS, "the target, as `GOOS`")
	cmd.Flags().StringVar(&o.Arch, "arch", runtime.GOARCH, "the target, as `GOARCH`")
	cmd.Flags().StringVar(&o.Version, "version", "", "the plugin's `VERSION` (default that of tfadapt.yaml)")
	cmd.Flags().StringVar(&o.Binary, "binary", "", "the `PATH` of the provider built for the target (default $TFADAPT_<NAME>_BINARY)")
	cmd.Flags().BoolVar(&o.Linked, "linked", false, "carry no provider binary, because the plugin links the provider in")
	cmd.Flags().StringVar(&o.Fallback, "fallback", "", "also carry the fallback plugin at `PATH`")
	cmd.Flags().StringArrayVar(&o.Include, "include", nil, "also carry `FILE`, such as a licence (repeatable)")
	cmd.Flags().StringVarP(&o.Dir, "output", "o", "dist", "the `FOLDER` for the archive")
	cmd.Flags().BoolVar(&o.All, "all", false, "build for each platform in provider.lock (with --linked, Pulumi's six), with checksums")
	cmd.MarkFlagsMutuallyExclusive("binary", "linked")
	for _, flag := range []string{"os", "arch", "binary", "fallback"} {
		cmd.MarkFlagsMutuallyExclusive("all", flag)
	}
	return cmd
}
