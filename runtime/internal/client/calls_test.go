package client

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"google.golang.org/grpc/metadata"
)

// Samples are filled by reflection, so a field that terraform-plugin-go adds fails here until it is carried.
func TestEveryFieldOfEveryCallCrosses(t *testing.T) {
	for name, source := range map[string]Source{
		"binary5": fake("mirror5"), "binary6": fake("mirror6"), "linked5": Linked5(mirror5), "linked6": Linked6(mirror6),
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t, source, Options{})
			if !strings.HasSuffix(name, fmt.Sprint(c.Info().Protocol)) {
				t.Fatalf("protocol %d", c.Info().Protocol)
			}
			for method := range reflect.TypeFor[Client]().Methods() {
				if method.Type.NumIn() == 0 {
					continue
				}
				for seed := range 12 {
					ctx := withSample(t.Context(), seed, c.Info().Protocol)
					out := reflect.ValueOf(c).MethodByName(method.Name).Call([]reflect.Value{reflect.ValueOf(ctx), sample(ctx, method.Type.In(1))})
					if !out[1].IsNil() {
						t.Errorf("%s, seed %d: %v", method.Name, seed, out[1])
						break
					}
					got := out[0].Interface()
					switch stream := got.(type) {
					case *tf.ListResourceServerStream:
						got = new(slices.Collect(stream.Results))
					case *tf.InvokeActionServerStream:
						got = new(slices.Collect(stream.Events))
					}
					if diff := difference(ctx, got); diff != "" {
						t.Errorf("%s, seed %d: reply (-want +got):\n%s", method.Name, seed, diff)
						break
					}
				}
			}
		})
	}
}

func TestACutOffReplyIsAnError(t *testing.T) {
	var reply tf.ReadResourceResponse
	whole := request(nil).value(1, &tf.DynamicValue{MsgPack: []byte("state")})
	for n := 1; n < len(whole); n++ {
		if (layout{1: value(&reply.NewState)}).read(whole[:n], 0) == nil {
			t.Errorf("%d of %d bytes passed", n, len(whole))
		}
	}
}

func withSample(ctx context.Context, seed, protocol int) context.Context {
	md := metadata.Pairs("sample", fmt.Sprint(seed, protocol))
	return metadata.NewIncomingContext(metadata.NewOutgoingContext(ctx, md), md)
}

// checked marks the context of a request that has been compared already.
type checked struct{}

func answer[Out, In any](ctx context.Context, in *In) (*Out, error) {
	out := sample(ctx, reflect.TypeFor[*Out]()).Interface().(*Out)
	if diff := difference(ctx, in); diff != "" && ctx.Value(checked{}) == nil {
		return out, fmt.Errorf("request (-want +got):\n%s", diff)
	}
	return out, nil
}

func difference(ctx context.Context, got any) string {
	return cmp.Diff(sample(ctx, reflect.TypeOf(got)).Interface(), got, cmpopts.EquateEmpty(),
		cmpopts.IgnoreFields(tf.MoveResourceStateRequest{}, "SourceIdentitySchemaVersion"), // The servers drop it.
		cmpopts.IgnoreFields(tf.ServerCapabilities{}, "GenerateResourceConfig"),            // tf5to6server drops it, and we never call it.
		cmp.Comparer(func(a, b tftypes.Type) bool { return fmt.Sprint(a) == fmt.Sprint(b) }))
}

type sampler struct {
	*rand.Rand
	protocol  int
	deferring bool
}

func sample(ctx context.Context, t reflect.Type) reflect.Value {
	var seed uint64
	var s sampler
	_, _ = fmt.Sscan(metadata.ValueFromIncomingContext(ctx, "sample")[0], &seed, &s.protocol)
	s.deferring = seed%2 == 1
	s.Rand = rand.New(rand.NewPCG(seed, 0))
	v := reflect.New(t).Elem()
	s.fill(v, 0)
	return v
}

func (s sampler) word() string { return fmt.Sprint("é", s.Uint32()) }

func (s sampler) special(v reflect.Value) bool {
	switch p := v.Addr().Interface().(type) {
	case *[]byte:
		*p = []byte(s.word())
	case *time.Time:
		*p = time.Unix(s.Int64N(1e10), s.Int64N(1e9))
	case *tftypes.Type:
		*p = tftypes.Object{AttributeTypes: map[string]tftypes.Type{s.word(): tftypes.Set{ElementType: tftypes.DynamicPseudoType}}}
	case **tftypes.AttributePath:
		*p = tftypes.NewAttributePath().WithAttributeName(s.word()).WithElementKeyInt(s.IntN(2)).WithElementKeyString(s.word()[:s.IntN(2)*4])
	case *tf.DynamicValue:
		*p = []tf.DynamicValue{{MsgPack: []byte(s.word())}, {JSON: []byte(s.word())}}[s.IntN(2)]
	case **tf.Deferred: // The server refuses it unless the request, which has the same seed, allows it.
		if s.deferring {
			*p = &tf.Deferred{Reason: tf.DeferredReason(s.IntN(4))}
		}
	case *tf.StringKind:
		*p = tf.StringKind(s.IntN(2))
	case *[]tf.InvokeActionEvent:
		var completed tf.CompletedInvokeActionEventType
		s.fill(reflect.ValueOf(&completed).Elem(), 0)
		*p = []tf.InvokeActionEvent{{Type: tf.ProgressInvokeActionEventType{Message: s.word()}}, {Type: completed}}
	default:
		return false
	}
	return true
}

func (s sampler) fill(v reflect.Value, depth int) {
	if s.special(v) {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(s.word())
	case reflect.Bool:
		v.SetBool(s.IntN(2) == 1)
	case reflect.Int32: // An enumeration.
		v.SetInt(1 + s.Int64N(2))
	case reflect.Int64:
		v.SetInt(s.Int64N(1<<40) - 1<<39)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		s.fill(v.Elem(), depth)
	case reflect.Slice:
		if depth < 2 {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			s.fill(v.Index(0), depth+1)
			s.fill(v.Index(1), depth+1)
		}
	case reflect.Map:
		item := reflect.New(v.Type().Elem()).Elem()
		s.fill(item, depth)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf(s.word()), item)
	case reflect.Struct:
		for field, item := range v.Fields() {
			onlyIn6 := field.Name == "NestedType" || field.Name == "StateStoreSchemas"
			if field.Name == "DeferralAllowed" {
				item.SetBool(s.deferring)
			} else if field.Name != "PreparedConfig" && (s.protocol == 6 || !onlyIn6) {
				s.fill(item, depth)
			}
		}
	default:
		panic("no sample of " + v.Type().String())
	}
}
