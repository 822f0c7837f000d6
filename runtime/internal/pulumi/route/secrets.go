package route

import (
	"errors"
	"maps"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
)

// The engine is told that the plugin accepts secrets, so it no longer looks after those of a fallback that does not.
// This file does that in its place: secrets are unwrapped on the way in, and outputs of the same name marked on the way out.

var errComponentSecrets = errors.New("the fallback provider must accept secrets to construct components")

// reveal returns the request as the fallback can take it.
func reveal[M proto.Message](s *Server, request M) M {
	if s.can().secrets {
		return request
	}
	request = proto.CloneOf(request)
	request.ProtoReflect().Range(func(_ protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		if m, ok := v.Interface().(protoreflect.Message); ok {
			if properties, ok := m.Interface().(*structpb.Struct); ok {
				unwrap(structpb.NewStructValue(properties))
			}
		}
		return true
	})
	return request
}

func unwrap(v *structpb.Value) *structpb.Value {
	v, _ = props.Unwrap(v)
	for key, item := range v.GetStructValue().GetFields() {
		v.GetStructValue().Fields[key] = unwrap(item)
	}
	for i, item := range v.GetListValue().GetValues() {
		v.GetListValue().Values[i] = unwrap(item)
	}
	return v
}

func hasSecret(v *structpb.Value) bool {
	_, secret := props.Unwrap(v)
	return secret || slices.ContainsFunc(v.GetListValue().GetValues(), hasSecret) ||
		slices.ContainsFunc(slices.Collect(maps.Values(v.GetStructValue().GetFields())), hasSecret)
}

func (s *Server) conceal(outputs, inputs *structpb.Struct) {
	if !s.can().secrets {
		markLike(outputs, inputs)
	}
}

// markLike goes down through objects. Anything else that holds a secret makes its whole namesake secret.
func markLike(outputs, inputs *structpb.Struct) {
	for key, out := range outputs.GetFields() {
		in := inputs.GetFields()[key]
		_, wholly := props.Unwrap(in)
		_, already := props.Unwrap(out)
		if !wholly && !already && in.GetStructValue() != nil && out.GetStructValue() != nil {
			markLike(out.GetStructValue(), in.GetStructValue())
		} else if hasSecret(in) {
			outputs.Fields[key] = props.Secret(out)
		}
	}
}

// concealResults makes each result of a function secret if any argument is.
func (s *Server) concealResults(results, args *structpb.Struct) {
	if !s.can().secrets && hasSecret(structpb.NewStructValue(args)) {
		for key, result := range results.GetFields() {
			results.Fields[key] = props.Secret(result)
		}
	}
}

// concealPartial marks the state that comes with a failure, which the engine saves too.
func (s *Server) concealPartial(err error, likeOutputs, likeInputs *structpb.Struct) error {
	if err == nil || s.can().secrets {
		return err
	}
	failure := status.Convert(err).Proto()
	for _, detail := range failure.Details {
		if partial := new(rpc.ErrorResourceInitFailed); detail.UnmarshalTo(partial) == nil {
			markLike(partial.Properties, likeOutputs)
			markLike(partial.Inputs, likeInputs)
			if err := detail.MarshalFrom(partial); err != nil {
				return err
			}
		}
	}
	return status.ErrorProto(failure)
}
