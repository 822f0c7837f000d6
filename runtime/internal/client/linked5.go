package client

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
)

// Linked5 runs a provider of protocol 5 in this process.
func Linked5(newServer func() tfprotov5.ProviderServer) Source {
	return link(5, func() tf.ProviderServer {
		five := newServer()
		if lister, ok := five.(lister5); ok {
			return upgradedLister{upgrade(five), lister}
		}
		return upgrade(five)
	})
}

type lister5 interface {
	tfprotov5.ProviderServer
	tfprotov5.ListResourceServer
}

type server6 interface {
	tf.ProviderServer
	tf.ListResourceServer
	tf.ActionServer
}

func upgrade(five tfprotov5.ProviderServer) server6 {
	six, _ := tf5to6server.UpgradeServer(context.Background(), func() tfprotov5.ProviderServer { return five }) // It cannot fail.
	return six.(server6)
}

// upgradedLister makes the list calls with whole requests. tf5to6server drops their limit and their wish for the object,
// so it is left to convert only the replies.
type upgradedLister struct {
	server6
	five lister5
}

func (u upgradedLister) ValidateListResourceConfig(
	ctx context.Context, r *tf.ValidateListResourceConfigRequest,
) (*tf.ValidateListResourceConfigResponse, error) {
	return upgrade(wholeRequest{lister5: u.five, validate: r}).ValidateListResourceConfig(ctx, r)
}

func (u upgradedLister) ListResource(ctx context.Context, r *tf.ListResourceRequest) (*tf.ListResourceServerStream, error) {
	return upgrade(wholeRequest{lister5: u.five, list: r}).ListResource(ctx, r)
}

type wholeRequest struct {
	lister5
	validate *tf.ValidateListResourceConfigRequest
	list     *tf.ListResourceRequest
}

func (w wholeRequest) ValidateListResourceConfig(
	ctx context.Context, r *tfprotov5.ValidateListResourceConfigRequest,
) (*tfprotov5.ValidateListResourceConfigResponse, error) {
	r.IncludeResourceObject = (*tfprotov5.DynamicValue)(w.validate.IncludeResourceObject)
	r.Limit = (*tfprotov5.DynamicValue)(w.validate.Limit)
	return w.lister5.ValidateListResourceConfig(ctx, r)
}

func (w wholeRequest) ListResource(ctx context.Context, r *tfprotov5.ListResourceRequest) (*tfprotov5.ListResourceServerStream, error) {
	r.IncludeResource = w.list.IncludeResource
	r.Limit = w.list.Limit
	return w.lister5.ListResource(ctx, r)
}
