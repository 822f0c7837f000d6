package convert

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// reserved are the keywords of the six languages, and the names that generated programs use.
var reserved = strings.Fields(`
	abstract and any append args arguments as assert async await base base64 bool boolean break byte case catch chan char
	checked class config const context continue ctx cfg crypto decimal def default defer del delegate delete do double elif
	else enum err error eval event except explicit export extends extern fallthrough false file final finally fixed float fmt
	for foreach from fs func function global go goto hashlib if implements implicit import in index init instanceof int
	interface internal invoke is item json key lambda len let list lock long main make map namespace native new nil none
	nonlocal not null number object open operator options or os out output override package param params pass path print
	private protected provider public pulumi raise range readonly ref resource return sbyte sealed secret select self short
	sha256 decoded sizeof stack static str string strings struct super switch synchronized this throw throws transient true try type typeof
	uint ulong unchecked unsafe ushort using val value values var virtual void volatile while with yield`)

var word = regexp.MustCompile(`[a-zA-Z0-9]+`)

func camel(parts ...string) string {
	name := ""
	for _, w := range word.FindAllString(strings.Join(parts, " "), -1) {
		if w == strings.ToUpper(w) {
			w = strings.ToLower(w)
		}
		name += model.UpperFirst(w)
	}
	return model.LowerFirst(name)
}

// newName returns an identifier that nothing else has: the label, or else the label with a word for its type.
func (c *converter) newName(label, typeName string) string {
	name := camel(label)
	if name == "" || name[0] <= '9' {
		name = camel(typeName, label)
	} else if !c.isFree(name) {
		name = camel(label, typeName)
	}
	for base, number := name, 2; !c.isFree(name); number++ {
		name = base + strconv.Itoa(number)
	}
	c.taken[strings.ToLower(name)] = true
	return name
}

// isFree also keeps clear of what a program imports: each package, and in Go each module.
func (c *converter) isFree(name string) bool {
	name = strings.ToLower(name)
	if c.taken[name] || slices.Contains(reserved, name) {
		return false
	}
	for _, p := range c.packages {
		if name == strings.ToLower(camel(p.Settings.Name)) {
			return false
		}
	}
	for _, d := range c.declared {
		if e := c.entryOf(d.block); e != nil && strings.EqualFold(e.Token.Module(), name) {
			return false
		}
	}
	return true
}
