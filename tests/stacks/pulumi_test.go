package stacks

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/display"
	"github.com/pulumi/pulumi/pkg/v3/engine"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/pkg/v3/resource/stack"
	"github.com/pulumi/pulumi/pkg/v3/secrets/b64"
	"github.com/pulumi/pulumi/pkg/v3/util/cancel"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// pulumi is a stack of the real engine, which runs in this process. The plugins are processes of their own.
type pulumi struct {
	site
	servers *servers
	// state is the stack as a backend would save it, with its secrets in base64.
	state []byte
}

func newPulumi(t *testing.T, shared *servers) *pulumi {
	return &pulumi{site: newSite(t), servers: shared, state: []byte("{}")}
}

type engineOperation func(engine.UpdateInfo, *engine.Context, engine.UpdateOptions, bool) (*deploy.Plan, display.ResourceChanges, error)

func (p *pulumi) up(r run) outcome      { return p.execute(engine.Update, r, false) }
func (p *pulumi) preview(r run) outcome { return p.execute(engine.Update, r, true) }
func (p *pulumi) refresh() outcome      { return p.execute(engine.Refresh, run{}, false) }
func (p *pulumi) destroy(r run) outcome { return p.execute(engine.Destroy, r, false) }

// taint does what `pulumi state taint` does.
func (p *pulumi) taint(d *declaration) {
	snapshot := p.snapshot()
	for _, saved := range snapshot.Resources {
		if saved.URN == urn(d) {
			saved.Taint = true
		}
	}
	p.save(snapshot)
}

func (p *pulumi) snapshot() *deploy.Snapshot {
	var deployment apitype.DeploymentV3
	harness.Must(p.t, json.Unmarshal(p.state, &deployment))
	snapshot, err := stack.DeserializeDeploymentV3(p.t.Context(), deployment, stack.Base64SecretsProvider{})
	harness.Must(p.t, err)
	return snapshot
}

func (p *pulumi) save(snapshot *deploy.Snapshot) {
	snapshot.SecretsManager = b64.NewBase64SecretsManager()
	deployment, err := stack.SerializeDeployment(p.t.Context(), snapshot, false)
	harness.Must(p.t, err)
	p.state, err = json.Marshal(deployment)
	harness.Must(p.t, err)
}

func (p *pulumi) execute(operation engineOperation, r run, preview bool) outcome {
	p.arm(r.faults)
	plugins := &pluginProcesses{TB: p.t}
	defer plugins.stop()
	host := p.newHost(r, plugins)
	info := p.updateInfo()
	cancelContext, canceller := cancel.NewContext(context.Background())
	defer canceller.Terminate()
	events := make(chan engine.Event)
	journal := engine.NewTestJournal()
	engineContext := &engine.Context{Cancel: cancelContext, Events: events, PluginManager: installedPlugins{}}
	if !preview {
		engineContext.SnapshotManager = journal
	}

	var changes display.ResourceChanges
	var failure error
	go func() {
		defer close(events)
		_, changes, failure = operation(info, engineContext, updateOptions(r, host), preview)
	}()
	result := outcome{changes: map[string]int{}}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for event := range events {
			result.diagnostics += diagnostic(event)
			if r.continueOnError && leavesEngineStuck(event) {
				result.stuck = true
				time.AfterFunc(world.SlowTime, canceller.Cancel)
			}
		}
	}()
	p.await(done, canceller.Cancel)
	result.diagnostics += plugins.stop()
	harness.Must(p.t, host.Close())
	harness.Must(p.t, journal.Close())

	if !preview {
		snapshot, err := journal.Snap(info.Target.Snapshot)
		if err != nil && r.continueOnError && failure != nil {
			result.repaired = true
			err = repair(snapshot)
		}
		if err != nil {
			p.t.Fatalf("the engine's state is invalid: %v\n%s", err, result.diagnostics)
		}
		p.save(snapshot)
	}
	if failure != nil && result.diagnostics == "" {
		result.diagnostics = failure.Error()
	}
	result.succeeded = failure == nil
	result.world = p.load()
	for step, count := range changes {
		if step != deploy.OpSame {
			result.changes[string(step)] = count
		}
	}
	return result
}

