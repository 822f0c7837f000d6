package aws_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const (
	logGroup      = "aws:index/cloudwatchLogGroup:CloudwatchLogGroup"
	role          = "aws:index/iamRole:IamRole"
	securityGroup = "aws:index/securityGroup:SecurityGroup"
	vpc           = "aws:index/vpc:Vpc"
	webACL        = "aws:index/wafv2WebAcl:Wafv2WebAcl"
)

// The cases share one moto, since it is slow to start.
func TestCases(t *testing.T) {
	t.Parallel()
	plugin := onMoto(t)
	for name, test := range map[string]func(*testing.T, *h.Client){
		"an object type's fields are optional":  partialIngress,
		"a name prefix gets no automatic name":  namePrefix,
		"an empty block is not an absent one":   emptyBlock,
		"sets inside sets are matched by value": nestedSets,
		"the import of a huge type":             hugeImport,
		"identity":                              identity,
		"list":                                  listing,
	} {
		t.Run(name, func(t *testing.T) { test(t, h.Open(t, plugin, nil)) })
	}
}

func settled(t *testing.T, c *h.Client, object h.Object, inputs h.Props) {
	t.Helper()
	h.Equal(t, "diff", c.Diff(object, inputs).Diff, nil)
	read := c.Read(object)
	h.Equal(t, "inputs after a refresh", h.JSON(read.Inputs), h.JSON(object.Inputs))
	h.Equal(t, "diff after a refresh", c.Diff(read, inputs).Diff, nil)
}

func partialIngress(t *testing.T, c *h.Client) {
	rule := func(port int) h.Props {
		return h.Props{"fromPort": port, "toPort": port, "protocol": "tcp", "cidrBlocks": h.List{"10.0.0.0/8"}}
	}
	inputs := h.Props{"ingresses": h.List{rule(443), rule(22)}}
	group := c.Create(securityGroup, inputs)
	h.Equal(t, "first port", h.At(group.Outputs, "ingresses", 0, "fromPort"), any(443.0))
	settled(t, c, group, inputs)
	h.Equal(t, "diff of a reordering", c.Diff(group, h.Props{"ingresses": h.List{rule(22), rule(443)}}).Diff, nil)
	h.Equal(t, "diff of an insertion", c.Diff(group, h.Props{"ingresses": h.List{rule(80), rule(443), rule(22)}}).Diff,
		h.Diff{"ingresses[0]": "add"})
}

func namePrefix(t *testing.T, c *h.Client) {
	inputs := h.Props{"namePrefix": "jobs-"}
	group := c.Create(logGroup, inputs)
	h.Equal(t, "checked inputs", group.Inputs, inputs)
	if !strings.HasPrefix(group.ID, "jobs-") {
		t.Errorf("the group is named %s", group.ID)
	}
	settled(t, c, group, inputs)
}

func visibility(metric string) h.Props {
	return h.Props{"cloudwatchMetricsEnabled": false, "metricName": metric, "sampledRequestsEnabled": false}
}

func acl(action string, rules ...any) h.Props {
	return h.Props{"scope": "REGIONAL", "defaultAction": h.Props{action: h.Props{}}, "visibilityConfig": visibility("acl"), "rules": rules}
}

func emptyBlock(t *testing.T, c *h.Client) {
	allowing := c.Create(webACL, acl("allow"))
	h.Equal(t, "action", h.JSON(c.Read(allowing).Outputs["defaultAction"]), `{"allow":{}}`)
	h.Equal(t, "rules", h.JSON(allowing.Outputs["rules"]), `[]`)
	settled(t, c, allowing, acl("allow"))

	h.Equal(t, "diff", c.Diff(allowing, acl("block")).Diff, h.Diff{"defaultAction.allow": "delete", "defaultAction.block": "add"})
	blocking := c.Update(allowing, acl("block"))
	h.Equal(t, "action after an update", h.JSON(c.Read(blocking).Outputs["defaultAction"]), `{"block":{}}`)
}

func nestedSets(t *testing.T, c *h.Client) {
	rule := func(name string, priority int, labels ...any) h.Props {
		set := h.List{}
		for _, label := range labels {
			object := h.Props{"name": label}
			set = append(set, object)
		}
		return h.Props{
			"name": name, "priority": priority, "action": h.Props{"count": h.Props{}}, "ruleLabels": set, "visibilityConfig": visibility(name),
			"statement": h.Props{"geoMatchStatement": h.Props{"countryCodes": h.List{"NZ"}}},
		}
	}
	inputs := acl("allow", rule("second", 2, "zebra", h.Secret("hidden")), rule("first", 1, "mole", "ant"))
	created := c.Create(webACL, inputs)
	settled(t, c, created, inputs)
	for _, outputs := range []h.Props{created.Outputs, c.Read(created).Outputs} {
		h.Lacks(t, h.InTheClear(outputs), "hidden")
		h.Equal(t, "labels of the second rule given", h.JSON(h.At(outputs, "rules", 1, "ruleLabels")), `[{"name":"mole"},{"name":"ant"}]`)
	}

	reordered := acl("allow", rule("first", 1, "ant", "mole"), rule("second", 2, h.Secret("hidden"), "zebra"))
	h.Equal(t, "diff of a reordering", c.Diff(created, reordered).Diff, nil)
	grown := acl("allow", rule("second", 2, "zebra", h.Secret("hidden")), rule("first", 1, "newt", "mole", "ant"))
	h.Equal(t, "diff of an inner insertion", c.Diff(created, grown).Diff, h.Diff{"rules[1].ruleLabels[0]": "add"})
}

