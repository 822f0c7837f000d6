package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// MaxSize is the size of the largest dump, unpacked, that [Read] takes.
const MaxSize = 256 << 20

const remake = "make it with `tfadapt dump` or `terraform providers schema -json`"

// Read parses the dump in a file. Of several providers it takes the one whose address is, or ends in, provider.
func Read(file string, data []byte, provider string) (*Provider, error) {
	data, err := text.Decode(file, data, MaxSize)
	if err != nil {
		return nil, err
	}
	p, err := parse(data, provider)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return p, nil
}

// Name returns the provider's name, which is the last part of its address.
func (p *Provider) Name() string { return path.Base(p.Source) }

func parse(data []byte, provider string) (*Provider, error) {
	var file struct {
		Format    string                     `json:"format_version"`
		Providers map[string]json.RawMessage `json:"provider_schemas"`
		// These tell of a file given by mistake.
		Terraform string          `json:"terraform_version"`
		Planned   json.RawMessage `json:"planned_values"`
		Resources json.RawMessage `json:"resources"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, explain(data, err)
	}
	switch {
	case len(file.Providers) > 0 && !strings.HasPrefix(file.Format, "1.") && !strings.HasPrefix(file.Format, "0."):
		return nil, fmt.Errorf("format_version is %q, and this tfadapt reads 0.x and 1.x", file.Format)
	case len(file.Providers) > 0:
	case file.Planned != nil:
		return nil, errors.New("this is a Terraform plan, not a schema dump; " + remake)
	case file.Terraform != "":
		return nil, errors.New("this is Terraform state, not a schema dump; " + remake)
	case file.Resources != nil:
		return nil, errors.New("this looks like a Pulumi schema, not a Terraform provider's; " + remake)
	default:
		return nil, errors.New("it holds no provider_schemas; " + remake + " (after `terraform init`)")
	}
	source, err := pick(slices.Sorted(maps.Keys(file.Providers)), provider)
	if err != nil {
		return nil, err
	}
	return decode(source, file.Providers[source])
}

func explain(data []byte, err error) error {
	var syntax *json.SyntaxError
	start := bytes.TrimSpace(data)
	switch {
	case len(start) == 0:
		return errors.New("the file is empty; " + remake)
	case !errors.As(err, &syntax):
		return fmt.Errorf("not a schema dump (%w); %s", err, remake)
	case start[0] != '{' && bytes.Contains(data, []byte(`"format_version"`)):
		return errors.New("text stands ahead of the JSON, such as a warning from Terraform; remove it, or save standard output alone")
	case start[0] != '{':
		return errors.New("the file is not JSON; " + remake)
	case strings.HasPrefix(syntax.Error(), "unexpected end"):
		return errors.New("the JSON is cut off before its end; " + remake)
	}
	return fmt.Errorf("line %d: not valid JSON: %w", text.Line(data, syntax.Offset), err)
}

func pick(sources []string, provider string) (string, error) {
	if len(sources) == 1 {
		return sources[0], nil
	}
	matches := slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
		return !strings.HasSuffix("/"+source, "/"+provider)
	})
	if len(matches) != 1 {
		return "", fmt.Errorf("it holds several providers, and %q does not pick one; set `provider` in the settings to one of %q",
			provider, sources)
	}
	return matches[0], nil
}

func decode(source string, data []byte) (*Provider, error) {
	p := &Provider{Source: source}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if decoder.Decode(p) != nil {
		if err := json.Unmarshal(data, p); err != nil {
			return nil, fmt.Errorf("not a provider schema: %w", err)
		}
		p.Unknown = unknownKeys(data, p)
	}
	if p.Extra != nil && p.Extra.Format != Format {
		return nil, fmt.Errorf("the dump has format %d, and this tfadapt reads format %d; upgrade tfadapt or dump again", p.Extra.Format, Format)
	}
	return p, nil
}

// unknownKeys finds the keys that did not survive decoding, and gives the first place of each.
func unknownKeys(data []byte, p *Provider) []string {
	var given, kept any
	encoded, _ := json.Marshal(p) // It came from JSON, so it goes back.
	_ = json.Unmarshal(data, &given)
	_ = json.Unmarshal(encoded, &kept)
	places := map[string]string{}
	var compare func(given, kept any, at string)
	compare = func(given, kept any, at string) {
		switch given := given.(type) {
		case []any:
			kept, _ := kept.([]any)
			for i := range min(len(given), len(kept)) {
				compare(given[i], kept[i], at)
			}
		case map[string]any:
			kept, _ := kept.(map[string]any)
			for _, key := range slices.Sorted(maps.Keys(given)) {
				if child, ok := kept[key]; ok {
					compare(given[key], child, at+key+".")
				} else if places[key] == "" && !isEmpty(given[key]) {
					places[key] = at + key
				}
			}
		}
	}
	compare(given, kept, "")
	return slices.Sorted(maps.Values(places))
}

func isEmpty(v any) bool {
	switch v := v.(type) {
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return v == nil || v == false || v == "" || v == 0.0
}
