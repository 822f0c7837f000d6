package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"html"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// index finds the spellings of many secrets in a text, in time that does not grow with their number.
type index struct {
	spellings map[string]bool
	// lengths has, for the first bytes of each spelling, the lengths of those that start so.
	lengths map[string][]int
	// suffixes are the last bytes of the spellings. They spare most lookups of a long text that only starts as one.
	suffixes map[string]bool
	// starts says which bytes begin a spelling.
	starts [256]bool
}

// add adds a secret in all its spellings.
func (x *index) add(secret string) {
	for _, spelling := range spellings(secret) {
		x.addExactly(spelling)
	}
}

// addExactly adds one spelling, which is not empty.
func (x *index) addExactly(spelling string) {
	if x.spellings == nil {
		x.spellings = map[string]bool{}
		x.suffixes = map[string]bool{}
		x.lengths = map[string][]int{}
	}
	prefix := spelling[:min(len(spelling), shortest)]
	x.spellings[spelling] = true
	x.suffixes[suffixOf(spelling)] = true
	x.starts[spelling[0]] = true
	if !slices.Contains(x.lengths[prefix], len(spelling)) {
		x.lengths[prefix] = append(x.lengths[prefix], len(spelling))
	}
}

func (x *index) has(text string) bool { return x.suffixes[suffixOf(text)] && x.spellings[text] }

func suffixOf(text string) string { return text[max(0, len(text)-32):] }

// find yields the start and end of each spelling in text, in the order of their starts.
func (x *index) find(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := range len(text) {
			if !x.starts[text[start]] {
				continue
			}
			rest := text[start:]
			for n := 1; n <= min(len(rest), shortest); n++ {
				for _, length := range x.lengths[rest[:n]] {
					if length <= len(rest) && x.has(rest[:length]) && !yield(start, start+length) {
						return
					}
				}
			}
		}
	}
}

func (x *index) isIn(text string) bool {
	for range x.find(text) {
		return true
	}
	return false
}

// spellings returns a secret as it is and as Go's encoders write it, once and twice: errors often quote a request that
// already held the secret escaped.
func spellings(secret string) []string {
	trimmed := strings.TrimSpace(secret)
	if trimmed == "" {
		return nil
	}
	all := escaped(escaped([]string{trimmed}, slices.Concat(quoters, markupEscapers)), quoters)
	if len(trimmed) >= shortest {
		data := []byte(secret)
		all = append(all, base64.RawStdEncoding.EncodeToString(data), base64.RawURLEncoding.EncodeToString(data), hex.EncodeToString(data))
	}
	return all
}

// escaped returns texts, and each of them under each escaper.
func escaped(texts []string, escapers []func(string) string) []string {
	all := slices.Clone(texts)
	for _, text := range texts {
		for _, escape := range escapers {
			all = append(all, escape(text))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// quoters are the escapers that messages apply to whole texts, and so also to what is escaped already.
var quoters = []func(string) string{
	func(s string) string { return unquoted(strconv.Quote(s)) },
	func(s string) string { return unquoted(strconv.QuoteToASCII(s)) },
	func(s string) string { return escapeJSON(s, true) },
	func(s string) string { return escapeJSON(s, false) },
	url.QueryEscape,
}

var markupEscapers = []func(string) string{
	func(s string) string { return strings.ReplaceAll(s, "'", "''") }, // SQL and YAML.
	func(s string) string { return url.User(s).String() },
	url.PathEscape,
	html.EscapeString,
	escapeXML,
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

func escapeJSON(s string, escapeHTML bool) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(s) // A string always encodes, and a builder takes every write.
	return unquoted(strings.TrimSuffix(out.String(), "\n"))
}

func escapeXML(s string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(s)) // A builder takes every write.
	return out.String()
}
