package fetch

import (
	"context"
	"fmt"
	"net/url"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
)

// A source is a registry or a mirror, asked about one provider.
type source interface {
	fmt.Stringer
	// versions returns none if the source does not have the provider.
	versions(ctx context.Context) ([]string, error)
	// locate returns the package for one platform, or errNotFound.
	locate(ctx context.Context, version string, platform Platform) (location, error)
	// locateAll returns the package for each platform. Of one that has hashes, the rest may be missing.
	locateAll(ctx context.Context, version string) (map[Platform]location, error)
}

// location has one of url, archive and folder.
type location struct {
	url             *url.URL
	archive, folder string
	// hashes are what the source says of the package, and signedBy the key that vouches for them.
	hashes   []string
	signedBy string
}

// sources returns where a provider may come from, in order.
func (f *Fetcher) sources(a cliconfig.Address) ([]source, error) {
	if f.known[a] != nil {
		return f.known[a], nil
	}
	sources, err := f.configuredSources(a)
	f.known[a] = sources
	return sources, err
}

func (f *Fetcher) configuredSources(a cliconfig.Address) (sources []source, err error) {
	if f.config.Installation == "" {
		return f.impliedSources(a), nil
	}
	for _, m := range f.config.Methods(a) {
		switch m.Kind {
		case cliconfig.Direct:
			sources = append(sources, newRegistry(f.client, a))
		case cliconfig.FilesystemMirror:
			sources = append(sources, filesystemMirror{m.Path, a})
		case cliconfig.NetworkMirror:
			sources = append(sources, networkMirror{f.client, m.URL, a})
		default:
			return nil, fmt.Errorf("%s: tfadapt cannot install from an %s; exclude %s from it, and give another method", m.At, m.Kind, a)
		}
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("%s: no method in provider_installation covers %s; add `direct {}`, or change include and exclude%s",
			f.config.Installation, a, hostHint(a))
	}
	return sources, nil
}

// impliedSources asks the registry only about a provider that none of the usual folders has.
func (f *Fetcher) impliedSources(a cliconfig.Address) (sources []source) {
	for _, folder := range cliconfig.ImpliedMirrors() {
		mirror := filesystemMirror{folder, a}
		if packages, _ := mirror.packages(); len(packages) > 0 {
			sources = append(sources, mirror)
		}
	}
	if len(sources) == 0 {
		return []source{newRegistry(f.client, a)}
	}
	return sources
}

// hostHint is for users whose mirrors were made by Terraform, which has another default registry.
func hostHint(a cliconfig.Address) string {
	if a.Host != cliconfig.OpenTofuRegistry {
		return ""
	}
	a.Host = cliconfig.TerraformRegistry
	return fmt.Sprintf(". For Terraform's registry, or a mirror of it, write %s", a)
}
