package server

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/state"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// liveObject is an object that the program has. The engine deletes replaced objects at the end of a run, or of a
// later one, and does not say what took their place.
type liveObject struct {
	resource     *adapter.Resource
	id, creation string
	// inputs and outputs are marshalled, which takes a tenth of the memory.
	inputs, outputs []byte
}

type objectKey struct {
	resource *adapter.Resource
	id       string
}

// newLiveObject returns nil for an object that has no creation mark, and so has replaced nothing that is known of.
func newLiveObject(r *adapter.Resource, id, creation string, inputs, outputs *structpb.Struct) *liveObject {
	if creation == "" {
		return nil
	}
	live := &liveObject{resource: r, id: id, creation: creation}
	live.inputs, _ = proto.Marshal(inputs) // What can cross the wire marshals.
	live.outputs, _ = proto.Marshal(outputs)
	return live
}

func (s *Server) loadLive(ctx context.Context, live *liveObject) (*change, error) {
	var inputs, outputs structpb.Struct
	if err := errors.Join(proto.Unmarshal(live.inputs, &inputs), proto.Unmarshal(live.outputs, &outputs)); err != nil {
		return nil, err
	}
	c := &change{resource: live.resource, inputs: props.DecodeLeniently(&inputs, live.resource.Encoder, 0)}
	var err error
	c.prior, err = s.load(ctx, live.resource, live.id, &outputs)
	return c, err
}

func (d *deployment) noteCreate(urn string, live *liveObject) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.historyOf(urn).live = live
	if d.created == nil {
		d.created = map[objectKey]*liveObject{}
	}
	if live.id != state.NoID {
		d.created[objectKey{live.resource, live.id}] = live
	}
}

func (d *deployment) noteDelete(urn string, r *adapter.Resource, id, creation string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if h := d.historyOf(urn); h.live != nil && h.live.creation == creation {
		h.live = nil
	}
	if live := d.created[objectKey{r, id}]; live != nil && live.creation == creation {
		delete(d.created, objectKey{r, id})
	}
}

// successor returns the object that has taken the place of one that is to be deleted, or nil. That is another object
// under its URN, or one made in this run with its ID, as when a resource is renamed with no alias.
func (d *deployment) successor(urn string, r *adapter.Resource, id, creation string) *liveObject {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, live := range []*liveObject{d.historyOf(urn).live, d.created[objectKey{r, id}]} {
		if live != nil && live.resource == r && live.creation != creation {
			return live
		}
	}
	return nil
}

// haveSameID goes by the identity, or else the provider's id, or else Pulumi's.
func haveSameID(a *change, aID string, b *change, bID string) bool {
	if a.prior.Identity.Present() && b.prior.Identity.Present() {
		return value.Equal(a.prior.Identity, b.prior.Identity)
	}
	if id := providerID(a.resource, a.prior.Value); id != "" {
		return id == providerID(b.resource, b.prior.Value)
	}
	return aID == bID && aID != state.NoID
}
