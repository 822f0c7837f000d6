package dynamic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/probe"
	"github.com/tfadapt/tfadapt/gen/internal/pulumischema"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/tables"
	"github.com/tfadapt/tfadapt/gen/internal/text"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// built is a package, and the digest of its names.
type built struct {
	pkg   *adapter.Package
	names string
}

// build runs the provider for its schema.
func (j *job) build(ctx context.Context) (built, error) {
	d, err := probe.Dump(ctx, probe.Options{Binary: j.provider.binary, Version: j.provider.version}, j.provider.name)
	if err != nil {
		return built{}, err
	}
	d.Source = cmp.Or(j.provider.address, d.Source)
	p, err := j.model(d)
	if err != nil {
		return built{}, err
	}
	made := built{names: namesDigest(p.Lock())}
	schemaJSON, err := j.schema(p, made.names)
	if err != nil {
		return built{}, err
	}
	made.pkg = tables.Build(p)
	made.pkg.Schema = new(string(text.Gzip(schemaJSON)))
	return made, nil
}

func (j *job) model(d *dump.Provider) (*model.Package, error) {
	s := *cmp.Or(j.parameter.Settings, &settings.Settings{Format: settings.Format})
	if s.Provider != "" && model.ProviderName(&s) != j.provider.name {
		return nil, s.Errorf([]string{"provider"}, "these settings are for %s, not %s", s.Provider, j.provider.name)
	}
	s.Name = j.name
	s.Version = j.version
	s.Provider = cmp.Or(j.provider.address, s.Provider, j.provider.name)
	s.Package.PluginDownloadURL = j.plugin.DownloadURL
	if err := j.filter(&s, d); err != nil {
		return nil, err
	}
	// With no pyproject.toml, `pulumi package add` cannot link a Python SDK by uv or Poetry.
	languages := map[string]json.RawMessage{"python": json.RawMessage(`{"respectSchemaVersion":true,"pyproject":{"enabled":true}}`)}
	if j.parameter.hasBridgeNames() {
		followBridge(&s, d)
		maps.Copy(languages, bridgeLanguages(&s))
	}
	maps.Copy(languages, s.Language)
	s.Language = languages

	in := model.Input{Dump: d, DumpFile: j.provider.binary, Settings: &s, Lenient: !j.isNew}
	if j.parameter.Lock != nil {
		var err error
		if in.Lock, err = lock.Read("the parameter's lock.gz", j.parameter.Lock); err != nil {
			return nil, err
		}
		in.Lock.Major = s.Major() // The package has the provider's version, and not the repo's.
	}
	return model.Build(in)
}

// filter applies --include and --exclude. As in the dynamic bridge, they leave provider functions alone.
func (j *job) filter(s *settings.Settings, d *dump.Provider) error {
	p := j.parameter
	var known []string
	for _, schemas := range []map[string]*dump.Schema{d.Resources, d.DataSources, d.Ephemerals, d.Actions} {
		known = slices.AppendSeq(known, maps.Keys(schemas))
	}
	for _, name := range slices.Concat(p.Includes, p.Excludes) {
		if j.isNew && !slices.Contains(known, name) {
			return fmt.Errorf("--include or --exclude names %+q, which the provider does not have%s", name, text.Suggest(name, known))
		}
	}
	s.Exclude = slices.Concat(s.Exclude, p.Excludes)
	if len(p.Includes) > 0 {
		s.Include = slices.Clone(p.Includes)
		if len(d.Functions) > 0 {
			s.Include = append(s.Include, "function.*")
		}
	}
	return nil
}

// schema is not bound here, since Pulumi does that with each schema that it gets.
func (j *job) schema(p *model.Package, names string) ([]byte, error) {
	stored := *j.parameter
	if !stored.isBridges() && j.provider.isVerified {
		stored.Names = names
	}
	value, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	spec, err := pulumischema.Spec(p)
	if err != nil {
		return nil, err
	}
	spec.Parameterization = &schema.ParameterizationSpec{
		BaseProvider: schema.BaseProviderSpec{Name: j.plugin.Name, Version: j.plugin.Version},
		Parameter:    value,
	}
	return json.Marshal(spec)
}
