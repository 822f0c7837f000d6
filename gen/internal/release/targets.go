package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/fetch"
	"github.com/tfadapt/tfadapt/gen/internal/repo"
	"github.com/tfadapt/tfadapt/internal/providerfile"
)

// A target is one archive to build.
type target struct {
	Options
	// fetched is the folder of the provider's package, if it was fetched.
	fetched string
}

// targets fetches the provider for every platform before anything is built.
func (o Options) targets(ctx context.Context, r *repo.Repo, status io.Writer) (targets []target, err error) {
	variable := providerfile.Variable(r.Name)
	if !o.All {
		o.Binary = cmp.Or(o.Binary, os.Getenv(variable))
	}
	if o.Linked && o.All {
		for _, system := range []string{"darwin", "linux", "windows"} {
			for _, arch := range []string{"amd64", "arm64"} {
				t := target{Options: o}
				t.OS, t.Arch = system, arch
				targets = append(targets, t)
			}
		}
		return targets, nil
	}
	if o.Linked || o.Binary != "" {
		return []target{{Options: o}}, nil
	}
	release, err := r.LockedRelease()
	if errors.Is(err, repo.ErrNoRelease) {
		return nil, fmt.Errorf("%w, which `tfadapt upgrade` writes. Without it, name the provider's binary for %s/%s with --binary or %s, "+
			"or give --linked if the plugin links it in", err, o.OS, o.Arch, variable)
	} else if err != nil {
		return nil, err
	}
	fetcher, err := repo.NewFetcher(status)
	if err != nil {
		return nil, err
	}
	platforms := []fetch.Platform{fetch.Platform(o.OS + "_" + o.Arch)}
	if o.All {
		platforms = release.Hashes.Platforms()
	}
	for _, platform := range platforms {
		installed, err := fetcher.Install(ctx, release, platform)
		if err != nil {
			return nil, err
		}
		t := target{Options: o, fetched: installed.Folder}
		t.OS, t.Arch, _ = strings.Cut(string(platform), "_")
		t.Binary = installed.Binary
		targets = append(targets, t)
	}
	return targets, nil
}

// addCompanions adds the other files of a fetched package, such as its licence, where their names are free.
func (o target) addCompanions(contents map[string]entry) error {
	if o.fetched == "" {
		return nil
	}
	return fs.WalkDir(os.DirFS(o.fetched), ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() || name == filepath.Base(o.Binary) {
			return err
		}
		info, err := file.Info()
		if _, taken := contents[name]; err == nil && !taken {
			contents[name] = entry{filepath.Join(o.fetched, filepath.FromSlash(name)), info.Mode()&0o111 != 0}
		}
		return err
	})
}
