package dynamic

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// parseArgs reads the arguments of `pulumi package add`. The version in the result is still a constraint.
func (pl Plugin) parseArgs(args []string) (*parameter, error) {
	p := &parameter{Format: format, Naming: ownNaming}
	if pl.standsIn() {
		p.Naming = bridgeNaming
	}
	flags := pflag.NewFlagSet(pl.Name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringSliceVar(&p.Includes, "include", nil, "serve only these Terraform `NAMES`, such as aws_vpc,aws_subnet")
	flags.StringSliceVar(&p.Excludes, "exclude", nil, "leave out these Terraform `NAMES`")
	flags.StringVar(&p.ProviderName, "provider-name", "", "the Pulumi package's `NAME`, in place of the provider's")
	settingsFile := flags.String("settings", "", "a `FILE` in the format of tfadapt.yaml")
	lockFile := flags.String("lock", "", "a repo's tfadapt.lock `FILE`, whose names are then kept")
	err := flags.Parse(args)
	if err == nil {
		err = p.takeProvider(flags.Args())
	}
	if err != nil {
		return nil, fmt.Errorf("%w\nUsage: pulumi package add %s (ADDRESS [CONSTRAINT] | ./PATH) [-- FLAGS]\n%s",
			err, pl.Name, strings.TrimRight(flags.FlagUsages(), "\n"))
	}
	p.Includes = tidy(p.Includes)
	p.Excludes = tidy(p.Excludes)
	for _, name := range p.Includes {
		if slices.Contains(p.Excludes, name) {
			return nil, fmt.Errorf("%+q is in both --include and --exclude; take it out of one", name)
		}
	}
	if flags.Changed("settings") {
		if p.Settings, err = readSettings(*settingsFile); err != nil {
			return nil, fmt.Errorf("--settings: %w", err)
		}
	}
	if flags.Changed("lock") {
		if p.Lock, err = readLock(*lockFile); err != nil {
			return nil, fmt.Errorf("--lock: %w", err)
		}
	}
	return p, nil
}

func (p *parameter) takeProvider(args []string) error {
	if len(args) == 0 {
		return errors.New("name a provider, as in hashicorp/random")
	}
	if strings.HasPrefix(args[0], ".") || strings.HasPrefix(args[0], "/") || filepath.IsAbs(args[0]) {
		if len(args) > 1 {
			return errors.New("a path takes no version")
		}
		p.Local = &local{Path: filepath.ToSlash(args[0])}
		return nil
	}
	address, err := cliconfig.ParseAddress(args[0])
	if err != nil {
		return fmt.Errorf("%w, or start a binary's path with ./", err)
	}
	// A constraint that was not quoted comes in pieces.
	p.Remote = &remote{URL: address.String(), Version: strings.Join(args[1:], " ")}
	return nil
}

func tidy(names []string) (tidied []string) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name != "" {
			tidied = append(tidied, name)
		}
	}
	return tidied
}

// readSettings leaves out what only a repo has.
func readSettings(file string) (*settings.Settings, error) {
	data, err := files.Read(file, dump.MaxSize)
	if err != nil {
		return nil, err
	}
	s, err := settings.ReadAll(file, data, func(name string) ([]byte, error) {
		return files.Read(filepath.Join(filepath.Dir(file), filepath.FromSlash(name)), dump.MaxSize)
	})
	if err != nil {
		return nil, err
	}
	s.Imports = nil
	s.Version = ""
	s.Dump = ""
	s.Output = ""
	s.Package.PluginDownloadURL = ""
	return s, nil
}

func readLock(file string) ([]byte, error) {
	data, err := files.Read(file, dump.MaxSize)
	if err != nil {
		return nil, err
	}
	l, err := lock.Read(file, data)
	if err != nil {
		return nil, err
	}
	data, err = lock.Write(l)
	return text.Gzip(data), err
}
