package plugintest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
)

type export struct {
	Deployment *struct {
		Resources []struct {
			URN, Type, ID    string
			Custom, External bool
			Inputs, Outputs  *structpb.Struct
			IgnoreChanges    []string
		}
	}
}

// Replay loads each of the package's resources from the output of `pulumi stack export --show-secrets`, upgrades it
// and plans it against its own saved inputs, as a preview of an unchanged program would. The error names each
// resource that does not load or would change. Nothing is applied.
func (p *Plugin) Replay(ctx context.Context, stack []byte) error {
	var saved export
	if err := json.Unmarshal(stack, &saved); err != nil || saved.Deployment == nil {
		return errors.New("this is not what `pulumi stack export --show-secrets` prints")
	}
	var errs []error
	replayed := false
	for _, r := range saved.Deployment.Resources {
		if !r.Custom || r.External || !strings.HasPrefix(r.Type, p.pkg+":") {
			continue
		}
		replayed = true
		var reply *pulumirpc.DiffResponse
		err := errors.Join(openSecrets(structpb.NewStructValue(r.Inputs)), openSecrets(structpb.NewStructValue(r.Outputs)))
		if err == nil {
			reply, err = p.server.Diff(ctx, &pulumirpc.DiffRequest{
				Urn: r.URN, Type: r.Type, Id: r.ID, Olds: r.Outputs, News: r.Inputs, IgnoreChanges: r.IgnoreChanges,
			})
		}
		switch {
		case err != nil:
			errs = append(errs, fmt.Errorf("%s: %w", r.URN, err))
		case len(reply.GetReplaces()) > 0:
			errs = append(errs, fmt.Errorf("%s would be replaced because of %s", r.URN, strings.Join(reply.GetReplaces(), ", ")))
		case len(reply.GetDiffs()) > 0:
			errs = append(errs, fmt.Errorf("%s would be updated in %s", r.URN, strings.Join(reply.GetDiffs(), ", ")))
		case reply.GetChanges() != pulumirpc.DiffResponse_DIFF_NONE:
			errs = append(errs, fmt.Errorf("%s would have its outputs rewritten", r.URN))
		}
	}
	if !replayed {
		return fmt.Errorf("the stack has no resources of the package %s", p.pkg)
	}
	return errors.Join(errs...)
}

// openSecrets rewrites, in place, the secrets of an export into those of the wire.
func openSecrets(v *structpb.Value) error {
	fields := v.GetStructValue().GetFields()
	if _, secret := props.Unwrap(v); secret && fields["value"] == nil {
		inner := new(structpb.Value)
		if protojson.Unmarshal([]byte(fields["plaintext"].GetStringValue()), inner) != nil {
			return errors.New("its secrets are encrypted; export the stack with --show-secrets")
		}
		delete(fields, "plaintext")
		fields["value"] = inner
	}
	for _, child := range v.GetListValue().GetValues() {
		if err := openSecrets(child); err != nil {
			return err
		}
	}
	for _, child := range fields {
		if err := openSecrets(child); err != nil {
			return err
		}
	}
	return nil
}
