package differential

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/tinylib/msgp/msgp"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/tests/differential/script"
	"github.com/tfadapt/tfadapt/tests/internal/harness"
)

// intended returns OpenTofu's requests as tfadapt should make them. No rule takes a value from tfadapt's requests.
func (c *comparison) intended() []script.Request {
	want := slices.Clone(c.tofu.requests)
	for _, apply := range []func([]script.Request) []script.Request{
		c.withoutProgram, c.withUnsavedUpgrade, c.withOldInputs, c.withAllIgnored, c.withSeparateReplacement, c.withIdentities,
		c.withReadAfterFailedDelete,
	} {
		want = apply(want)
	}
	return want
}

// amend sets a part of a request, and counts the rule if that changes it.
func (c *comparison) amend(r rule, part *[]byte, to []byte) {
	if !bytes.Equal(*part, to) {
		*part = to
		c.excuse(r)
	}
}

// amendValue is amend for an object.
func (c *comparison) amendValue(r rule, part *[]byte, change func(cty.Value) cty.Value) {
	before := c.unpack(*part)
	if after := change(before); !after.RawEquals(before) {
		c.amend(r, part, c.pack(after))
	}
}

func (c *comparison) withoutProgram(want []script.Request) []script.Request {
	if c.operation == script.Up || c.operation == script.Preview || !slices.ContainsFunc(want, isValidate) {
		return want
	}
	c.excuse(noProgram)
	return slices.DeleteFunc(want, isValidate)
}

func (c *comparison) withUnsavedUpgrade(want []script.Request) []script.Request {
	for i, request := range want {
		if request.Call != "Upgrade" {
			continue
		}
		if c.written == nil {
			c.written = request.Saved
		}
		shown := calls(c.t, c.Resource, []script.Request{{Saved: c.written}, {Saved: request.Saved}})
		if shown[0] != shown[1] {
			c.amend(upgradeNotSaved, &want[i].Saved, c.written)
		}
	}
	return want
}

// paths returns ignored paths with each input in the place of "all".
func (c *comparison) paths(ignored []script.Path) (paths []path) {
	for _, p := range ignored {
		if p != script.All {
			parsed, ok := parsePath(p.Terraform)
			if !ok {
				c.t.Fatalf("%s is not a path", p.Terraform)
			}
			paths = append(paths, parsed)
			continue
		}
		for _, f := range c.Fields {
			paths = append(paths, path{f.Name})
		}
	}
	return paths
}

// given returns the inputs that the engine gave the plugin, as a configuration.
func (c *comparison) given() cty.Value {
	root := &script.Field{Type: c.Type}
	return script.Typed(literal(property.New(c.pulumi.given), root), root)
}

// reset returns a configuration with the old inputs at the paths where the engine put them.
func (c *comparison) reset(config cty.Value) cty.Value {
	for _, p := range c.paths(c.pulumi.reset) {
		config = copyAt(config, c.given(), p)
	}
	return config
}

func (c *comparison) withOldInputs(want []script.Request) []script.Request {
	if len(c.pulumi.reset) == 0 {
		return want
	}
	original, _ := find(want, isValidate)
	for i, request := range want {
		if isValidate(request) || isApply(request) && isUpdate(request) {
			c.amendValue(oldInput, &want[i].Config, c.reset)
		}
	}
	if slices.ContainsFunc(want, isCreate) {
		want = append(want, original) // The engine checks the new object of a replacement with nothing ignored.
	}
	return want
}

func (c *comparison) withAllIgnored(want []script.Request) []script.Request {
	if !slices.Contains(c.Ignore, script.All) {
		return want
	}
	for i, request := range want {
		if !isPlan(request) || !isUpdate(request) {
			continue
		}
		if c.SDK == script.SDKv2 {
			c.amendValue(allWithoutID, &want[i].Config, withoutID)
		}
		c.amendValue(allUntypedNull, &want[i].Config, c.withUntypedOutputs)
	}
	return want
}

func withoutID(config cty.Value) cty.Value { return put(config, path{"id"}, cty.NullVal(cty.String)) }

// withUntypedOutputs takes the type from each null in a dynamic attribute that only the provider sets.
func (c *comparison) withUntypedOutputs(config cty.Value) cty.Value {
	return script.Rewrite(config, c.Type, func(f *script.Field, v cty.Value) cty.Value {
		if !f.Input() && v.IsNull() {
			return cty.NullVal(f.Implied())
		}
		return v
	})
}

// withSeparateReplacement makes a replacement a delete and a create that know nothing of each other.
func (c *comparison) withSeparateReplacement(want []script.Request) []script.Request {
	first, _ := find(want, isPlan)
	creation := slices.IndexFunc(want, isCreate)
	if !isUpdate(first) || creation < 0 {
		return want
	}
	c.amend(createNoPrivate, &want[creation].Private, nil)
	deletion := slices.IndexFunc(want, isDelete)
	if deletion < 0 {
		return want
	}
	c.excuse(deletePlanned)
	want[deletion].Private = c.plannedForDelete(first.Private)
	null := msgp.AppendNil(nil)
	return slices.Insert(want, deletion, script.Request{Call: "Plan", Config: null, Prior: first.Prior, Next: null, Private: first.Private})
}

// plannedForDelete returns what the provider makes of private bytes when it plans a delete.
func (c *comparison) plannedForDelete(private []byte) []byte {
	switch c.SDK {
	case script.Raw:
		return script.RawStamp(private, "plan")
	case script.Framework:
		var keys map[string][]byte
		harness.Must(c.t, json.Unmarshal(private, &keys))
		keys[script.StampKey] = script.FrameworkStamp(keys[script.StampKey], "plan")
		return []byte(harness.JSON(keys))
	default:
		return private
	}
}

// withIdentities adds what this release of OpenTofu does not send. The provider's replies to it hold identities all the
// same, and the protocol says where each goes: a plan's to its apply, and that of an apply or a read to the calls after.
func (c *comparison) withIdentities(want []script.Request) []script.Request {
	var planned []byte
	for i, request := range want {
		switch {
		case isApply(request) && !isDelete(request):
			want[i].Identity = planned
		case isRead(request) || isUpdate(request) || isDelete(request):
			want[i].Identity = c.identity
		}
		if isPlan(request) {
			planned = request.ReturnedIdentity
		}
	}
	return want
}

// withReadAfterFailedDelete expects a look at whether the object is gone all the same.
func (c *comparison) withReadAfterFailedDelete(want []script.Request) []script.Request {
	failed := slices.ContainsFunc(want, func(r script.Request) bool { return isDelete(r) && r.Failed })
	if !failed {
		return want
	}
	c.excuse(readAfterDelete)
	plan, _ := find(want, isDelete)
	return append(want, script.Request{Call: "Read", Prior: plan.Prior, Private: plan.Private, Identity: plan.Identity})
}
