package server

import (
	"context"
	"errors"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/state"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// An error travels in gRPC's headers, in base64. Past 16 MiB of those the engine's connection breaks, and takes the
// replies of all other calls with it.
const (
	maxMessage      = 64 << 10
	maxPartialState = 8 << 20
)

// statusError is an error that this package has made ready for the engine. Any other may wrap a gRPC status too, as
// that of a hook can, and yet has not been masked.
type statusError struct{ status *status.Status }

func (e statusError) Error() string { return e.status.Message() }

// toStatus returns an error as the engine gets it.
func (s *Server) toStatus(err error) error {
	var ready statusError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &ready):
		return ready.status.Err()
	}
	return status.Error(codes.Unknown, s.message(err.Error()))
}

// failures splits an error into problems that the engine shows by property, and anything else.
func (s *Server) failures(err error) ([]*pulumirpc.CheckFailure, error) {
	var problems diag.Problems
	if !errors.As(err, &problems) {
		return nil, err
	}
	list := make([]*pulumirpc.CheckFailure, len(problems))
	for i, p := range problems {
		list[i] = &pulumirpc.CheckFailure{Property: p.Path, Reason: s.message(p.Message())}
	}
	return list, nil
}

// message returns an error's text as the engine may get it: masked, valid UTF-8, and without the middle of a huge one.
func (s *Server) message(text string) string {
	text = s.session.Mask(text)
	if cut := len(text) - maxMessage; cut > 0 {
		text = fmt.Sprintf("%s[... %d bytes left out ...]%s", text[:maxMessage/2], cut, text[len(text)-maxMessage/2:])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// partial is the error that has the engine save what a failed apply left, and read it before the next update.
func (s *Server) partial(failed error, id string, outputs *structpb.Struct) error {
	if proto.Size(outputs) > maxPartialState {
		return fmt.Errorf("%w\nThe object's state is too large to save with an error; run `pulumi refresh` before the next update", failed)
	}
	reason := s.message(failed.Error())
	detailed, err := status.New(codes.Unknown, reason).WithDetails(&pulumirpc.ErrorResourceInitFailed{
		Id: id, Properties: outputs, Reasons: []string{reason}, RefreshBeforeUpdate: true,
	})
	if err != nil {
		return errors.Join(failed, err)
	}
	return statusError{detailed}
}

// shrunk returns the outputs of a half-made object with its largest values left out, until they fit in an error.
// There is no earlier state to fall back on, and what is left is enough to read the object.
func shrunk(
	ctx context.Context, outputs *structpb.Struct, r *adapter.Resource, object link.Instance, inputs value.Value, status state.Status,
) *structpb.Struct {
	if proto.Size(outputs) <= maxPartialState {
		return outputs
	}
	diag.Warn(ctx, "the object's state is too large to save with an error, so its largest values are left out until it is read again")
	for proto.Size(outputs) > maxPartialState {
		largest, size := largestChild(object.Value)
		switch {
		case len(object.Private) > size:
			object.Private = nil
		case size > 0:
			object.Value = object.Value.With(largest, value.Value{})
		default:
			return outputs
		}
		outputs = saved(ctx, r, object, inputs, status)
	}
	return outputs
}

func largestChild(v value.Value) (largest, size int) {
	for i, child := range v.Elems {
		if childSize := len(child.AppendKey(nil)); !child.IsNull() && childSize > size {
			largest = i
			size = childSize
		}
	}
	return largest, size
}
