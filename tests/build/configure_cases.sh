#!/usr/bin/env bash
# Usage: configure_cases.sh CASE WORK DISTRO_ENTRY PREFIX
# Configures pairfold in one of the ways below and checks what it says. DISTRO_ENTRY is the cached
# `distro` source, from which the "upstream" tarballs are packed; PREFIX holds an installed Kokkos.
set -euo pipefail
case=$1 work=$2 distro=$3 prefix=$4
project=$(cd "$(dirname "$0")/../.." && pwd)

rm -rf "$work"
mkdir -p "$work/cache"
cd "$work"
ln -s "$distro" cache/
unset PAIRFOLD_KOKKOS Kokkos_ROOT Kokkos_DIR CMAKE_PREFIX_PATH

# Until pack_tarballs runs, these URLs lead nowhere.
options=(
  "-DPAIRFOLD_CACHE_DIR=$work/cache"
  "-DPAIRFOLD_KOKKOS_URL=file://$work/kokkos.tar.gz"
  "-DPAIRFOLD_KOKKOSKERNELS_URL=file://$work/kokkos-kernels.tar.gz"
  -DPAIRFOLD_BUILD_{CLI,TESTS,PERF,EXAMPLES}"=OFF"
)
nothing_installed=-DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON

hash_of() { sha256sum "$1" | cut -d ' ' -f 1; }

pack_tarballs() {
  tar -C "$distro" -c kokkos | gzip -1 >kokkos.tar.gz
  tar -C "$distro" -c kokkos-kernels | gzip -1 >kokkos-kernels.tar.gz
  options+=("-DPAIRFOLD_KOKKOS_SHA256=$(hash_of kokkos.tar.gz)"
    "-DPAIRFOLD_KOKKOSKERNELS_SHA256=$(hash_of kokkos-kernels.tar.gz)")
}

# Writes packages that have only the Serial backend, and the Kernels target given.
fake_installation() {
  mkdir -p fake/lib/cmake/{Kokkos,KokkosKernels}
  cat >fake/lib/cmake/Kokkos/KokkosConfig.cmake <<CMAKE
add_library(Kokkos::kokkos INTERFACE IMPORTED)
set(Kokkos_VERSION 4.7.4)
set(Kokkos_DEVICES SERIAL)
CMAKE
  echo "add_library($1 INTERFACE IMPORTED)" \
    >fake/lib/cmake/KokkosKernels/KokkosKernelsConfig.cmake
  options+=("-DCMAKE_PREFIX_PATH=$work/fake")
}

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

configure() {
  cmake -S "$project" -B "${build:-build}" "${options[@]}" "$@" 2>&1 | tee "${build:-build}.log"
}
refuses() { if configure "$@"; then fail "configure succeeded"; fi; }

# CMake wraps its error messages, so the log is compared as one line.
log_has() { [[ $(tr -s '\n ' ' ' <"${build:-build}.log") == *"$1"* ]]; }
says() { log_has "$1" || fail "expected: $1"; }
omits() { if log_has "$1"; then fail "did not expect: $1"; fi; }

