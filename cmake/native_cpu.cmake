# Sets PAIRFOLD_NATIVE_FLAGS, and pairfold_cpu to a key for what they mean on this machine. They read
# the same on every CPU, so without the key, machines that share a disk would take each other's
# objects from ccache or from the build tree.

option(PAIRFOLD_NATIVE "Tune for the CPU that builds; the result may not run on others" ON)

set(pairfold_cpu any)
if(NOT PAIRFOLD_NATIVE OR CMAKE_CROSSCOMPILING)
  return()
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ppc64)")
  set(native_flag -mcpu=native)
else()
  set(native_flag -march=native)
endif()
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(${native_flag} PAIRFOLD_HAS_NATIVE_FLAG)
if(NOT PAIRFOLD_HAS_NATIVE_FLAG)
  return()
endif()

set(PAIRFOLD_NATIVE_FLAGS ${native_flag})
# With AVX-512 a tile has lanes for whole vectors, but for some CPUs compilers use only halves.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)")
  list(APPEND PAIRFOLD_NATIVE_FLAGS -mprefer-vector-width=512)
endif()

execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${native_flag} -dM -E -x c++ /dev/null
                OUTPUT_VARIABLE cpu_macros ERROR_QUIET)
string(MD5 pairfold_cpu "${cpu_macros}")
