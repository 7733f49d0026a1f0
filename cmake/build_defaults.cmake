# Settings shared by pairfold and a Kokkos that is built in its tree. None reaches a parent project.

if(NOT CMAKE_CXX_STANDARD OR CMAKE_CXX_STANDARD MATCHES "^(98|11|14)$")
  set(CMAKE_CXX_STANDARD 17)
endif()
set(CMAKE_CXX_EXTENSIONS OFF) # nvcc takes no -std=gnu++17.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
  add_compile_options(-fp-model=precise) # Its default is fast math, which loses NaN.
endif()

if(PROJECT_IS_TOP_LEVEL)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
    set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
  endif()
endif()

# Kokkos sends a command to nvcc only if it starts with the compiler, so CUDA builds go uncached.
function(pairfold_use_ccache backends)
  if(PROJECT_IS_TOP_LEVEL AND NOT "CUDA" IN_LIST backends
     AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    find_program(PAIRFOLD_CCACHE ccache)
    if(PAIRFOLD_CCACHE)
      set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env "CCACHE_NAMESPACE=${pairfold_cpu}"
                                      "${PAIRFOLD_CCACHE}" PARENT_SCOPE)
    endif()
  endif()
endfunction()
