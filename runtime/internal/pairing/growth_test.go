package pairing_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// The count of comparisons shows the growth, with no clock.
func TestElementsThatDifferOnlyDeepInsideAreEachTriedOnce(t *testing.T) {
	const n = 500
	leaf := tt.Object(tt.Field("name", tt.String, adapter.Optional|adapter.Computed))
	element := tt.Object(tt.Field("kind", tt.String, adapter.Optional), tt.Field("list", tt.List(leaf), adapter.Optional|adapter.Block),
		tt.Field("set", tt.Set(leaf), adapter.Optional|adapter.Block), tt.Field("map", tt.Map(leaf), adapter.Optional|adapter.Nested))
	for _, form := range []string{
		`{kind:"k",list:[{name:"same"},{name:"%d"}]}`, `{kind:"k",set:[{name:"same"},{name:"%d"}]}`, `{kind:"k",map:{a:{name:"%d"}}}`,
	} {
		var have, want []value.Value
		places := rand.New(rand.NewPCG(1, 1)).Perm(n)
		for i, place := range places {
			have = append(have, tt.Literal(t, element, fmt.Sprintf(form, i)))
			want = append(want, tt.Literal(t, element, fmt.Sprintf(form, place)))
		}
		for _, candidates := range []*pairing.Candidates{pairing.ByLeaves(want, have, element), pairing.ByAttributes(want, have, element)} {
			tries := 0
			for i, place := range places {
				got := candidates.Take(i, func(j int) bool {
					tries++
					return value.Equal(want[i], have[j])
				})
				if got != place {
					t.Fatalf("%s: element %d takes %d, want %d", form, i, got, place)
				}
			}
			if tries != n {
				t.Errorf("%s: %d tries for %d elements", form, tries, n)
			}
		}
	}
}
