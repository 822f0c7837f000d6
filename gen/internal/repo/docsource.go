package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
	"github.com/tfadapt/tfadapt/gen/internal/docset"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
	"github.com/tfadapt/tfadapt/gen/internal/upstream"
)

const versionMark = "{version}"

// readPages returns a snapshot whose examples are yet to be converted. It is the old one, which may be nil, if that
// has the same pages or upstream's cannot be had.
func (r *Repo) readPages(
	ctx context.Context, p *model.Package, old *snapshot.File, given string, status io.Writer,
) (file *snapshot.File, unused []string, err error) {
	replacements, err := r.replacements()
	if err != nil {
		return nil, nil, err
	}
	stamp, version := docset.Stamp(p, replacements), providerVersion(p.Dump)
	var was snapshot.Source
	if old != nil {
		was = old.Source
	}
	stated := cmp.Or(given, r.settings.Docs.From)
	from := cmp.Or(stated, was.From, usualSource(p.Dump.Source))
	isCurrent := old != nil && was.Version == version && was.Entries == stamp.Entries && was.Edits == stamp.Edits
	if isCurrent && given == "" && (from == "" || isURL(from) && (stated == "" || stated == was.From)) {
		return old, nil, nil
	}

	tree, err := readTree(ctx, from, version, status)
	// A guess, or a folder on a colleague's machine, must not hold up an upgrade.
	isDispensable := old != nil && was.Edits == stamp.Edits && stated == "" && !isURL(was.From)
	switch {
	case err != nil && isDispensable && context.Cause(ctx) == nil:
		if !isCurrent {
			fmt.Fprintf(status, "warning: the docs are still those of an earlier release or package: %v\n", err)
		}
		return old, nil, nil
	case err != nil:
		return nil, nil, err
	}
	if file, unused, err = docset.Read(p, tree, replacements); err != nil {
		return nil, nil, err
	}
	file.Source.Version = version
	file.Source.From = portable(from, version)
	return file, unused, nil
}

func isURL(from string) bool {
	return strings.HasPrefix(from, "https://") || strings.HasPrefix(from, "http://")
}

// usualSource follows the rule of the public registries, which take a provider from a GitHub repository of its name.
func usualSource(source string) string {
	host, _, _ := strings.Cut(source, "/")
	address, err := cliconfig.ParseAddress(source)
	if err != nil || host != "registry.opentofu.org" && host != "registry.terraform.io" {
		return ""
	}
	repository := "https://github.com/" + address.Namespace + "/terraform-provider-" + address.Type
	return repository + "/archive/refs/tags/v" + versionMark + ".tar.gz"
}

// portable returns what may be committed of a source: no path of one machine, and no URL that may hold a secret.
func portable(from, version string) string {
	if filepath.IsAbs(from) || isURL(from) && strings.ContainsAny(from, "@?") {
		return ""
	}
	if !isURL(from) {
		from = filepath.ToSlash(from)
	}
	if version == "" {
		return from
	}
	// A host's address may look like a version.
	start := 0
	if _, rest, found := strings.Cut(from, "://"); found {
		_, path, _ := strings.Cut(rest, "/")
		start = len(from) - len(path)
	}
	return from[:start] + strings.ReplaceAll(from[start:], version, versionMark)
}

const nameTheSource = "give `tfadapt docs` upstream's source with --from, or set docs.from in " + SettingsFile

func readTree(ctx context.Context, from, version string, status io.Writer) (*upstream.Tree, error) {
	if from == "" {
		return nil, errors.New("it is not known where the provider's docs are: " + nameTheSource)
	}
	if version == "" && strings.Contains(from, versionMark) {
		return nil, errors.New("the dump does not state the provider's release, so the docs cannot be found: " + nameTheSource)
	}
	from = strings.ReplaceAll(from, versionMark, version)
	if !isURL(from) {
		tree, err := upstream.Read(filepath.FromSlash(from), from)
		if errors.Is(err, os.ErrNotExist) {
			err = fmt.Errorf("there is no %s: %s", from, nameTheSource)
		}
		return tree, err
	}
	location, err := url.Parse(from)
	if err != nil {
		return nil, errors.New("the URL of the docs is not valid: " + nameTheSource)
	}
	fetcher, err := NewFetcher(status)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "tfadapt-docs")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	archive := filepath.Join(scratch, "source")
	if err := fetcher.Download(ctx, location, archive, "the docs"); err != nil {
		return nil, fmt.Errorf("%w; %s", err, nameTheSource)
	}
	return upstream.Read(archive, location.Host+location.Path)
}
