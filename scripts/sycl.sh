# shellcheck shell=bash
# A SYCL compiler and a device that needs no GPU, for the scripts beside this file. Source it.

# Installs Intel's compiler and OpenCL runtime for CPUs, and points the build and its programs at
# them. If CXX is icpx already, that toolchain and its devices are used instead.
use_sycl_toolchain() {
  local version=2025.3 cache=${XDG_CACHE_HOME:-$HOME/.cache}/pairfold
  local prefix=$cache/sycl-$version
  export SYCL_CACHE_PERSISTENT=1 SYCL_CACHE_DIR=${SYCL_CACHE_DIR:-$cache/sycl-kernels}
  [[ ${CXX:-} != *icpx ]] || return 0

  if [[ ! -e $prefix/complete ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "SYCL needs icpx and a device. Set CXX to oneAPI's icpx, or install micromamba, with" \
        "which this script takes dpcpp_linux-64 and intel-opencl-rt from conda-forge." >&2
      return 1
    fi
    echo "Installing Intel's SYCL toolchain (3.4 GB, under Intel's licence) in $prefix" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "dpcpp_linux-64=$version" "intel-opencl-rt=$version"
    touch "$prefix/complete"
  fi
  # With the system's own headers and libraries, which the other packages were built against.
  export CXX=$prefix/bin/icpx CXXFLAGS="--gcc-toolchain=/usr --sysroot=/"
  export LDFLAGS=-Wl,-rpath,$prefix/lib OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors
  # This runtime's compiler writes to freed memory when it copies instructions past the barriers of
  # a large kernel, and now and then aborts. With this it copies none.
  export CL_CONFIG_LLVM_OPTIONS=-sycl-barrier-copy-instruction-threshold=0
}
