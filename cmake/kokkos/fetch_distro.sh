#!/bin/sh
# Usage: fetch_distro.sh WORK
# Unpacks kokkos/ and kokkos-kernels/ of the trilinos source package into WORK/tree. It asks the
# machine's own apt mirror, which apt verifies as usual, needs no root, and writes only under WORK.
set -eu

fail() {
  echo "$1" >&2
  exit 1
}

command -v apt-get >/dev/null || fail "this system has no apt-get"
cd "$1"
work=$PWD

# shellcheck source=/dev/null
. /etc/os-release
codename=${UBUNTU_CODENAME:-${DEBIAN_CODENAME:-${VERSION_CODENAME:-}}}
component=main
[ -z "${UBUNTU_CODENAME:-}" ] || component=universe

mkdir -p parts lists/partial cache tree
cat >apt.conf <<CONF
Dir::Etc::SourceList "$work/sources.list";
Dir::Etc::SourceParts "$work/parts";
Dir::State::Lists "$work/lists";
Dir::Cache "$work/cache";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
CONF

# Prints "URI RELEASE" for each repository that may be the distribution's own. Without
# --no-release-info, apt lists nothing until its first update.
mirrors() {
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' \
    'Created-By: Packages' 'Component: main' |
    awk -v codename="$codename" \
      '($2 == codename || $2 ~ /^((old)*stable|testing|unstable|sid)$/) && !seen[$0]++'
}

download_from() {
  echo "deb-src $1 $component" >sources.list
  apt-get -c apt.conf -qq update &&
    apt-get -c apt.conf -qq source --download-only --tar-only trilinos
}

mirrors >mirrors.txt
[ -s mirrors.txt ] || fail "apt has no repository for the release '$codename'"
while read -r mirror; do
  if download_from "$mirror" </dev/null >apt.log 2>&1; then
    tar -x -f trilinos_*.orig.tar.* -C tree --no-same-owner --strip-components=2 \
      --wildcards --no-wildcards-match-slash '*/packages/kokkos' '*/packages/kokkos-kernels'
    exit 0
  fi
done <mirrors.txt
fail "$(tail -n 5 apt.log)"
