package model

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

var (
	// specialFolder matches what the go command or Windows will not take as an ordinary package.
	specialFolder = regexp.MustCompile(`^(main|init|internal|vendor|testdata|documentation|con|prn|aux|nul|com[0-9]|lpt[0-9])$`)
	initialisms   = strings.Fields(`acl api arn ca cidr cpu dns html http https id ip json md5 pem sha1 sha256 sha512 sql ssh
		ssl tcp tls ttl udp uid uri url uuid xml yaml`)
)

func reservedInGo(name string) bool { return token.IsKeyword(name) || specialFolder.MatchString(name) }

func goPackage(name string) string {
	name = strings.ToLower(pascal(name))
	if reservedInGo(name) {
		return name + "pkg"
	}
	return name
}

func goField(name string) string {
	var out strings.Builder
	for _, word := range words(name) {
		if slices.Contains(initialisms, word) {
			word = strings.ToUpper(word)
		}
		out.WriteString(UpperFirst(word))
	}
	return out.String()
}

// scope is a set of Go identifiers.
type scope map[string]bool

// claim takes name, and name with each suffix, having added underscores until all are free.
func (s scope) claim(name string, suffixes ...string) string {
	for s[name] || slices.ContainsFunc(suffixes, func(suffix string) bool { return s[name+suffix] }) {
		name += "_"
	}
	s[name] = true
	for _, suffix := range suffixes {
		s[name+suffix] = true
	}
	return name
}

// TableSuffix makes the name of the entry's table from that of its struct.
func (e *Entry) TableSuffix() string {
	if e.Kind == Resource {
		return "Resource"
	}
	return "Function"
}

func (e *Entry) naturalGoName() string {
	if e.Kind == Function {
		return "Call" + pascal(e.Token.Name())
	}
	return pascal(e.Token.Name())
}

// goPackageOf depends on no other entry, so that an upgrade moves nothing. It is empty for the root package.
func (b *builder) goPackageOf(e *Entry) string {
	if b.Settings.GoPackages == settings.ByService {
		service, _, _ := strings.Cut(strings.TrimPrefix(e.Name, b.prefix+"_"), "_")
		if e.Kind == Function || service == "" {
			return ""
		}
		return goPackage(service)
	}
	if module := e.Token.Module(); module != "index" {
		return goPackage(module)
	}
	return ""
}

// nameGo gives out Go identifiers. In a clash, what the lock has comes first, and then the shorter name.
func (b *builder) nameGo() {
	entries := slices.Clone(b.Entries)
	rank := func(e *Entry) int {
		if e.pinned.Token == string(e.Token) {
			return len(e.Token.Name()) - 2*MaxName
		}
		return len(e.Token.Name())
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return cmp.Compare(rank(a), rank(b)) })
	b.Config.GoName = "Config"
	scopes := map[string]scope{"": {"Package": true, "Config": true}}
	for _, e := range entries {
		e.GoPackage = b.goPackageOf(e)
		if scopes[e.GoPackage] == nil {
			scopes[e.GoPackage] = scope{"Package": true}
		}
		name := e.naturalGoName()
		if strings.TrimRight(e.pinned.Go, "_") == name {
			name = e.pinned.Go
		}
		e.GoName = scopes[e.GoPackage].claim(name, "Adapter", e.TableSuffix())
	}
	for _, e := range b.all() {
		for _, o := range append(e.Roots(), e.Nested...) {
			o.GoName = e.GoName
			if o != e.Object {
				o.GoName = scopes[e.GoPackage].claim(e.GoName + "_" + pascal(strings.TrimPrefix(o.name, e.Token.Name())))
			}
			members := scope{"Fields": true, "TFResource": true, "TFDataSource": true, "TFPackage": true}
			for _, f := range o.Fields {
				f.GoName = members.claim(goField(f.Name))
			}
		}
	}
}
