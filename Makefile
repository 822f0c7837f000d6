# docs/testing.md says what each target needs.

WHICH := go -C tests run ./internal/tools/which

# The modules with hand-written code. The others only pin tools or hold frozen fixtures.
MODULES := . examples/linked tests tests/migration/programs tests/peer

# The end-to-end tests of how a generated plugin is built, finds its binary or is named in old stacks, and the slow ones on Kubernetes.
GENERATED_ONLY := Binary|Beside|LongerName|Attaches|Kubernetes|Released|DoNotRace|TestPostgreSQL/released_state

.PHONY: demo test acceptance generate lint apidiff bench plugin tools

## demo: generate and build a plugin for the time provider, then deploy, change and destroy a stack with it
demo:
	@sh examples/time/demo.sh

## test: run the tests of the generator and the runtime, and two deployments with the real Pulumi CLI
test: tools
	tests/run . ./...
	tests/run tests ./e2e -run '^Test(Time|Depot)Program$$'

## acceptance: run the suites that need real providers and servers, and the runtime's tests under the race detector
acceptance: tools
	status=0; \
	tests/run tests ./... || status=1; \
	tests/run tests ./e2e -any -skip '$(GENERATED_ONLY)' || status=1; \
	tests/run . -race ./runtime/... || status=1; \
	exit $$status

## generate: bring every generated file up to date
generate:
	go generate ./...
	go -C tests generate ./...

## lint: run go vet and golangci-lint on every module
lint:
	@lint=$$($(WHICH) golangci-lint) || exit; status=0; \
	for module in $(MODULES); do \
		echo "lint $$module"; \
		(cd $$module && go vet ./... && "$$lint" run --config "$(CURDIR)/.golangci.yml" ./...) || status=1; \
	done; \
	exit $$status

## apidiff: compare the public packages with those of the last release
apidiff:
	@tests/apidiff

## bench: measure against the bridge, OpenTofu and the bare provider, and write the figures into the docs (ROWS=REGEXP picks some)
ROWS := .
bench: tools
	go -C tests test ./bench -run '^$$' -bench '$(ROWS)' -benchtime=1x -timeout=60m -write

## plugin: build the archives of pulumi-resource-tfadapt, the plugin for any provider (VERSION=1.2.3 for a release)
VERSION := 0.0.0-dev
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
DIST := dist
plugin:
	@gen/cmd/pulumi-resource-tfadapt/archive.sh '$(VERSION)' '$(DIST)' $(PLATFORMS)

# Building these ahead of the tests shows the wait, which go test would hide.
tools:
	@$(WHICH) pulumi pulumi-language-yaml terraform-provider-time >/dev/null
