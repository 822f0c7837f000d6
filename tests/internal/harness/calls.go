package harness

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"
)

// Object is what the engine saves of a resource.
type Object struct {
	Token, ID       string
	Inputs, Outputs Props
}

// Options are a resource's options and the engine's, for one call.
type Options struct {
	// Name is the logical name, if it is not [LogicalName]. Objects that exist at once need one each, as in a stack.
	Name          string
	IgnoreChanges []string
	// Timeout is in seconds.
	Timeout    float64
	Preview    bool
	Autonaming *pulumirpc.CheckRequest_AutonamingOptions
}

// Plan is the reply to a Diff.
type Plan struct {
	// Op is same, update or replace.
	Op              string
	Diff            Diff
	Diffs, Replaces []string
	DeleteFirst     bool
}

// LogicalName is the usual name of a resource that a [Client] handles.
const LogicalName = "thing"

func (o Options) name() string { return cmp.Or(o.Name, LogicalName) }

func (o Options) urn(token string) string { return "urn:pulumi:test::test::" + token + "::" + o.name() }

// Struct returns props in their wire form.
func Struct(props Props) *structpb.Struct {
	if props == nil {
		return nil
	}
	s, err := structpb.NewStruct(props)
	if err != nil {
		panic(err)
	}
	return s
}

func failed(err error, failures []*pulumirpc.CheckFailure) error {
	for _, f := range failures {
		err = errors.Join(err, fmt.Errorf("%s: %s", f.GetProperty(), f.GetReason()))
	}
	return err
}

// TryConfigure calls CheckConfig and Configure.
func (c *Client) TryConfigure(config Props) error {
	provider := Options{}.urn("pulumi:providers:" + c.name)
	plain, _ := Reveal(config).(Props)
	checked, err := c.RPC.CheckConfig(c.t.Context(), &pulumirpc.CheckRequest{Urn: provider, News: Struct(plain)})
	if err := failed(err, checked.GetFailures()); err != nil {
		return err
	}
	args := checked.GetInputs().AsMap()
	for key, v := range config {
		if InTheClear(v) != JSON(v) && !IsSecret(args[key]) {
			args[key] = Secret(args[key])
		}
	}
	_, err = c.RPC.Configure(c.t.Context(), &pulumirpc.ConfigureRequest{
		Urn: &provider, Args: Struct(args), AcceptSecrets: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
	})
	return err
}

// TryCheck calls Check. For a new resource, old has only a token. Failures come back as the error.
func (c *Client) TryCheck(old Object, inputs Props, o Options) (Props, error) {
	seed := make([]byte, 32)
	_, _ = rand.Read(seed) // It never fails.
	reply, err := c.RPC.Check(c.t.Context(), &pulumirpc.CheckRequest{
		Urn: o.urn(old.Token), Type: old.Token, Name: o.name(),
		Olds: Struct(old.Inputs), OldOutputs: Struct(old.Outputs), News: Struct(inputs), RandomSeed: seed, Autonaming: o.Autonaming,
	})
	return reply.GetInputs().AsMap(), failed(err, reply.GetFailures())
}

// TryCreate calls Check and Create. With an error, the object is the partial state, if there is any.
func (c *Client) TryCreate(token string, inputs Props, o Options) (Object, error) {
	none := Object{Token: token}
	checked, err := c.TryCheck(none, inputs, o)
	if err != nil {
		return none, err
	}
	reply, err := c.RPC.Create(c.t.Context(), &pulumirpc.CreateRequest{
		Urn: o.urn(token), Type: token, Name: o.name(), Properties: Struct(checked), Timeout: o.Timeout, Preview: o.Preview,
	})
	if err != nil {
		return partial(none, checked, err), err
	}
	return Object{token, reply.GetId(), checked, reply.GetProperties().AsMap()}, nil
}

func partial(old Object, inputs Props, err error) Object {
	for _, detail := range status.Convert(err).Details() {
		if saved, ok := detail.(*pulumirpc.ErrorResourceInitFailed); ok {
			return Object{old.Token, cmp.Or(saved.GetId(), old.ID), inputs, saved.GetProperties().AsMap()}
		}
	}
	return old
}

// TryDiff calls Check and Diff. It fails if the reply's summaries disagree with its detailed diff.
func (c *Client) TryDiff(old Object, inputs Props, o Options) (Plan, error) {
	checked, err := c.TryCheck(old, inputs, o)
	if err != nil {
		return Plan{}, err
	}
	reply, err := c.RPC.Diff(c.t.Context(), &pulumirpc.DiffRequest{
		Urn: o.urn(old.Token), Type: old.Token, Name: o.name(), Id: old.ID,
		Olds: Struct(old.Outputs), OldInputs: Struct(old.Inputs), News: Struct(checked), IgnoreChanges: o.IgnoreChanges,
	})
	if err != nil {
		return Plan{}, err
	}
	return planOf(reply)
}

