package ignore_test

import (
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/runtime/internal/ignore"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
)

func TestCopy(t *testing.T) {
	for name, c := range map[string]struct {
		target                ignore.Target
		paths, v, prior, want string
	}{
		"a map of only ignored keys stays null": {ignore.Config, "tags.k", `{tags:{k:"1"}}`, `{}`, `{}`},
		"keys are restored, removed and kept": {
			ignore.Config, "tags.a tags.b tags.c tags.z", `{tags:{b:"new",c:"new",d:"new"}}`, `{tags:{a:"old",b:"old",d:"old"}}`,
			`{tags:{a:"old",b:"old",d:"new"}}`,
		},
		"a key is restored into a null map": {ignore.Config, "tags.a", `{}`, `{tags:{a:"old",b:"old"}}`, `{tags:{a:"old"}}`},
		"list elements by index": {ignore.Config, "order[0] order[2] order[9]", `{order:["1","2","3"]}`, `{order:["a","b","c"]}`,
			`{order:["a","2","c"]}`},
		"set elements by the program's index": {
			ignore.Config, "rules[0].port rules[2].port", `{rules:[{name:"c",port:9},{name:"b",port:9},{name:"a",port:9}]}`,
			`{rules:[{name:"a",port:1},{name:"b",port:2},{name:"c",port:3}]}`, `{rules:[{name:"c",port:3},{name:"b",port:9},{name:"a",port:1}]}`,
		},
		"two ignored fields of each set element": {
			ignore.Config, "rules[*].port rules[*].cidrs", `{rules:[{name:"b",port:9,cidrs:["x"]},{name:"c",port:9}]}`,
			`{rules:[{name:"a",port:1},{name:"b",port:2,cidrs:["y"]}]}`, `{rules:[{name:"b",port:2,cidrs:["y"]},{name:"c",port:9}]}`,
		},
		"a flattened block":           {ignore.Config, "main.port", `{main:{name:"n",port:9}}`, `{main:{port:1}}`, `{main:{name:"n",port:1}}`},
		"a configuration gets no arn": {ignore.Config, "*", `{}`, `{id:"1",main:{port:1,arn:"1"}}`, `{main:{port:1}}`},
		"a plan does":                 {ignore.Plan, "main", `{main:{port:9,arn:?}}`, `{main:{port:1,arn:"1"}}`, `{main:{port:1,arn:"1"}}`},
		"a known plan keeps an unknown": {
			ignore.KnownPlan, "main main.port", `{main:{port:9,arn:?}}`, `{main:{port:1}}`, `{main:{port:1,arn:?}}`,
		},
		"a path that does not fit": {
			ignore.Config, "order.x tags[0] none", `{order:["1"],tags:{}}`, `{order:["a"]}`, `{order:["1"],tags:{}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var paths []path.Path
			for text := range strings.FieldsSeq(c.paths) {
				p, err := path.Parse(text)
				if err != nil {
					t.Fatal(err)
				}
				paths = append(paths, p)
			}
			got := c.target.Copy(tt.Literal(t, tt.Firewall, c.v), tt.Literal(t, tt.Firewall, c.prior), tt.Firewall, paths)
			tt.Expect(t, tt.Firewall, got, c.want)
		})
	}
}
