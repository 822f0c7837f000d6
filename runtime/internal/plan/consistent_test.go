package plan_test

import (
	"testing"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

func TestPlannedSetsHaveRoomForTheConfiguredCount(t *testing.T) {
	encoder := tt.Object(tt.Field("rules", tt.Set(firewallRule), adapter.Optional|adapter.Nested))
	for _, c := range []struct {
		config, planned string
		valid           bool
	}{
		{`[{name:"a"},{name:"b"}]`, `[{name:"a",arn:?},{name:"b",arn:?}]`, true},
		{`[{name:"a"},{name:"b"}]`, `[{name:"a",arn:?}]`, false},
		{`[{name:"a"}]`, `[{name:"a",arn:?},{name:"b",arn:?}]`, true},
		{`[{name:"a"}]`, `[{name:"a"},{name:"b"}]`, false},
		{`[{name:?},{name:"b"}]`, `[{name:"b"}]`, true},
		{`[{name:?}]`, `[]`, false},
		{`[]`, `[{name:?}]`, false},
	} {
		read := func(rules string) value.Value {
			return plan.Complete(tt.Literal(t, encoder, "{rules:"+rules+"}"), encoder)
		}
		if problems := plan.InvalidPlan(value.Value{}, read(c.config), read(c.planned), encoder); (len(problems) == 0) != c.valid {
			t.Errorf("%s planned for %s: problems are %v", c.planned, c.config, problems)
		}
	}
}

func TestAMapOfOnlyIgnoredKeysStaysNull(t *testing.T) {
	config, prior := tt.Literal(t, firewall, `{tags:{k:"1"}}`), tt.Literal(t, firewall, `{}`)
	expect(t, plan.Ignore(config, prior, firewall, []path.Path{{path.Key("tags"), path.Key("k")}}, plan.IntoConfig), `{}`)
}