func (p *pulumi) updateInfo() engine.UpdateInfo {
	settings := config.Map{}
	for _, name := range providerNames {
		settings[config.MustMakeKey(name, "world")] = config.NewValue(string(p.world))
	}
	return engine.UpdateInfo{
		Root:    string(p.world),
		Project: &workspace.Project{Name: "test", Runtime: workspace.NewProjectRuntimeInfo("test", nil)},
		Target: &deploy.Target{
			Name:      tokens.MustParseStackName("test"),
			Config:    settings,
			Decrypter: config.NopDecrypter,
			Snapshot:  p.snapshot(),
		},
	}
}

func updateOptions(r run, host plugin.Host) engine.UpdateOptions {
	var targets, replacements []resource.URN
	for _, label := range r.targets {
		targets = append(targets, urn(r.program.find(label)))
	}
	if r.replace != "" {
		replacements = append(replacements, urn(r.program.find(r.replace)))
	}
	return engine.UpdateOptions{
		Parallel:        16,
		Refresh:         r.refresh,
		ContinueOnError: r.continueOnError,
		Targets:         deploy.NewUrnTargetsFromUrns(targets),
		ReplaceTargets:  deploy.NewUrnTargetsFromUrns(replacements),
		HostFactory: func(context.Context, diag.Sink, diag.Sink, plugin.DebugContext) (plugin.Host, error) {
			return host, nil
		},
	}
}

// diagnostic returns the line that an event shows to the user, if any.
func diagnostic(event engine.Event) string {
	payload, ok := event.Payload().(engine.DiagEventPayload)
	if !ok || payload.Severity == diag.Debug {
		return ""
	}
	return fmt.Sprintln(payload.Severity, payload.URN, strings.TrimSpace(colors.Never.Colorize(payload.Message)))
}

func (p *pulumi) newHost(r run, plugins *pluginProcesses) plugin.Host {
	var loaders []*deploytest.ProviderLoader
	var env []string
	if r.faults == nil { // Only faults make a plugin stop or restart its provider, which must then be its child.
		env = append(env, p.servers.reattach())
	}
	for name, binary := range p.servers.binaries.plugins {
		load := func() (plugin.Provider, error) { return plugins.launch(binary.With(env...)) }
		loaders = append(loaders, deploytest.NewProviderLoader(tokens.Package(name), semver.Version{}, load))
	}
	language := deploytest.NewLanguageRuntime(func(_ plugin.RunInfo, monitor *deploytest.ResourceMonitor) error {
		return register(monitor, r)
	})
	return deploytest.NewPluginHost(&deploytest.NoopSink{}, &deploytest.NoopSink{}, language, loaders...)
}

// installedPlugins tells the engine that there is nothing to download. It has no way to download anything.
type installedPlugins struct{ engine.PluginManager }

func (installedPlugins) GetPluginPath(context.Context, diag.Sink, workspace.PluginDescriptor, []workspace.ProjectPlugin) (string, error) {
	return "installed", nil
}

// pluginProcesses are the plugins of one run. To the harness it is a test that ends with the run.
type pluginProcesses struct {
	testing.TB

	mu       sync.Mutex
	clients  []*harness.Client
	cleanups []func()
}

// Cleanup is only called from launch, which holds the lock.
func (p *pluginProcesses) Cleanup(cleanup func()) { p.cleanups = append(p.cleanups, cleanup) }

func (p *pluginProcesses) launch(binary harness.Plugin) (plugin.Provider, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	client := harness.Launch(p, binary)
	p.clients = append(p.clients, client)
	provider := plugin.NewProviderWithClient(nil, client.RPC, false)
	_, err := provider.Handshake(p.Context(), plugin.ProviderHandshakeRequest{
		EngineAddress:               client.Engine,
		ConfigureWithUrn:            true,
		SupportsViews:               true,
		SupportsRefreshBeforeUpdate: true,
		InvokeWithPreview:           true,
		SendsOldOutputsToCheck:      true,
	})
	return provider, err
}

// stop ends the plugins, and returns what they logged.
func (p *pluginProcesses) stop() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := len(p.cleanups) - 1; i >= 0; i-- {
		p.cleanups[i]()
	}
	p.cleanups = nil
	var logs strings.Builder
	for _, client := range p.clients {
		logs.WriteString(client.Logs())
	}
	return logs.String()
}