func hugeImport(t *testing.T, c *h.Client) {
	inputs := acl("allow")
	inputs["name"], inputs["description"], inputs["tags"] = "imported", "kept", h.Props{"team": "edge"}
	imported := c.Read(h.Object{Token: webACL, ID: c.Create(webACL, inputs).ID + "/imported/REGIONAL"})
	h.Equal(t, "code", h.JSON(imported.Inputs), h.JSON(h.Props{
		"name": "imported", "description": "kept", "tags": inputs["tags"], "scope": "REGIONAL",
		"defaultAction": inputs["defaultAction"], "visibilityConfig": visibility("acl"),
	}))
	h.Equal(t, "diff", c.Diff(imported, imported.Inputs).Diff, nil)
}

const trust = `{"Version":"2012-10-17",` +
	`"Statement":[{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"Service":"ec2.amazonaws.com"}}]}`

func identity(t *testing.T, c *h.Client) {
	inputs := h.Props{"name": "auditor", "assumeRolePolicy": trust}
	created := c.Create(role, inputs)
	const saved = `{"account_id":"123456789012","name":"auditor"}`
	h.Contains(t, created.Outputs["__tfadapt"].(string), saved)
	settled(t, c, created, inputs)

	for _, id := range []string{saved, `{"name": "auditor"}`, `{"accountId": "123456789012", "name": "auditor"}`} {
		imported := c.Read(h.Object{Token: role, ID: id})
		h.Equal(t, "ID of the import of "+id, imported.ID, "auditor")
		h.Contains(t, imported.Outputs["__tfadapt"].(string), saved)
		h.Equal(t, "diff after the import of "+id, c.Diff(imported, imported.Inputs).Diff, nil)
	}
	_, err := c.TryRead(h.Object{Token: role, ID: `{"account_id": "123456789012"}`})
	h.Fails(t, err, "not an identity", "required")
	_, err = c.TryRead(h.Object{Token: role, ID: `{"account_id": "999999999999", "name": "auditor"}`})
	h.Fails(t, err, "999999999999")

	// The provider can only object to a saved identity that it was sent. (It lets that of a role change.)
	group := c.Create(logGroup, h.Props{"name": "audit"})
	group.Outputs["__tfadapt"] = strings.Replace(group.Outputs["__tfadapt"].(string), `"audit"`, `"impostor"`, 1)
	_, err = c.TryRead(group)
	h.Fails(t, err, "Unexpected Identity Change", "impostor")
}

func listing(t *testing.T, c *h.Client) {
	var want []string
	for _, team := range []string{"listed", "other", "listed", "listed"} {
		if created := c.Create(vpc, h.Props{"cidrBlock": "10.2.0.0/16", "tags": h.Props{"team": team}}); team == "listed" {
			want = append(want, created.ID)
		}
	}
	query := h.Struct(h.Props{"filters": h.List{h.Props{"name": "tag:team", "values": h.List{"listed"}}}})
	ids, next := page(t, c, &pulumirpc.ListRequest{Token: vpc, Query: query, PageSize: 2})
	h.Equal(t, "size of the first page", len(ids), 2)
	rest, next := page(t, c, &pulumirpc.ListRequest{Token: vpc, Query: query, PageSize: 2, ContinuationToken: next})
	h.Equal(t, "continuation of the last page", next, "")

	var got []string
	for _, id := range append(ids, rest...) {
		got = append(got, c.Read(h.Object{Token: vpc, ID: id}).ID)
	}
	h.Equal(t, "imported", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))

	ids, _ = page(t, c, &pulumirpc.ListRequest{Token: vpc, Query: query, Limit: 1})
	h.Equal(t, "results within a limit", len(ids), 1)
}

func page(t *testing.T, c *h.Client, request *pulumirpc.ListRequest) (ids []string, continuation string) {
	t.Helper()
	stream, err := c.RPC.List(t.Context(), request)
	for err == nil {
		var event *pulumirpc.ListResponse
		if event, err = stream.Recv(); event.GetResult() != nil {
			ids = append(ids, event.GetResult().GetId())
		} else if event.GetContinuation() != nil {
			continuation = event.GetContinuation().GetContinuationToken()
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return ids, continuation
}
