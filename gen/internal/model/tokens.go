package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Token is a Pulumi token: package:module/file:Name.
type Token string

const modulePattern = `[a-zA-Z][a-zA-Z0-9_.-]*(/[a-zA-Z0-9_][a-zA-Z0-9_.-]*)*`

var (
	moduleName = regexp.MustCompile(`^` + modulePattern + `$`)
	tokenForm  = regexp.MustCompile(`^[a-zA-Z][-a-zA-Z0-9_]*:` + modulePattern + `:[a-zA-Z][a-zA-Z0-9_]*$`)
)

// Name returns the last part.
func (t Token) Name() string { return string(t[strings.LastIndexByte(string(t), ':')+1:]) }

// Module returns the module as SDKs see it.
func (t Token) Module() string {
	_, rest, _ := strings.Cut(string(t), ":")
	module, _, _ := strings.Cut(rest, ":")
	if i := strings.LastIndexByte(module, '/'); i >= 0 {
		return module[:i]
	}
	return module
}

// key is equal for tokens that some SDK cannot tell apart.
func (t Token) key() string { return strings.ToLower(t.Module() + ":" + t.Name()) }

func (p *Package) token(module, file, name string) Token {
	return Token(p.Settings.Name + ":" + module + "/" + file + ":" + name)
}

// ownsToken reports whether token is valid in this package.
func (p *Package) ownsToken(token string) bool {
	return tokenForm.MatchString(token) && strings.HasPrefix(token, p.Settings.Name+":") && strings.Contains(token, "/")
}

func (b *builder) checkToken(token string, at []string) {
	if !b.ownsToken(token) {
		b.fail(at, "%q is not a token such as %s", token, b.token("index", "thing", "Thing"))
	}
}

func (b *builder) checkModule(module string, at []string) {
	lower := strings.ToLower(module)
	if !moduleName.MatchString(module) || lower == "config" || strings.HasPrefix(lower, "index/") || reservedInGo(lower) {
		b.fail(at, "%q cannot name a module: start with a letter, and avoid config, index/ and what Go reserves", module)
	}
}

// follows reports whether a module rule, which is a pattern or the first words of a name, covers the entry.
func (e *Entry) follows(rule string) bool {
	return e.Matches(rule) || strings.HasPrefix(e.Name+"_", strings.TrimSuffix(rule, "_")+"_")
}

// moduleRules returns the rules of the modules setting, longest first.
func (b *builder) moduleRules() []string {
	rules := sortedKeys(b.Settings.Modules)
	slices.SortStableFunc(rules, func(a, b string) int { return len(b) - len(a) })
	return rules
}

// naturalToken returns the token that the settings and the naming rules give, and whether the settings chose its module.
func (b *builder) naturalToken(e *Entry, rules []string) (token Token, placed bool) {
	module, rest := e.settings.Module, e.Name
	if e.Kind != Function {
		rest = strings.TrimPrefix(rest, b.prefix+"_")
	}
	if i := slices.IndexFunc(rules, e.follows); i >= 0 && (module == "" || module == b.Settings.Modules[rules[i]]) {
		module = b.Settings.Modules[rules[i]]
		if after, ok := strings.CutPrefix(e.Name, strings.TrimSuffix(rules[i], "_")+"_"); ok {
			rest = after
		}
	}
	placed = module != ""
	module = cmp.Or(module, "index")
	name := kinds[e.Kind].verb + pascal(rest)
	if module == "index" && strings.EqualFold(name, "provider") || strings.EqualFold(name, "pulumi") {
		name = pascal(b.Settings.Name) + name
	}
	if e.Kind != Resource {
		name = LowerFirst(name)
	}
	name = cmp.Or(e.settings.Name, name)
	return b.token(module, LowerFirst(name), name), placed
}

