package fetch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
	"github.com/tfadapt/tfadapt/internal/providerfile"
)

// networkMirror speaks the provider network mirror protocol.
type networkMirror struct {
	client  *client
	base    *url.URL
	address cliconfig.Address
}

func (m networkMirror) String() string { return "the mirror " + display(m.base) }

func (m networkMirror) url(file string) *url.URL {
	return m.base.JoinPath(m.address.Host, m.address.Namespace, m.address.Type, file)
}

func (m networkMirror) versions(ctx context.Context) ([]string, error) {
	type index struct{ Versions map[string]struct{} }
	reply, _, err := getJSON[index](ctx, m.client, m.url("index.json"))
	if errors.Is(err, errNotFound) {
		return nil, nil
	}
	return slices.Collect(maps.Keys(reply.Versions)), err
}

func (m networkMirror) locate(ctx context.Context, version string, platform Platform) (location, error) {
	return locateAmongAll(ctx, m, version, platform)
}

func (m networkMirror) locateAll(ctx context.Context, version string) (map[Platform]location, error) {
	type release struct {
		Archives map[Platform]struct {
			URL    string
			Hashes []string
		}
	}
	reply, base, err := getJSON[release](ctx, m.client, m.url(version+".json"))
	if err != nil {
		return nil, err
	}
	all := map[Platform]location{}
	for platform, archive := range reply.Archives {
		u, err := resolve(base, "url", archive.URL)
		if err != nil {
			return nil, err
		}
		all[platform] = location{url: u, hashes: knownHashes(archive.Hashes)}
	}
	return all, nil
}

func locateAmongAll(ctx context.Context, s source, version string, platform Platform) (location, error) {
	all, err := s.locateAll(ctx, version)
	found, ok := all[platform]
	if err == nil && !ok {
		err = errNotFound
	}
	return found, err
}

// filesystemMirror is a folder of providers, packed or unpacked.
type filesystemMirror struct {
	root    string
	address cliconfig.Address
}

func (m filesystemMirror) String() string { return "the folder " + m.root }

// providerFolder returns where Terraform's layout has the versions of a provider.
func providerFolder(root string, a cliconfig.Address) string {
	return filepath.Join(root, svchost.Hostname(a.Host).ForDisplay(), a.Namespace, a.Type)
}

// packages returns the packages by version and platform. An unpacked one wins over an archive.
func (m filesystemMirror) packages() (map[string]map[Platform]location, error) {
	if _, err := os.Stat(m.root); err != nil {
		return nil, fmt.Errorf("the filesystem mirror cannot be read: %w", err)
	}
	all := map[string]map[Platform]location{}
	add := func(version string, platform Platform, l location) {
		if _, ok := parseVersion(version); !ok || !platformForm.MatchString(string(platform)) {
			return
		}
		if all[version] == nil {
			all[version] = map[Platform]location{}
		}
		if all[version][platform].folder == "" {
			all[version][platform] = l
		}
	}
	dir := providerFolder(m.root, m.address)
	entries, _ := os.ReadDir(dir) // The mirror may not have this provider.
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		rest, isOurs := strings.CutPrefix(entry.Name(), providerfile.Name(m.address.Type, "")+"_")
		if rest, isZip := strings.CutSuffix(rest, ".zip"); isOurs && isZip {
			version, platform, _ := strings.Cut(rest, "_")
			add(version, Platform(platform), location{archive: path})
		}
		platforms, _ := os.ReadDir(path) // A file has none.
		for _, platform := range platforms {
			add(entry.Name(), Platform(platform.Name()), location{folder: filepath.Join(path, platform.Name())})
		}
	}
	return all, nil
}

func (m filesystemMirror) versions(context.Context) ([]string, error) {
	all, err := m.packages()
	return slices.Collect(maps.Keys(all)), err
}

func (m filesystemMirror) locate(ctx context.Context, version string, platform Platform) (location, error) {
	return locateAmongAll(ctx, m, version, platform)
}

func (m filesystemMirror) locateAll(_ context.Context, version string) (map[Platform]location, error) {
	all, err := m.packages()
	return all[version], err
}
