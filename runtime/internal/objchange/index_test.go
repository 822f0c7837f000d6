package objchange

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

var (
	inner = tt.Object(tt.Field("a", tt.String, adapter.Optional), tt.Field("b", tt.String, adapter.Optional|adapter.Computed))
	outer = tt.Object(
		tt.Field("a", tt.String, adapter.Optional), tt.Field("c", tt.String, adapter.Computed),
		tt.Field("w", tt.String, adapter.Optional|adapter.WriteOnly), tt.Field("tags", tt.Set(tt.String), adapter.Optional|adapter.Computed),
		tt.Field("list", tt.List(inner), adapter.Optional|adapter.Block), tt.Field("set", tt.Set(inner), adapter.Optional|adapter.Block),
		tt.Field("map", tt.Map(inner), adapter.Optional|adapter.Nested), tt.Field("one", inner, adapter.Optional|adapter.Nested),
	)
)

// draw makes mostly nulls and has few values, so that elements often fit each other.
func draw(t *rapid.T, of *adapter.Type, nullOdds int) value.Value {
	if rapid.IntRange(0, 9).Draw(t, "null") < nullOdds {
		return value.Value{}
	}
	if of.Kind == adapter.StringKind {
		return rapid.SampledFrom([]value.Value{value.Str("x"), value.Str("y"), {Kind: value.Unknown}}).Draw(t, "leaf")
	}
	v := types.Blank(of)
	if of.Elem != nil {
		v.Elems = make([]value.Value, rapid.IntRange(0, 2).Draw(t, "length"))
	}
	if of.Kind == adapter.MapKind {
		v.Keys = []string{"j", "k"}[2-len(v.Elems):]
	}
	return value.Canonical(v.Each(func(i int, _ value.Value) value.Value { return draw(t, types.Child(of, i), 7) }))
}

// The rules are written as a search for the first element that fits. An index must not change what that finds.
func TestIndexesFindWhatASearchFinds(t *testing.T) {
	type indexer func(askers, elements []value.Value, t *adapter.Type) *pairing.Candidates
	for name, c := range map[string]struct {
		index indexer
		fits  func(asker, element value.Value) bool
	}{
		"ProposedNew": {pairing.ByAttributes, func(config, prior value.Value) bool { return validPriorFromConfig(prior, config, outer) }},
		"AssertObjectCompatible": {pairing.ByLeaves, func(planned, actual value.Value) bool {
			return len(AssertObjectCompatible(planned, actual, outer)) == 0
		}},
		"Match": {pairing.ByLeaves, func(want, have value.Value) bool { return pairing.Describes(want, have, outer) }},
	} {
		t.Run(name, func(t *testing.T) {
			found := 0
			tt.Check(t, func(t *rapid.T) {
				element := rapid.Custom(func(t *rapid.T) value.Value { return draw(t, outer, 0) })
				elements := rapid.SliceOfN(element, 9, 14).Draw(t, "elements")
				askers := slices.Concat(rapid.SliceOfN(element, 4, 8).Draw(t, "askers"), elements[:3])
				candidates := c.index(askers, elements, outer)
				taken := make([]bool, len(elements))
				for i, asker := range askers {
					fits := func(j int) bool { return c.fits(asker, elements[j]) }
					want := -1
					for j := range elements {
						if !taken[j] && fits(j) {
							want = j
							taken[j] = true
							found++
							break
						}
					}
					if got := candidates.Take(i, fits); got != want {
						t.Fatalf("element %d takes %d, want %d", i, got, want)
					}
				}
			})
			if found < 1000 {
				t.Errorf("only %d elements fit", found)
			}
		})
	}
}
