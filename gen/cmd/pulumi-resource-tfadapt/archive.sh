#!/bin/sh
# Builds the plugin's archives under the names that Pulumi looks for in a GitHub release, and prints their paths.
#
#   archive.sh VERSION FOLDER OS-ARCH...
set -eu
version=${1#v}
dist=$2
shift 2
if ! printf '%s\n' "$version" | grep -Eq '^[0-9]+\.[0-9]+\.[0-9]+([-+][0-9A-Za-z.+-]+)?$'; then
  echo "The version '$version' is not of the form 1.2.3." >&2
  exit 1
fi

source=$(cd "$(dirname "$0")" && pwd)
name=pulumi-resource-tfadapt
flags="-s -w"
if [ "$version" != 0.0.0-dev ]; then
  flags="$flags -X main.version=$version -X main.downloadURL=github://api.github.com/tfadapt/tfadapt"
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$dist"
cp "$source/../../../LICENSE" "$work"

for platform in "$@"; do
  os=${platform%-*}
  file=$name
  [ "$os" != windows ] || file=$name.exe
  CGO_ENABLED=0 GOOS=$os GOARCH=${platform#*-} go -C "$source" build -trimpath -ldflags="$flags" -o "$work/$file" .
  tar -czf "$work/archive" -C "$work" "$file" LICENSE
  mv "$work/archive" "$dist/$name-v$version-$platform.tar.gz"
  echo "$dist/$name-v$version-$platform.tar.gz"
done
