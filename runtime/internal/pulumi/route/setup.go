package route

import (
	"cmp"
	"context"
	"maps"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// abilities are what the fallback said that it can take.
type abilities struct{ secrets, preview, autonaming bool }

func (s *Server) can() abilities { return *cmp.Or(s.accepted.Load(), &abilities{}) }

// both makes a call on own and on the fallback at once. The fallback's reply is nil if it lacks the call.
func both[In proto.Message, Out any](
	ctx context.Context, s *Server, own func(context.Context, In) (*Out, error), ownIn In, m method[In, *Out], in In,
) (ours, theirs *Out, err error) {
	in = proto.CloneOf(in) // own is free to change its request.
	done := make(chan error)
	go func() {
		reply, err := ask(ctx, s, m, in)
		if err == nil {
			theirs = reply
		} else if status.Code(err) == codes.Unimplemented {
			err = nil
		}
		done <- err
	}()
	ours, err = own(ctx, ownIn)
	err = cmp.Or(err, <-done)
	return ours, theirs, err
}

// Handshake claims what both accept, except where this server makes up for the fallback.
func (s *Server) Handshake(ctx context.Context, r *rpc.ProviderHandshakeRequest) (*rpc.ProviderHandshakeResponse, error) {
	s.engine.Store(&r.EngineAddress)
	ours, theirs, err := both(ctx, s, s.own.Handshake, r, rpc.ResourceProviderClient.Handshake, r)
	if err != nil {
		return nil, err
	}
	if theirs != nil {
		s.accepted.Store(&abilities{secrets: theirs.AcceptSecrets, preview: true, autonaming: theirs.SupportsAutonamingConfiguration})
	}
	return &rpc.ProviderHandshakeResponse{
		AcceptSecrets:                   ours.AcceptSecrets,
		SupportsAutonamingConfiguration: ours.SupportsAutonamingConfiguration,
		AcceptResources:                 ours.AcceptResources && theirs.GetAcceptResources(),
		AcceptsByteString:               ours.AcceptsByteString && theirs.GetAcceptsByteString(),
		AcceptOutputs:                   theirs.GetAcceptOutputs(), // It bears only on Construct.
	}, nil
}

// Attach goes to both.
func (s *Server) Attach(ctx context.Context, r *rpc.PluginAttach) (*emptypb.Empty, error) {
	s.engine.Store(&r.Address)
	ours, _, err := both(ctx, s, s.own.Attach, r, rpc.ResourceProviderClient.Attach, r)
	return ours, err
}

// Cancel goes to both.
func (s *Server) Cancel(ctx context.Context, r *emptypb.Empty) (*emptypb.Empty, error) {
	if !s.opened.Load() {
		return s.own.Cancel(ctx, r)
	}
	ours, _, err := both(ctx, s, s.own.Cancel, r, rpc.ResourceProviderClient.Cancel, r)
	return ours, err
}

// ownSettings returns provider settings without those that only the fallback can know.
func (s *Server) ownSettings(all *structpb.Struct) *structpb.Struct {
	if all == nil {
		return nil
	}
	fields := maps.Clone(all.Fields)
	maps.DeleteFunc(fields, func(key string, _ *structpb.Value) bool { return !s.isOwnSetting(key) })
	return &structpb.Struct{Fields: fields}
}

func (s *Server) isOwnSetting(key string) bool {
	return key == "version" || key == "pluginDownloadURL" ||
		slices.ContainsFunc(s.pkg.Config.Fields, func(f adapter.Field) bool { return f.Pulumi == key })
}

// CheckConfig has both check the settings. What the fallback adds to them stays, since a stack that it made has that too.
// If it checks nothing, it has no settings of its own, and an unknown one is an error as usual.
func (s *Server) CheckConfig(ctx context.Context, r *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	theirs, err := s.checkFallbackConfig(ctx, r)
	if status.Code(err) == codes.Unimplemented {
		return s.own.CheckConfig(ctx, r)
	} else if err != nil {
		return nil, err
	}
	r.Olds = s.ownSettings(r.Olds)
	r.News = s.ownSettings(r.News)
	ours, err := s.own.CheckConfig(ctx, r)
	if err != nil {
		return nil, err
	}
	inputs := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	maps.Copy(inputs.Fields, theirs.GetInputs().GetFields())
	maps.Copy(inputs.Fields, ours.GetInputs().GetFields())
	markLike(inputs, theirs.GetInputs())
	for _, failure := range theirs.Failures {
		if !slices.ContainsFunc(ours.Failures, func(f *rpc.CheckFailure) bool { return f.Property != "" && f.Property == failure.Property }) {
			ours.Failures = append(ours.Failures, failure)
		}
	}
	return &rpc.CheckResponse{Inputs: inputs, Failures: ours.Failures}, nil
}

// checkFallbackConfig tries the call's newer form and then its older, as the engine does.
func (s *Server) checkFallbackConfig(ctx context.Context, r *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	newer, err := ask(ctx, s, rpc.ResourceProviderClient.CheckConfig2,
		&rpc.CheckConfigRequest{Urn: r.Urn, Name: r.Name, Type: r.Type, OldInputs: r.Olds, NewInputs: r.News})
	if status.Code(err) == codes.Unimplemented {
		return ask(ctx, s, rpc.ResourceProviderClient.CheckConfig, r)
	}
	out := &rpc.CheckResponse{Inputs: newer.GetInputs()}
	for _, f := range newer.GetFailures() {
		out.Failures = append(out.Failures, &rpc.CheckFailure{Property: f.Property, Reason: f.Reason})
	}
	return out, err
}

// DiffConfig reports what either finds, and replaces if either would.
func (s *Server) DiffConfig(ctx context.Context, r *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	own := proto.CloneOf(r)
	own.Olds = s.ownSettings(own.Olds)
	own.OldInputs = s.ownSettings(own.OldInputs)
	own.News = s.ownSettings(own.News)
	ours, theirs, err := both(ctx, s, s.own.DiffConfig, own, rpc.ResourceProviderClient.DiffConfig, r)
	if err != nil || theirs.GetChanges() == rpc.DiffResponse_DIFF_NONE {
		return ours, err
	}
	theirs = cmp.Or(theirs, &rpc.DiffResponse{})
	if theirs.Changes == rpc.DiffResponse_DIFF_UNKNOWN {
		olds, news := cmp.Or(r.OldInputs, r.Olds).GetFields(), r.GetNews().GetFields()
		for _, key := range slices.Concat(slices.Collect(maps.Keys(olds)), slices.Collect(maps.Keys(news))) {
			if !s.isOwnSetting(key) && !proto.Equal(olds[key], news[key]) {
				theirs.Diffs = append(theirs.Diffs, key)
			}
		}
		if len(theirs.Diffs)+len(theirs.Replaces) == 0 {
			return ours, nil
		}
	}
	// A detailed diff stands only if it tells the whole story. Of one path's two entries, a replacement wins.
	detailed := theirs.HasDetailedDiff && (ours.HasDetailedDiff || ours.Changes != rpc.DiffResponse_DIFF_SOME)
	merged := &rpc.DiffResponse{
		Changes: rpc.DiffResponse_DIFF_SOME, HasDetailedDiff: detailed, DetailedDiff: map[string]*rpc.PropertyDiff{},
		Diffs: union(ours.Diffs, theirs.Diffs), Replaces: union(ours.Replaces, theirs.Replaces),
		DeleteBeforeReplace: ours.DeleteBeforeReplace || theirs.DeleteBeforeReplace,
	}
	for _, side := range []*rpc.DiffResponse{ours, theirs} {
		for path, change := range side.DetailedDiff {
			if replaces := change.GetKind()%2 == 1; replaces && !detailed {
				merged.Replaces = union(merged.Replaces, []string{path})
			} else if detailed && (replaces || merged.DetailedDiff[path] == nil) {
				merged.DetailedDiff[path] = change
			}
		}
	}
	return merged, nil
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Configure goes to both. A fallback with no Handshake says here what it can take.
func (s *Server) Configure(ctx context.Context, r *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	own := proto.CloneOf(r)
	own.Args = s.ownSettings(own.Args)
	ours, theirs, err := both(ctx, s, s.own.Configure, own, rpc.ResourceProviderClient.Configure, r)
	if err != nil {
		return nil, err
	}
	s.accepted.CompareAndSwap(nil, &abilities{
		secrets: theirs.GetAcceptSecrets(), preview: theirs.GetSupportsPreview(), autonaming: theirs.GetSupportsAutonamingConfiguration(),
	})
	ours.AcceptResources = ours.AcceptResources && theirs.GetAcceptResources()
	ours.AcceptOutputs = theirs.GetAcceptOutputs()
	return ours, nil
}
