package bench

import (
	"fmt"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func webACL(rules int) h.Props {
	visibility := func(metric string) h.Props {
		return h.Props{"cloudwatchMetricsEnabled": false, "metricName": metric, "sampledRequestsEnabled": false}
	}
	var all h.List
	for i := range rules {
		name := fmt.Sprint("rule", i)
		all = append(all, h.Props{
			"name": name, "priority": i, "action": h.Props{"count": h.Props{}}, "visibilityConfig": visibility(name),
			"statement": h.Props{"geoMatchStatement": h.Props{"countryCodes": h.List{"NZ"}}},
		})
	}
	return h.Props{
		"name": "web", "scope": "REGIONAL", "defaultAction": h.Props{"allow": h.Props{}}, "visibilityConfig": visibility("web"), "rules": all,
	}
}

// The resource has the largest schema that we know of, which makes each call to its provider slow.
func BenchmarkImportAWS(b *testing.B) {
	const token, rules = "aws:index/wafv2WebAcl:Wafv2WebAcl", 10
	env, moto := h.StartMoto(b)
	c := h.Open(b, h.Example(b, "aws").With(env...).With("HTTP_PROXY="+moto), nil)
	acl := c.Create(token, webACL(rules))
	provider := children(b, c.Pid)[0]

	var imported h.Object
	spent := mediansOf(3, []side{ours, base}, func(s side) cost {
		return repeated(b, provider, 1, func() {
			if s == base {
				c.Read(acl)
			} else {
				imported = c.Read(h.Object{Token: token, ID: acl.ID + "/web/REGIONAL"})
			}
		})
	})
	h.Equal(b, "rules in the imported code", len(imported.Inputs["rules"].(h.List)), rules)
	h.Equal(b, "step after the import", c.Diff(imported, imported.Inputs).Op, "same")
	add(itself, "Provider's CPU to import a wafv2 ACL with 10 rules, against a refresh of it", "ms", spent.cpu())
}
