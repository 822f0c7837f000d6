// Package sdk has Pulumi's generators write a package's SDKs, ready to publish.
package sdk

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/host"
	"github.com/tfadapt/tfadapt/gen/internal/pulumischema"
)

// Languages are the SDKs, by the names of their folders.
var Languages = []string{"nodejs", "python", "go", "dotnet", "java"}

// tree has files by slash-separated path.
type tree = map[string][]byte

// Plan returns the changes that bring one SDK up to date. dir holds the folders of all. licence is that of the docs, if any.
func Plan(ctx context.Context, p Package, language, dir, licence string) ([]files.Edit, error) {
	spec, names, err := p.Spec()
	if err != nil {
		return nil, err
	}
	pulumischema.EditDescriptions(spec, func(prose string) string { return docs.ForLanguage(prose, language) })
	generated, err := generate(ctx, spec, names, language)
	if err != nil {
		return nil, fmt.Errorf("the %s SDK: %w", language, err)
	}
	if p.Attribution != "" {
		generated[language+"/NOTICE"] = []byte(strings.TrimSpace(p.Attribution+"\n\n"+licence) + "\n")
	}
	return changes(dir, language, generated)
}

// generate returns files by their paths below the folder of all SDKs.
func generate(ctx context.Context, spec *schema.PackageSpec, names Names, language string) (generated tree, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the generator failed on this schema: %v", cause)
		}
	}()
	switch language {
	case "nodejs":
		generated, err = nodeSDK(spec)
	case "python":
		generated, err = pythonSDK(spec)
	case "go":
		return goSDK(spec, names.Go)
	default:
		generated, err = hostedSDK(ctx, spec, language)
	}
	return below(language, generated), err
}

func below(folder string, t tree) tree {
	moved := make(tree, len(t))
	for name, data := range t {
		moved[folder+"/"+name] = data
	}
	return moved
}

// manifest lists the files that a run has written, so that the next removes and overwrites only those.
const manifest = ".tfadapt-files"

func changes(dir, language string, generated tree) (edits []files.Edit, err error) {
	listName := language + "/" + manifest
	list, err := files.ReadIfAny(filepath.Join(dir, language, manifest), dump.MaxSize)
	if err != nil {
		return nil, err
	}
	generated[listName] = []byte(strings.Join(slices.Sorted(maps.Keys(generated)), "\n") + "\n")
	owned := map[string]bool{listName: true}
	for line := range strings.Lines(string(list)) {
		name := strings.TrimSpace(line)
		owned[name] = true
		if generated[name] == nil && strings.HasPrefix(name, language) && fs.ValidPath(name) {
			generated[name] = nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(generated)) {
		local, err := filepath.Localize(name)
		if err != nil {
			return nil, fmt.Errorf("%q cannot be the name of a file in %s: %w", name, dir, err)
		}
		edit := files.Edit{Path: filepath.Join(dir, local), New: generated[name]}
		if edit.Old, err = files.ReadIfAny(edit.Path, dump.MaxSize); err != nil {
			return nil, err
		}
		switch {
		case string(edit.Old) == string(edit.New) && (edit.Old == nil) == (edit.New == nil):
		case edit.Old != nil && !owned[name]:
			return nil, fmt.Errorf("%s is in the way, and tfadapt did not write it: move the old SDK away, or give --output", edit.Path)
		default:
			edits = append(edits, edit)
		}
	}
	return edits, nil
}

// CheckHosts returns an error for each of the languages that needs a host which is not installed.
func CheckHosts(languages []string) (missing []error) {
	for _, language := range languages {
		if language != "dotnet" && language != "java" {
			continue
		}
		if _, err := host.Find(language); err != nil {
			missing = append(missing, fmt.Errorf("the %s SDK: %w, or leave it out with --language", language, err))
		}
	}
	return missing
}

func hostedSDK(ctx context.Context, spec *schema.PackageSpec, language string) (tree, error) {
	h, err := host.Start(ctx, language)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	scratch, err := os.MkdirTemp("", "tfadapt-sdk")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if language == "dotnet" && spec.LogoURL == "" {
		stop, err := serveBlankLogo(spec)
		if err != nil {
			return nil, err
		}
		defer stop()
	}
	if err := h.Package(ctx, spec, scratch); err != nil {
		return nil, err
	}
	generated := tree{}
	root := os.DirFS(scratch)
	return generated, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			generated[name], err = fs.ReadFile(root, name)
		}
		return err
	})
}
