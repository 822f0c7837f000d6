package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/adopt"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/repo"
)

func adoptCommand() *cobra.Command {
	var in adopt.Input
	cmd := &cobra.Command{
		Use:   "adopt --schema FILE [--metadata FILE] [--mapping FILE]",
		Short: "Take over the names and shapes of a published Pulumi package",
		Long: "Reproduce a bridged package, static or dynamic: its names and shapes go into the lock, its prose into adopted-docs.json,\n" +
			"and the rest into the settings. Your own settings stay. It ends with a report of what it could not match or recover.",
		Example: `  pulumi package get-schema random > schema.json
  pulumi package get-mapping terraform random > mapping.json
  tfadapt adopt --schema schema.json --mapping mapping.json`,
		Args: cobra.NoArgs,
		RunE: exclusive(inRepo(func(cmd *cobra.Command, r *repo.Repo, _ []string) error {
			err := r.LoadDump()
			for _, file := range []*gen.File{&in.Schema, &in.Metadata, &in.Mapping} {
				if err == nil && file.Name != "" {
					*file, err = repo.ReadFile(file.Name)
				}
			}
			if err != nil {
				return err
			}
			in.Settings = r.Input.Settings
			in.Imports = r.Input.Imports
			in.Lock = r.Input.Lock
			in.Dump = r.Input.Dump
			out, err := adopt.Run(in)
			if err != nil {
				return err
			}
			changes, err := r.Adopted(out.Settings, out.Types, out.Lock, out.Docs)
			if err != nil {
				return err
			}
			if err := files.Apply(cmd.Context(), changes); err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), out.Report)
			return err
		})),
	}
	cmd.Flags().StringVar(&in.Schema.Name, "schema", "", "the published package's schema.json `FILE`")
	cmd.Flags().StringVar(&in.Metadata.Name, "metadata", "", "its bridge-metadata.json `FILE`")
	cmd.Flags().StringVar(&in.Mapping.Name, "mapping", "", "a `FILE` with its plugin's mapping for terraform")
	cmd.Flags().BoolVar(&in.NoDocs, "no-descriptions", false, "keep the provider's descriptions, and leave the published ones out")
	require(cmd, "schema")
	return cmd
}
