package client

import (
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"google.golang.org/protobuf/encoding/protowire"
)

// The messages that several calls share. Their field numbers are the same in protocols 5 and 6.

// named starts a request, all of which open with a name, with room for the values to come.
func named(name string, values ...*tfprotov6.DynamicValue) request {
	size := len(name) + 128
	for _, v := range values {
		if v != nil {
			size += len(v.MsgPack)
		}
	}
	return slices.Grow(request(nil), size).text(1, name)
}

func (r request) value(n protowire.Number, v *tfprotov6.DynamicValue) request {
	switch {
	case v == nil:
		return r
	case len(v.MsgPack) == 0:
		return r.nested(n, request(nil).bytes(2, v.JSON))
	}
	return r.header(n, protowire.SizeTag(1)+protowire.SizeBytes(len(v.MsgPack))).nested(1, v.MsgPack)
}

func (r request) identity(n protowire.Number, id *tfprotov6.ResourceIdentityData) request {
	if id == nil {
		return r
	}
	return r.nested(n, request(nil).value(1, id.IdentityData))
}

func (r request) rawState(n protowire.Number, s *tfprotov6.RawState) request {
	if s == nil {
		return r
	}
	state := request(nil).bytes(1, s.JSON)
	for k, v := range s.Flatmap {
		state = state.nested(2, request(nil).text(1, k).text(2, v))
	}
	return r.nested(n, state)
}

// deferral appends the client capabilities of any call that may be deferred.
func deferral[C ~struct{ DeferralAllowed bool }](r request, n protowire.Number, c *C) request {
	if c == nil {
		return r
	}
	return r.nested(n, request(nil).flag(1, struct{ DeferralAllowed bool }(*c).DeferralAllowed))
}

func value(dst **tfprotov6.DynamicValue) reader {
	return one(dst, func(v *tfprotov6.DynamicValue) layout { return layout{1: raw(&v.MsgPack), 2: raw(&v.JSON)} })
}

func identity(dst **tfprotov6.ResourceIdentityData) reader {
	return one(dst, func(id *tfprotov6.ResourceIdentityData) layout { return layout{1: value(&id.IdentityData)} })
}

func deferred(dst **tfprotov6.Deferred) reader {
	return one(dst, func(d *tfprotov6.Deferred) layout { return layout{1: integer(&d.Reason)} })
}

func diagnostics(dst *[]*tfprotov6.Diagnostic) reader {
	return many(dst, func(d *tfprotov6.Diagnostic) layout {
		return layout{1: integer(&d.Severity), 2: text(&d.Summary), 3: text(&d.Detail),
			4: attributePath(func(p *tftypes.AttributePath) { d.Attribute = p })}
	})
}

func attributePath(store func(*tftypes.AttributePath)) reader {
	return func(b []byte, _ uint64) error {
		var steps []tftypes.AttributePathStep
		err := layout{1: layout{
			1: func(b []byte, _ uint64) error { steps = append(steps, tftypes.AttributeName(b)); return nil },
			2: func(b []byte, _ uint64) error { steps = append(steps, tftypes.ElementKeyString(b)); return nil },
			3: func(_ []byte, n uint64) error { steps = append(steps, tftypes.ElementKeyInt(n)); return nil },
		}.read}.read(b, 0)
		store(tftypes.NewAttributePathWithSteps(steps))
		return err
	}
}

func timestamp(dst *time.Time) reader {
	return func(b []byte, _ uint64) error {
		var seconds, nanos int64
		err := layout{1: integer(&seconds), 2: integer(&nanos)}.read(b, 0)
		*dst = time.Unix(seconds, nanos).UTC()
		return err
	}
}

func failure(err error) []*tfprotov6.Diagnostic {
	return []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: err.Error()}}
}

func failedListing(err error) tfprotov6.ListResourceResult {
	return tfprotov6.ListResourceResult{Diagnostics: failure(err)}
}

func failedAction(err error) tfprotov6.InvokeActionEvent {
	return tfprotov6.InvokeActionEvent{Type: tfprotov6.CompletedInvokeActionEventType{Diagnostics: failure(err)}}
}
