package main

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

// settled returns a planned object with its unknowns filled in.
func settled(r *script.Resource, planned cty.Value) cty.Value {
	d := r.Dice(planned.GoString())
	return withoutWriteOnly(r, script.Rewrite(planned, r.Type, func(f *script.Field, v cty.Value) cty.Value {
		if v.IsKnown() {
			return v
		}
		return d.Served(f)
	}))
}

// drifted returns an object with a few of its fields changed.
func drifted(r *script.Resource, d *script.Dice, object cty.Value) cty.Value {
	return withoutWriteOnly(r, script.Rewrite(object, r.Type, func(f *script.Field, v cty.Value) cty.Value {
		if d.Chance(10) {
			return d.Served(f)
		}
		return v
	}))
}

// found returns what a read finds: the object, one that has drifted, or none.
func found(r *script.Resource, object cty.Value) cty.Value {
	switch d := r.Dice(object.GoString()); {
	case d.Chance(3):
		return cty.NullVal(object.Type())
	case d.Chance(70):
		return drifted(r, d, object)
	}
	return object
}

func withoutWriteOnly(r *script.Resource, object cty.Value) cty.Value {
	return script.Rewrite(object, r.Type, func(f *script.Field, v cty.Value) cty.Value {
		if f.WriteOnly {
			return cty.NullVal(f.Implied())
		}
		return v
	})
}

func protocolType(t cty.Type) tftypes.Type {
	return must(tftypes.ParseJSONType(must(ctyjson.MarshalType(t)))) //nolint:staticcheck // It has no successor.
}
