#!/usr/bin/env bash
# Usage: install.sh BUILD PREFIX HAS_CLI
# Installs elsewhere and then moves the result to PREFIX, so that no absolute path can survive.
set -euo pipefail
build=$1 prefix=$2 has_cli=$3

rm -rf "$prefix" "$prefix.staging"
cmake --install "$build" --prefix "$prefix.staging" >/dev/null
mv "$prefix.staging" "$prefix"
[[ $has_cli != ON ]] || "$prefix/bin/pairfold" info
