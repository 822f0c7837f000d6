package server

import (
	"context"
	"slices"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/assets"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/diff"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/forecast"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// cascade is one replacement, the root, and those of its dependents that must go with it.
type cascade struct {
	urn      string
	resource *adapter.Resource
	// inputs are the new object's. oldOutputs is nil where the engine replaces without asking, as for --replace.
	inputs, oldOutputs *structpb.Struct

	mu sync.Mutex
	// hasRoot says that forecast has taken in the root. That waits for a trial, since most replacements have none.
	hasRoot  bool
	forecast forecast.Forecast
}

// trial answers the engine's question whether a dependent must be deleted before the object that it depends on.
// The answer is yes only on evidence that one of the tried properties changes. A dependent that is kept gets a real
// diff later, with real values. So a trial has no need to fail, and never does.
func (s *Server) trial(ctx context.Context, req *pulumirpc.DiffRequest, tried []string) *pulumirpc.DiffResponse {
	c := s.deployment.currentCascade()
	c.mu.Lock()
	defer c.mu.Unlock()
	changes, err := s.predictChanges(diag.Quiet(ctx), c, req, tried)
	if err != nil {
		changes = nil
	}
	s.deployment.noteTrial(req.GetUrn(), c, replaces(changes))
	return diffReply(changes)
}

func replaces(changes []diff.Entry) bool {
	return slices.ContainsFunc(changes, func(c diff.Entry) bool { return c.Replace })
}

func (s *Server) predictChanges(ctx context.Context, c *cascade, req *pulumirpc.DiffRequest, tried []string) ([]diff.Entry, error) {
	dependent, err := s.loadChange(ctx, req)
	if err != nil {
		return nil, err
	}
	r := dependent.resource
	dependent.inputs = props.DecodeLeniently(req.GetOldInputs(), r.Encoder, 0)

	var changing []string
	for _, name := range tried {
		at := types.Property(r.Encoder, name)
		if at < 0 {
			continue
		}
		s.addRoot(ctx, c, dependent.inputs.At(at))
		if predicted, changes := c.forecast.Predict(dependent.inputs.At(at)); changes {
			dependent.inputs = dependent.inputs.With(at, predicted)
			changing = append(changing, name)
		}
	}

	var changes []diff.Entry
	switch {
	case dependent.prior.Tainted: // It is replaced in any case.
		changes = []diff.Entry{{Op: diff.Update, Replace: true}}
	case len(changing) > 0:
		if err := s.plan(ctx, dependent); err != nil {
			return nil, err
		}
		// What else the plan finds rests on old inputs, which the program may have changed.
		changes = slices.DeleteFunc(dependent.changes(), func(c diff.Entry) bool {
			return len(c.Path) == 0 || !slices.Contains(changing, c.Path[0].Key)
		})
	}
	if replaces(changes) {
		inputs := dependent.inputs
		// Under a stack's own naming rule, the new object may well get the same name.
		if at := automaticName(r, req.GetOldInputs()); at >= 0 && s.isRandomName(r, inputs.At(at).Text, urn.Name(req.GetUrn())) {
			c.forecast.AddRandomName(inputs.At(at).Text)
			inputs = inputs.With(at, value.Value{Kind: value.Unknown})
		}
		s.addReplacement(ctx, c, r, dependent.prior.Value, inputs)
	}
	return changes, nil
}

// addRoot takes the root into the forecast, if it can be. reference is an input that may refer to it.
func (s *Server) addRoot(ctx context.Context, c *cascade, reference value.Value) {
	if c.hasRoot || c.resource == nil {
		return
	}
	inputs := props.DecodeLeniently(c.inputs, c.resource.Encoder, 0)
	var old value.Value
	if c.oldOutputs == nil {
		old = s.findRoot(ctx, c, inputs, reference)
	} else if saved, err := s.load(ctx, c.resource, "", c.oldOutputs); err == nil {
		old = saved.Value
	}
	if old.Present() {
		c.hasRoot = true
		s.addReplacement(ctx, c, c.resource, old, inputs)
	}
}

// findRoot looks for the old object of a replacement that the engine did not ask about. A dependent's input leads to
// it if that is the ID of an object which fits the new inputs. The result is null otherwise.
func (s *Server) findRoot(ctx context.Context, c *cascade, inputs, reference value.Value) value.Value {
	if reference.Kind != value.String || reference.Secret || reference.Text == "" {
		return value.Value{}
	}
	r := c.resource
	// Importers are known to panic on text that is not one of their IDs.
	found, err := s.session.Import(lifecycle.Isolated(ctx), r, reference.Text, lifecycle.Lookup{})
	if err != nil || providerID(r, found.Value) != reference.Text {
		return value.Value{}
	}
	root := &change{resource: r, prior: existing{Instance: found}, inputs: inputs}
	if at := automaticName(r, c.inputs); at >= 0 {
		root.ignored = []path.Path{{path.Key(r.Encoder.Fields[at].Pulumi)}}
	}
	if err := s.plan(ctx, root); err != nil || root.Replace {
		return value.Value{}
	}
	return found.Value
}

// addReplacement plans the new object of a replacement. If that fails, nothing is known of it.
func (s *Server) addReplacement(ctx context.Context, c *cascade, r *adapter.Resource, old, inputs value.Value) {
	config, err := lifecycle.Prepare(inputs, r.Encoder)
	if err != nil {
		return
	}
	p, err := s.session.Plan(ctx, r, link.Instance{}, config, nil)
	if err != nil {
		return
	}
	c.forecast.Add(assets.WithPathsOf(old, config, r.Encoder), p.Shown, r.Encoder)
}
