# shellcheck shell=bash
# System packages for the scripts beside this file. Source it.

# Debian's names. PACKAGE:PROGRAM is satisfied by PROGRAM from any source.
# shellcheck disable=SC2034
{
  cli_packages=(g++:"${CXX:-g++}" cmake:cmake ninja-build:ninja ca-certificates libfftw3-dev
    libcli11-dev libmatio-dev libhdf5-dev liblzf-dev liberfa-dev nlohmann-json3-dev
    libblosc-dev gnuplot-nox:gnuplot)
  test_packages=(libgtest-dev libgmock-dev libbenchmark-dev libboost-dev libopenmpi-dev
    openmpi-bin)
  binding_packages=(python3-dev python3-venv octave:octave-cli octave-dev:mkoctfile)
}

has_package() {
  if [[ $1 == *:* ]]; then
    command -v "${1#*:}" >/dev/null
  else
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ ^installed ]]
  fi
}

# Installs those of its arguments that are missing. Without apt it can only name them.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    has_package "$package" || missing+=("${package%%:*}")
  done
  ((${#missing[@]} > 0)) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Make sure that it has its equivalents of: ${missing[*]}" >&2
    return 0
  fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi

  echo "Installing ${missing[*]}" >&2
  # An unreachable third-party repository fails the update, but need not stop the install.
  "${as_root[@]}" apt-get -qq update || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --yes --no-install-recommends "${missing[@]}"
}

# Makes build/python-venv, and passes its arguments to pip install.
venv=build/python-venv
install_in_venv() {
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check "$@"
}
