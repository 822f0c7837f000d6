package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/blang/semver"
	"go.yaml.in/yaml/v3"

	"github.com/tfadapt/tfadapt/gen/internal/text"
)

const (
	maxSize = 48 << 20
	// maxSeparators bounds the parser's tree before it is built, which takes some 400 bytes for each.
	maxSeparators = 2_000_000
	maxValues     = 2_000_000 // Anchors can make a small file huge.
	maxDepth      = 64
)

var (
	packageName  = regexp.MustCompile(`^[a-zA-Z][-a-zA-Z0-9_]*$`)
	providerName = regexp.MustCompile(`^([\w.:-]+/){0,2}[a-z0-9][a-z0-9_-]*$`)
)

// Loader returns a file that the settings import. Its name is slash-separated, and relative to them.
type Loader func(name string) ([]byte, error)

// Read parses a settings file that imports none.
func Read(file string, data []byte) (*Settings, error) {
	return ReadAll(file, data, func(string) ([]byte, error) { return nil, fs.ErrNotExist })
}

// ReadAll parses a settings file and those that it imports, and fills in Version, Dump and Output where they have none.
func ReadAll(file string, data []byte, load Loader) (*Settings, error) {
	s := &Settings{file: file, places: map[string]place{}}
	tree, err := s.readTree(file, data)
	if err != nil {
		return nil, err
	}
	if tree, err = s.withImports(tree, load); err != nil {
		return nil, err
	}
	if data, err = json.Marshal(tree); err == nil {
		err = json.Unmarshal(data, s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	s.Version = cmp.Or(strings.TrimPrefix(s.Version, "v"), "0.1.0")
	s.Dump = strings.ReplaceAll(cmp.Or(s.Dump, "provider-schema.json"), `\`, "/")
	s.Output = strings.ReplaceAll(cmp.Or(s.Output, "generated"), `\`, "/")
	return s, s.validate()
}

// readTree returns a file's values as JSON would hold them.
func (s *Settings) readTree(file string, data []byte) (map[string]any, error) {
	root, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	shape, err := schema()
	if err != nil {
		return nil, err
	}
	r := reader{Settings: s, current: file}
	top, _ := r.value(root, shape, nil).(map[string]any)
	// Another format has other keys, so its number is the only error worth showing.
	if top["format"] != nil && top["format"] != Format {
		return nil, s.Errorf([]string{"format"}, "this tfadapt reads format %d, not %v; upgrade tfadapt", Format, top["format"])
	}
	return top, errors.Join(r.errs[:min(len(r.errs), 20)]...)
}

func parse(file string, data []byte) (*yaml.Node, error) {
	data, err := text.Decode(file, data, maxSize)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) {
		return nil, fmt.Errorf("%s: the file is not in UTF-8; save it in that encoding", file)
	}
	if countSeparators(data) > maxSeparators {
		return nil, fmt.Errorf("%s: the file has more than %d keys and list items; give settings only for what needs them", file, maxSeparators)
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: the file is empty; settings start with `format: %d`", file, Format)
	case err != nil:
		return nil, fmt.Errorf("%s: %w%s", file, err, syntaxHint(string(data)))
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, fmt.Errorf("%s: the file holds more than one YAML document; remove the `---` between them", file)
	}
	return first.Content[0], nil
}

// countSeparators counts the marks that can start a key or an item. Those in prose count too.
func countSeparators(data []byte) (count int) {
	for i, c := range data {
		switch c {
		case ',', '[', '{':
			count++
		case ':', '-', '?':
			if i+1 == len(data) || data[i+1] <= ' ' {
				count++
			}
		}
	}
	return count
}

// syntaxHint names a likely cause that the parser's message leaves out.
func syntaxHint(source string) string {
	switch {
	case strings.HasPrefix(source, "```"):
		return "; remove the Markdown fence around the text"
	case strings.Contains(source, "\n\t"):
		return "; indent with spaces, not tabs"
	case strings.Contains(source, "\u00a0"):
		return "; the file holds no-break spaces, which YAML does not take as spaces"
	}
	return ""
}

func (s *Settings) validate() error {
	if s.Format != Format {
		return s.Errorf([]string{"format"}, "must be %d", Format)
	}
	if err := CheckName(s.Name); err != nil {
		return s.Errorf([]string{"name"}, "%v", err)
	}
	if s.Provider != "" && !providerName.MatchString(s.Provider) {
		return s.Errorf([]string{"provider"}, "%+q is not a provider's name or address in lower case, such as hashicorp/random", s.Provider)
	}
	if _, err := semver.Parse(s.Version); err != nil {
		return s.Errorf([]string{"version"}, "%q is not a semantic version such as 1.2.0", s.Version)
	}
	return nil
}

// CheckName refuses what Pulumi does not take as a package's name.
func CheckName(name string) error {
	if !packageName.MatchString(name) || name == "pulumi" || name == "input" {
		return fmt.Errorf("%q cannot name a Pulumi package: use a letter and then letters, digits, - or _, and not pulumi or input", name)
	}
	return nil
}

// Major returns the package's major version.
func (s *Settings) Major() uint64 {
	version, _ := semver.Parse(s.Version) // Read has checked it.
	return version.Major
}

// Errorf returns an error about the setting at a path of keys, with its file and line.
func (s *Settings) Errorf(at []string, format string, args ...any) error {
	return s.errorIn(cmp.Or(s.file, "tfadapt.yaml"), at, fmt.Sprintf(format, args...))
}

// errorIn names file if the setting has no place.
func (s *Settings) errorIn(file string, at []string, problem string) error {
	for known := at; len(known) > 0; known = known[:len(known)-1] {
		if p, ok := s.places[strings.Join(known, "\x00")]; ok {
			file = p.file + ":" + strconv.Itoa(p.line)
			break
		}
	}
	if len(at) > 0 {
		file += ": " + strings.Join(at, ".")
	}
	return fmt.Errorf("%s: %s", file, problem)
}
