#!/usr/bin/env bash
# Usage: consume.sh BUILD [CMAKE OPTIONS]
# Builds and runs consumer/ from scratch, as on a machine without pairfold's optional packages.
set -euo pipefail
build=$1
shift

rm -rf "$build"
cmake -S "$(dirname "$0")/consumer" -B "$build" --no-warn-unused-cli "$@" \
  -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,GTest,benchmark,nlohmann_json}=ON
cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)"
"$build/consumer"
