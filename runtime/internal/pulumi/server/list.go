package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// List serves a list resource. Terraform's have no cursor, so what does not fit a page is kept for the next call.
func (s *Server) List(req *pulumirpc.ListRequest, stream grpc.ServerStreamingServer[pulumirpc.ListResponse]) (err error) {
	ctx, end := s.begin(stream.Context(), "", &err)
	defer end()
	r, err := s.resource(req.GetToken())
	if err != nil {
		return err
	}
	if r.List == nil {
		return statusError{status.Newf(codes.Unimplemented, "the provider cannot list %s", r.Token)}
	}
	p := &page{stream: stream, size: req.GetPageSize()}
	if token := req.GetContinuationToken(); token != "" {
		err = s.continueListing(token, p)
	} else {
		err = s.startListing(ctx, r, req, p)
	}
	if err = cmp.Or(err, p.err); err != nil || len(p.rest) == 0 {
		return err
	}
	next := &pulumirpc.ListResponse_Continuation{ContinuationToken: rand.Text()}
	s.pages.Store(next.GetContinuationToken(), p.rest)
	return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Continuation_{Continuation: next}})
}

func (s *Server) startListing(ctx context.Context, r *adapter.Resource, req *pulumirpc.ListRequest, p *page) error {
	_, query, err := s.arguments(ctx, req.GetQuery(), r.List)
	if err != nil {
		return err
	}
	if !query.Known() {
		return p.stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Computed_{Computed: &pulumirpc.ListResponse_Computed{}}})
	}
	return s.session.List(ctx, r, query, req.GetLimit(), p.add)
}

func (s *Server) continueListing(token string, p *page) error {
	kept, ok := s.pages.LoadAndDelete(token)
	if !ok {
		return errors.New("the continuation token is used up, or from another run; list again from the start")
	}
	for _, found := range kept.([]adapter.Listed) {
		if !p.add(found) {
			break
		}
	}
	return nil
}

// page sends results until it is full, and keeps the rest. A size of zero is no limit.
type page struct {
	stream     grpc.ServerStreamingServer[pulumirpc.ListResponse]
	size, sent int64
	rest       []adapter.Listed
	err        error
}

// add reports false once the engine is gone.
func (p *page) add(found adapter.Listed) bool {
	if p.size > 0 && p.sent == p.size {
		p.rest = append(p.rest, found)
		return true
	}
	p.sent++
	result := &pulumirpc.ListResponse_Result{Id: found.ID, Name: value.Normal(found.Name)}
	p.err = p.stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Result_{Result: result}})
	return p.err == nil
}
