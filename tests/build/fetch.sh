#!/usr/bin/env bash
# Usage: fetch.sh WORK [CMAKE OPTIONS]
# Commits the working tree to a new repository, from which consumer/ then fetches pairfold.
set -euo pipefail
work=$1
shift

rm -rf "$work"
mkdir -p "$work/origin"
cp -R "$(dirname "$0")"/../../{CMakeLists.txt,LICENSE,algorithms,backends,cmake,core} "$work/origin"
export GIT_CONFIG_GLOBAL=/dev/null
git -C "$work/origin" init --quiet --initial-branch=main
git -C "$work/origin" add .
git -C "$work/origin" -c user.name=test -c user.email=test@localhost commit --quiet --message=test
bash "$(dirname "$0")/consume.sh" "$work/build" "-DPAIRFOLD_GIT_URL=file://$work/origin" "$@"
