#!/usr/bin/env bash
# gather.sh FOLDER: lays out the program there, with the libraries that it takes from conda-forge.
set -euo pipefail
out=$1

install -D --strip /build/arena "$out/usr/local/bin/arena"
ldd /build/arena | grep -o '/opt/grpc/[^ ]*' | while read -r library; do
  install -D --strip "$library" "$out$library"
done

install -D -m 644 /src/LICENSE "$out/usr/share/doc/bandit-arena/copyright"
# The packages' records tell a scanner which versions these are.
cp -r --parents /opt/grpc/conda-meta "$out"
find /opt/mamba/pkgs -type d -path '*/info/licenses' | while read -r licences; do
  package=$(basename "${licences%/info/licenses}")
  cp -rT "$licences" "$out/usr/share/doc/bandit-arena/$package"
done