func planOf(reply *pulumirpc.DiffResponse) (Plan, error) {
	plan := Plan{"update", Diff{}, reply.GetDiffs(), reply.GetReplaces(), reply.GetDeleteBeforeReplace()}
	var diffs, replaces []string
	for path, change := range reply.GetDetailedDiff() {
		plan.Diff[path] = strings.ReplaceAll(strings.ToLower(change.GetKind().String()), "_", "-")
		root := path[:strings.IndexAny(path+".", ".[")]
		diffs = append(diffs, root)
		if strings.HasSuffix(plan.Diff[path], "replace") {
			replaces, plan.Op = append(replaces, root), "replace"
		}
	}
	if !reply.GetHasDetailedDiff() { // The changes are to outputs that the program does not set.
		diffs = slices.Clone(plan.Diffs)
	}
	// An update that names no property rewrites only the outputs, as when an input becomes a secret.
	changes := pulumirpc.DiffResponse_DIFF_SOME
	if len(diffs) == 0 && reply.GetChanges() != changes {
		plan.Op, changes = "same", pulumirpc.DiffResponse_DIFF_NONE
	}
	if reply.GetChanges() != changes || !sameNames(plan.Diffs, diffs) || !sameNames(plan.Replaces, replaces) {
		return plan, fmt.Errorf("the reply to Diff contradicts itself: %v", reply)
	}
	return plan, nil
}

func sameNames(unique, repeated []string) bool {
	slices.Sort(unique)
	slices.Sort(repeated)
	return slices.Equal(unique, slices.Compact(repeated))
}

// TryUpdate calls Check and Update. With an error, the object is what the engine would keep.
func (c *Client) TryUpdate(old Object, inputs Props, o Options) (Object, error) {
	checked, err := c.TryCheck(old, inputs, o)
	if err != nil {
		return old, err
	}
	return c.TryUpdateChecked(old, checked, o)
}

// TryUpdateChecked calls Update alone, with inputs that Check has returned.
func (c *Client) TryUpdateChecked(old Object, checked Props, o Options) (Object, error) {
	reply, err := c.RPC.Update(c.t.Context(), &pulumirpc.UpdateRequest{
		Urn: o.urn(old.Token), Type: old.Token, Name: o.name(), Id: old.ID, Olds: Struct(old.Outputs), OldInputs: Struct(old.Inputs),
		News: Struct(checked), IgnoreChanges: o.IgnoreChanges, Timeout: o.Timeout, Preview: o.Preview,
	})
	if err != nil {
		return partial(old, old.Inputs, err), err
	}
	return Object{old.Token, old.ID, checked, reply.GetProperties().AsMap()}, nil
}

// TryRead calls Read: a refresh, or an import if old has only a token and an ID. An object that is gone has no ID.
func (c *Client) TryRead(old Object) (Object, error) {
	reply, err := c.RPC.Read(c.t.Context(), &pulumirpc.ReadRequest{
		Urn: Options{}.urn(old.Token), Type: old.Token, Name: LogicalName, Id: old.ID,
		Properties: Struct(old.Outputs), Inputs: Struct(old.Inputs),
	})
	read := Object{old.Token, reply.GetId(), old.Inputs, reply.GetProperties().AsMap()}
	if reply.GetInputs() != nil {
		read.Inputs = reply.GetInputs().AsMap()
	}
	return read, err
}

// TryDelete calls Delete.
func (c *Client) TryDelete(old Object, o Options) error {
	_, err := c.RPC.Delete(c.t.Context(), &pulumirpc.DeleteRequest{
		Urn: o.urn(old.Token), Type: old.Token, Name: o.name(), Id: old.ID,
		Properties: Struct(old.Outputs), OldInputs: Struct(old.Inputs), Timeout: o.Timeout,
	})
	return err
}

// TryInvoke calls Invoke.
func (c *Client) TryInvoke(token string, args Props) (Props, error) {
	reply, err := c.RPC.Invoke(c.t.Context(), &pulumirpc.InvokeRequest{Tok: token, Args: Struct(args)})
	return reply.GetReturn().AsMap(), failed(err, reply.GetFailures())
}

// Create is a [Client.TryCreate] that must succeed.
func (c *Client) Create(token string, inputs Props) Object {
	c.t.Helper()
	object, err := c.TryCreate(token, inputs, Options{})
	Must(c.t, err)
	return object
}

// Diff is a [Client.TryDiff] that must succeed.
func (c *Client) Diff(old Object, inputs Props, ignoreChanges ...string) Plan {
	c.t.Helper()
	plan, err := c.TryDiff(old, inputs, Options{IgnoreChanges: ignoreChanges})
	Must(c.t, err)
	return plan
}

// Update is a [Client.TryUpdate] that must succeed.
func (c *Client) Update(old Object, inputs Props, ignoreChanges ...string) Object {
	c.t.Helper()
	object, err := c.TryUpdate(old, inputs, Options{IgnoreChanges: ignoreChanges})
	Must(c.t, err)
	return object
}

// Read is a [Client.TryRead] that must succeed.
func (c *Client) Read(old Object) Object {
	c.t.Helper()
	object, err := c.TryRead(old)
	Must(c.t, err)
	return object
}

// Delete is a [Client.TryDelete] that must succeed.
func (c *Client) Delete(old Object) {
	c.t.Helper()
	Must(c.t, c.TryDelete(old, Options{}))
}

// Invoke is a [Client.TryInvoke] that must succeed.
func (c *Client) Invoke(token string, args Props) Props {
	c.t.Helper()
	result, err := c.TryInvoke(token, args)
	Must(c.t, err)
	return result
}
