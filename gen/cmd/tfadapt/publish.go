package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfadapt/tfadapt/gen/internal/repo"
	"github.com/tfadapt/tfadapt/gen/internal/scaffold"
	"github.com/tfadapt/tfadapt/gen/internal/sdk"
)

func docsCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "docs [--from DIR|ARCHIVE|URL]",
		Short: "Read upstream's docs, and convert their examples",
		Long: "Read upstream's Markdown docs into provider-docs.json, which generate uses offline, and convert their examples.\n" +
			"It also writes the Pulumi Registry's pages, and prints the coverage and each example that is left out.",
		Example: `  tfadapt docs --from ../terraform-provider-random && go generate ./...
  tfadapt docs --from https://github.com/hashicorp/terraform-provider-random/archive/refs/tags/v3.9.0.tar.gz`,
		Args: cobra.NoArgs,
		RunE: exclusive(inRepo(func(cmd *cobra.Command, r *repo.Repo, _ []string) error {
			return r.Docs(cmd.Context(), from, cmd.OutOrStdout(), cmd.ErrOrStderr())
		})),
	}
	cmd.Flags().StringVar(&from, "from", "", "upstream's `SOURCE`: a folder, a .tar.gz or .zip, or the URL of one (default the last)")
	return cmd
}

func sdkCommand() *cobra.Command {
	var o repo.SDKOptions
	cmd := &cobra.Command{
		Use:     "sdk",
		Short:   "Write the SDKs, ready to publish",
		Long:    "Write the SDKs, ready to publish. Those for dotnet and java need the Pulumi CLI's language hosts.",
		Example: "  tfadapt sdk\n  tfadapt sdk --language nodejs,go --version 1.2.0",
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if len(o.Languages) == 0 {
				return errors.New("--language is empty")
			}
			for _, language := range o.Languages {
				if !slices.Contains(sdk.Languages, language) {
					return fmt.Errorf("--language: %q is not one of %s", language, strings.Join(sdk.Languages, ", "))
				}
			}
			return nil
		},
		RunE: exclusive(inRepo(func(cmd *cobra.Command, r *repo.Repo, _ []string) error {
			return r.SDKs(cmd.Context(), o, cmd.OutOrStdout())
		})),
	}
	cmd.Flags().StringSliceVar(&o.Languages, "language", sdk.Languages, "the `LIST` of SDKs")
	cmd.Flags().StringVar(&o.Version, "version", "", "their `VERSION` (default that of tfadapt.yaml)")
	cmd.Flags().StringVarP(&o.Dir, "output", "o", "sdk", "the `FOLDER` for their folders")
	return cmd
}

func workflowsCommand() *cobra.Command {
	var o scaffold.WorkflowOptions
	cmd := &cobra.Command{
		Use:     "workflows",
		Short:   "Write the GitHub workflows: check, release and upgrade",
		Long:    "Write the GitHub workflows that a new repo gets: check, release and upgrade. One that you have changed is kept.",
		Example: "  tfadapt workflows\n  tfadapt workflows --force",
		Args:    cobra.NoArgs,
		RunE: exclusive(inRepo(func(cmd *cobra.Command, r *repo.Repo, _ []string) error {
			return scaffold.Workflows(cmd.Context(), r, o, cmd.OutOrStdout())
		})),
	}
	cmd.Flags().BoolVar(&o.Force, "force", false, "overwrite a workflow that differs")
	cmd.Flags().BoolVar(&o.Linked, "linked", false, "the plugin links the provider in, so there is none to fetch")
	return cmd
}
