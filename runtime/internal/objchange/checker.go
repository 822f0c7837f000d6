package objchange

import (
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

type checker struct{ diag.Checker }

func (c *checker) differs(verb string, got value.Value, contrast string, want value.Value) {
	if got.HasSecret() || want.HasSecret() {
		c.Fail("a secret value was " + verb + " that is not the one " + contrast)
		return
	}
	c.Fail(summarize(got) + " was " + verb + ", but " + contrast + " " + summarize(want))
}

func summarize(v value.Value) string {
	const longest = 200
	switch {
	case v.Kind == value.Unknown:
		return "an unknown"
	case v.Primitive() && len(v.Text) > longest:
		return "a long value"
	case !v.Kind.IsCollection():
		return string(v.AppendJSON(nil))
	case len(v.Elems) == 0:
		return "an empty collection"
	}
	return "a collection"
}
