package lifecycle

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/ignore"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/objchange"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Plan is the provider's answer to a change.
type Plan struct {
	link.Change
	// RequiresReplace are the paths that force a replacement. One is empty where no property can be named.
	RequiresReplace []path.Path
	// Shown is the planned state apart from ignored changes. It decides whether there is anything to do.
	Shown   value.Value
	ignored *ignore.Changes
}

// NoOp reports whether there is nothing to apply.
func (p *Plan) NoOp() bool { return !p.Replace && value.Equal(p.Prior.Value, p.Shown) }

// Plan calls PlanResourceChange for a prepared configuration. A null prior plans a create.
// The plan of a replacement is only for show: applying it would update in place.
func (s *Session) Plan(
	ctx context.Context, r *adapter.Resource, prior link.Instance, config value.Value, ignored *ignore.Changes,
) (*Plan, error) {
	return s.PlanWith(ctx, r, prior, config, ignored, nil)
}

// PlanWith is [Session.Plan] for an object whose plan may be under way.
func (s *Session) PlanWith(
	ctx context.Context, r *adapter.Resource, prior link.Instance, config value.Value, ignored *ignore.Changes, early *Early,
) (*Plan, error) {
	t := r.Encoder
	p := &Plan{Change: link.Change{Prior: prior, Config: ignored.Into(ignore.Config, config, prior.Value, t)}, ignored: ignored}
	requiresReplace, err := s.planResourceChange(ctx, r, &p.Change, early)
	if err != nil {
		requiresReplace, err = s.planWithTypedUnknowns(ctx, r, &p.Change, err)
	}
	if err != nil {
		return nil, err
	}
	if p.Planned.Value.IsNull() {
		return nil, providerBug("invalid plan", diag.Problems{{Reason: "it planned no object"}})
	}
	p.Planned.Value = s.secrets.Mark(p.Planned.Value, t, secrets.Sources{Inputs: config, Earlier: prior.Value})
	if !p.Legacy {
		if problems := objchange.AssertPlanValid(prior.Value, p.Config, p.Planned.Value, t); len(problems) > 0 {
			return nil, providerBug("invalid plan", problems)
		}
	}
	p.Config = config // Terraform applies with nothing ignored, which is how a write-only value still arrives.

	// The plan gets the ignored values too. SDKv2 may have changed them, and a computed field that someone else
	// changed would otherwise be put back.
	p.Shown = ignored.Into(ignore.Plan, p.Planned.Value, prior.Value, t)
	if p.Legacy {
		p.Planned.Value = p.Shown
	} else {
		p.Planned.Value = ignored.Into(ignore.KnownPlan, p.Planned.Value, prior.Value, t)
	}
	if prior.Value.Present() {
		p.RequiresReplace = changedPaths(requiresReplace, prior.Value, p.Shown, t)
		p.Replace = len(p.RequiresReplace) > 0
	}
	return p, nil
}

// changedPaths returns those of a provider's paths at which the plan has a change. As in OpenTofu, that includes one
// that only one side has, even if it leads to a null there.
func changedPaths(attributes []*tftypes.AttributePath, prior, planned value.Value, t *adapter.Type) []path.Path {
	var changed []path.Path
	for _, attribute := range attributes {
		before := path.Locate(attribute, prior, t)
		after := path.Locate(attribute, planned, t)
		if after.WriteOnly || before.Missing != after.Missing || !value.Equal(before.Value, after.Value) {
			changed = append(changed, after.Path)
		}
	}
	return changed
}

// UntypedUnknownError is a failed plan of a configuration with an unknown inside a dynamic value. Terraform would know
// that unknown's type and our callers do not, so the same plan may well succeed once the value is known.
type UntypedUnknownError struct{ error }

func (e UntypedUnknownError) Unwrap() error { return e.error }

// planWithTypedUnknowns tries a failed plan again with a guess at the type of each unknown that has none.
func (s *Session) planWithTypedUnknowns(
	ctx context.Context, r *adapter.Resource, c *link.Change, failed error,
) ([]*tftypes.AttributePath, error) {
	typed, guessed := tfconfig.TypeUnknowns(c.Config, c.Prior.Value, r.Encoder)
	if !guessed || ctx.Err() != nil {
		return nil, failed
	}
	c.Config = typed
	requiresReplace, err := s.planResourceChange(ctx, r, c, nil)
	if err != nil {
		return nil, UntypedUnknownError{err}
	}
	return requiresReplace, nil
}

func (s *Session) planRequest(r *adapter.Resource, prior link.Instance, config value.Value) *tfprotov6.PlanResourceChangeRequest {
	t := r.Encoder
	request := &tfprotov6.PlanResourceChangeRequest{
		TypeName: r.Name, PriorState: s.encode(prior.Value, t), Config: s.encode(config, t),
		PriorPrivate: prior.Private, PriorIdentity: s.encodeIdentity(r, prior.Identity), ProviderMeta: s.providerMeta(),
		ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{},
	}
	request.ProposedNewState = request.Config
	if prior.Value.Present() || !config.Known() {
		request.ProposedNewState = s.encode(objchange.ProposedNew(prior.Value, config, t), t)
	}
	return request
}

func (s *Session) planResourceChange(
	ctx context.Context, r *adapter.Resource, c *link.Change, early *Early,
) (_ []*tftypes.AttributePath, err error) {
	t := r.Encoder
	request := s.planRequest(r, c.Prior, c.Config)
	reply := s.guesses.replyTo(ctx, early, request)
	if reply == nil {
		reply, err = query(ctx, s, client.Client.PlanResourceChange, request)
	}
	if err != nil {
		return nil, err
	}
	planned, err := s.decode(reply.PlannedState, t)
	if failed := diag.Report(ctx, reply.Diagnostics, c.Config, t); failed != nil {
		return nil, failed
	}
	if reply.Deferred != nil {
		return nil, errDeferred
	}
	c.Planned = link.Instance{Value: planned, Private: reply.PlannedPrivate, Identity: s.decodeIdentity(ctx, r, reply.PlannedIdentity)}
	c.Legacy = reply.UnsafeToUseLegacyTypeSystem //nolint:staticcheck // Deprecated for providers to set, not for hosts.
	return reply.RequiresReplace, err
}

// PlanDestroy plans the end of an object. Only a provider that asks for that is called.
func (s *Session) PlanDestroy(ctx context.Context, r *adapter.Resource, prior link.Instance) (*Plan, error) {
	p := &Plan{Change: link.Change{Prior: prior, Planned: link.Instance{Private: prior.Private, Identity: prior.Identity}}}
	if !s.can(ctx, adapter.PlansDestroy) {
		return p, nil
	}
	if _, err := s.planResourceChange(ctx, r, &p.Change, nil); err != nil {
		return nil, err
	}
	if !p.Planned.Value.IsNull() {
		return nil, providerBug("invalid plan", diag.Problems{{Reason: "it planned to keep an object that is to be destroyed"}})
	}
	return p, nil
}

// providerBug words a broken promise of the provider's as Terraform does, so that a search finds the same reports.
func providerBug(what string, problems diag.Problems) error {
	//nolint:staticcheck // See above.
	return fmt.Errorf("Provider produced %s: %s\nThis is a bug in the Terraform provider; please report it there",
		what, problems.Error())
}
