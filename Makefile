# docs/testing.md says what each target needs.

WHICH := go run ./examples/internal/tools/which

# Every module with code of its own. Those under examples/tools only pin versions.
MODULES = $(patsubst %/go.mod,%,$(shell find . -name go.mod -not -path '*/testdata/*' -not -path './examples/tools/*' | sort))

.PHONY: demo test race generate lint tools

## demo: generate and build a plugin for the time provider, then deploy, change and destroy a stack with it
demo:
	@sh examples/time/demo.sh

## test: run every test, and list those that this machine cannot run
# The go command cannot see that a test builds plugins from source, hence -count=1.
test: tools
	@skips=$$(mktemp); status=0; \
	for module in $(MODULES); do \
		(cd $$module && TFADAPT_TEST_SKIPS=$$skips go test -count=1 -timeout=60m ./...) || status=1; \
	done; \
	if [ -s $$skips ]; then echo; echo "Skipped:"; sort $$skips; fi; \
	rm $$skips; exit $$status

## race: run the tests of the runtime under the race detector (those of whole plugins are part of `make test`)
race:
	go test -race -timeout=60m ./runtime/...

## generate: bring every generated file up to date
generate:
	go generate ./...

## lint: run go vet and golangci-lint on every module
lint:
	@lint=$$($(WHICH) golangci-lint) || exit; status=0; \
	for module in $(MODULES); do \
		echo "lint $$module"; \
		(cd $$module && go vet ./... && "$$lint" run --config "$(CURDIR)/.golangci.yml" ./...) || status=1; \
	done; \
	exit $$status

# Building these ahead of the tests shows the wait, which go test would hide.
tools:
	@$(WHICH) pulumi pulumi-language-yaml terraform-provider-time >/dev/null

## bench: measure against the bridge and the bare provider, and write the figures into the docs (ROWS=REGEXP picks some)
ROWS := .
.PHONY: bench
bench: tools
	go test ./examples/bench -run '^$$' -bench '$(ROWS)' -benchtime=1x -timeout=60m -write
