#!/bin/sh
# `make demo`: from the time provider's schema to a real `pulumi up`, in a folder that is thrown away.
set -eu
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

run() {
  printf '\n$ %s\n' "$*"
  "$@"
}

mkdir "$work/bin" "$work/plugin" "$work/state"
go -C tests run ./internal/tools/which pulumi pulumi-language-yaml terraform-provider-time >"$work/tools"
while read -r tool; do cp "$tool" "$work/bin"; done <"$work/tools"

run go generate ./examples/time
# The plugin finds the provider beside itself.
mv "$work/bin/terraform-provider-time" "$work/plugin"
run go build -o "$work/plugin" ./examples/time/cmd/pulumi-resource-time

cp -R examples/time/program "$work"
cd "$work/program"
export PATH="$work/bin:$PATH" PULUMI_HOME="$work/home" PULUMI_BACKEND_URL="file://$work/state" PULUMI_CONFIG_PASSPHRASE=demo
export PULUMI_SKIP_UPDATE_CHECK=true PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true CHECKPOINT_DISABLE=1
export HTTPS_PROXY=http://127.0.0.1:1

run pulumi plugin install resource time 0.1.0 --file "$work/plugin"
run pulumi stack init demo
run pulumi up --yes --skip-preview
run pulumi config set days 30
run pulumi up --yes --skip-preview --diff
run pulumi preview --expect-no-changes
run pulumi destroy --yes --skip-preview
