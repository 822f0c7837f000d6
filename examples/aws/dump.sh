#!/bin/sh
# Takes the trimmed dump again from a provider binary: sh dump.sh PATH. Needs jq.
set -eu
cd "$(dirname "$0")"
whole=$(mktemp)
trap 'rm "$whole"' EXIT
go run ../../gen/cmd/tfadapt dump --no-descriptions --binary "$1" --output "$whole"
jq -c -f trim.jq "$whole" | gzip -9n >provider-schema.json.gz
