package main

import (
	"github.com/spf13/cobra"

	"github.com/tfadapt/tfadapt/gen/internal/repo"
	"github.com/tfadapt/tfadapt/gen/internal/scaffold"
)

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