upstream_downloads_once() {
  pack_tarballs
  PAIRFOLD_KOKKOS=upstream configure -DKokkos_ENABLE_OPENMP=ON
  says "Kokkos 3.4.01 (upstream), backends: OPENMP SERIAL"
  rm ./*.tar.gz
  build=second
  configure -DPAIRFOLD_KOKKOS=upstream -DKokkos_ENABLE_SERIAL=ON
  says "(upstream), backends: SERIAL"
  omits "downloading"
}

upstream_rejects_a_wrong_hash() {
  pack_tarballs
  local wrong
  wrong=$(hash_of /dev/null)
  refuses -DPAIRFOLD_KOKKOS=upstream "-DPAIRFOLD_KOKKOS_SHA256=$wrong"
  says "has SHA-256 $(hash_of kokkos.tar.gz), not $wrong"
  [[ -z $(find cache -name CMakeLists.txt) ]] || fail "the rejected sources were kept"
}

upstream_survives_an_interruption() {
  pack_tarballs
  mkdir -p "cache/kokkos-$(hash_of kokkos.tar.gz).partial/tree/half-unpacked"
  configure -DPAIRFOLD_KOKKOS=upstream
  says "(upstream)"
  [[ -z $(find cache -name half-unpacked) ]] || fail "the interrupted download was kept"
}

upstream_shares_a_concurrent_download() {
  pack_tarballs
  build=other configure -DPAIRFOLD_KOKKOS=upstream &
  configure -DPAIRFOLD_KOKKOS=upstream
  wait $!
  [[ $(cat ./*.log | grep -c downloading) == 2 ]] || fail "expected one download of each tarball"
}

auto_prefers_upstream_to_distro() {
  pack_tarballs
  configure "$nothing_installed"
  says "(upstream), backends: OPENMP SERIAL"
}

auto_falls_through_and_stays() {
  configure "$nothing_installed"
  says "no Kokkos by route 'upstream': cannot download"
  says "Kokkos 3.4.01 (distro)"
  pack_tarballs
  configure
  says "(distro)"
}

auto_prefers_installed() {
  configure "-DCMAKE_PREFIX_PATH=$prefix"
  says "Kokkos 3.4.01 (installed)"
}

installed_names_a_missing_backend() {
  refuses -DPAIRFOLD_KOKKOS=installed "-DCMAKE_PREFIX_PATH=$prefix" -DKokkos_ENABLE_CUDA=ON
  says "lacks the requested backend CUDA"
}

auto_passes_over_a_missing_backend() {
  fake_installation Kokkos::kokkoskernels
  configure -DKokkos_ENABLE_OPENMP=ON
  says "lacks the requested backend OPENMP"
  says "(distro), backends: OPENMP SERIAL"
}

auto_passes_over_other_target_names() {
  fake_installation trilinos_kokkoskernels
  configure
  says "without the target Kokkos::kokkoskernels"
  says "(distro)"
}

parent_project_supplies_kokkos() {
  mkdir parent
  cat >parent/CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.22)
project(parent CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
add_subdirectory("$distro/kokkos" kokkos)
add_subdirectory("$distro/kokkos-kernels" kokkos-kernels)
add_subdirectory("$project" pairfold)
CMAKE
  project=$work/parent
  configure -DKokkosKernels_ADD_DEFAULT_ETI=OFF
  says "Kokkos 3.4.01 (installed), backends: SERIAL"
}

unknown_route_is_refused() {
  refuses -DPAIRFOLD_KOKKOS=system
  says "use auto, installed, upstream or distro"
}

unsupported_devices_are_refused() {
  options+=(-DPAIRFOLD_KOKKOS=distro)
  build=hip refuses -DKokkos_ENABLE_HIP=ON
  build=hip says "does not support HIP"
  build=sycl refuses -DKokkos_ENABLE_SYCL=ON
  build=sycl says "SYCL needs a compiler such as icpx"
  build=hopper refuses -DKokkos_ENABLE_CUDA=ON -DKokkos_ARCH_HOPPER90=ON
  build=hopper says "cannot start on a GPU after Ampere"
}

missing_package_is_named() {
  options+=(-DPAIRFOLD_KOKKOS=distro -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON)
  configure -DPAIRFOLD_BUILD_CLI=AUTO
  says "skipping the command line; to build it, install libcli11-dev"
  refuses -DPAIRFOLD_BUILD_CLI=ON
  says "To build the command line, install libcli11-dev"
}

# Two machines that share a disk: on the second, "native" has one more macro and makes other code.
another_cpu_gets_objects_of_its_own() {
  cat >compiler <<SH
#!/bin/sh
case "\$*" in *=native*) exec $CXX \$CPU "\$@" ;; *) exec $CXX "\$@" ;; esac
SH
  chmod +x compiler
  export CCACHE_DIR=$work/ccache
  local object=CMakeFiles/pairfold.dir/Unity/unity_backends_cxx.cxx.o cpu hashes=()
  for cpu in "" "-DOTHER_CPU -ffunction-sections"; do
    CPU=$cpu configure -GNinja -DPAIRFOLD_KOKKOS=distro "-DCMAKE_CXX_COMPILER=$work/compiler"
    CPU=$cpu cmake --build build --target "$object"
    hashes+=("$(hash_of "build/$object")")
  done
  [[ ${hashes[0]} != "${hashes[1]}" ]] || fail "the second CPU got the first one's object"
}

"$case"