func (b *builder) checkNames(e *Entry) {
	s := e.settings
	if s.Token != "" {
		b.checkToken(s.Token, e.at("token"))
		if s.Module != "" || s.Name != "" {
			b.fail(e.at("token"), "give either token, or module and name")
		}
	}
	if s.Module != "" {
		b.checkModule(s.Module, e.at("module"))
	}
	if s.Name != "" && (!identifier.MatchString(s.Name) || len(s.Name) > MaxName) {
		b.fail(e.at("name"), "%q must be a letter and then letters and digits", s.Name)
	}
	for i, token := range s.LegacyTokens {
		b.checkToken(token, e.at("legacyTokens", strconv.Itoa(i)))
	}
	for i, token := range s.Aliases {
		if !tokenForm.MatchString(token) {
			b.checkToken(token, e.at("aliases", strconv.Itoa(i)))
		}
	}
}

// isNamed reports whether the settings name the entry.
func (e *Entry) isNamed() bool { return e.settings.Token != "" || e.settings.Name != "" }

// nameEntries gives out tokens: first those from the settings and the lock, then the rest.
func (b *builder) nameEntries() {
	b.Config.Token = b.token("index", "provider", "Provider")
	owners := map[string]*Entry{b.Config.Token.key(): b.Config}
	claim := func(e *Entry, token Token) {
		if other := owners[token.key()]; other != nil {
			loser := e
			if e.pinned.Token == string(token) && other.isNamed() {
				loser = other
			}
			b.clash(fmt.Sprintf("%s and %s both have the token %s", other, e, token), loser.at("name"), token.Name()+"Other")
		}
		owners[token.key()] = e
	}
	rules := b.moduleRules()
	var free []*Entry
	for _, e := range b.Entries {
		b.checkNames(e)
		token, placed := b.naturalToken(e, rules)
		switch pinned := Token(e.pinned.Token); {
		case e.settings.Token != "":
			e.Token = Token(e.settings.Token)
		case e.settings.Name != "":
			e.Token = token
		case b.ownsToken(e.pinned.Token) && (!placed || pinned.Module() == token.Module() || e.pinned.Adopted && e.settings.Module == ""):
			e.Token = pinned
		default:
			e.Token = token
			free = append(free, e)
			continue
		}
		claim(e, e.Token)
	}
	for _, e := range b.Entries {
		e.Legacy = slices.Clone(e.settings.LegacyTokens)
		for _, token := range e.pinned.Legacy {
			if b.ownsToken(token) && !slices.Contains(e.Legacy, token) && owners[Token(token).key()] == nil {
				e.Legacy = append(e.Legacy, token)
			}
		}
		for _, token := range e.Legacy {
			claim(e, Token(token))
		}
	}
	b.keepActionTokens(owners)
	var clashing []*Entry
	for _, e := range free {
		if other := owners[e.Token.key()]; other != nil && !other.isNamed() {
			clashing = append(clashing, e)
		} else {
			claim(e, e.Token)
		}
	}
	for _, e := range clashing {
		// The suffix is the dynamic bridge's, so that its stacks find their resources. The lock keeps it in place.
		for version, name := 2, e.Token.Name(); owners[e.Token.key()] != nil; version++ {
			next := name + "V" + strconv.Itoa(version)
			e.Token = b.token(e.Token.Module(), LowerFirst(next), next)
		}
		claim(e, e.Token)
	}
	b.keepAliases()
}

// keepAliases has each entry answer to its earlier tokens, unless another entry has taken one over.
func (b *builder) keepAliases() {
	live := map[string]*Entry{}
	for _, e := range b.Entries {
		live[string(e.Token)] = e
	}
	for _, e := range b.Entries {
		// An object can move between two tokens of one Terraform resource.
		earlier := slices.DeleteFunc(append([]string{e.locked.Token}, e.locked.Aliases...), func(t string) bool {
			return t == "" || live[t] != nil && live[t].Source != e.Source && !e.locked.Adopted
		})
		aliases := slices.Concat(earlier, e.settings.Aliases, e.Legacy)
		slices.Sort(aliases)
		e.Aliases = slices.DeleteFunc(slices.Compact(aliases), func(t string) bool { return t == string(e.Token) })
	}
}
