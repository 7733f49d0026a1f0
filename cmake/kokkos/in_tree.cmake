# Builds Kokkos and Kokkos Kernels as subprojects. These are defaults: a user's -D overrides them.

function(pairfold_default name value)
  if(NOT DEFINED ${name})
    set(${name} ${value} CACHE BOOL "Default chosen by pairfold")
  endif()
endfunction()

function(pairfold_default_backends)
  if(NOT pairfold_requested_backends AND NOT DEFINED Kokkos_ENABLE_OPENMP)
    find_package(OpenMP QUIET COMPONENTS CXX)
    if(OpenMP_CXX_FOUND)
      pairfold_default(Kokkos_ENABLE_OPENMP ON)
    endif()
  endif()
  set(Kokkos_ENABLE_SERIAL ON CACHE BOOL "pairfold always builds the Serial backend" FORCE)
endfunction()

# Kokkos detects the architecture of a visible GPU, and stops when there is none.
function(pairfold_default_cuda_architecture)
  get_cmake_property(variables VARIABLES)
  list(FILTER variables INCLUDE REGEX
       "^Kokkos_ARCH_(KEPLER|MAXWELL|PASCAL|VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL)[0-9]+$")
  foreach(architecture IN LISTS variables)
    if(${architecture})
      return()
    endif()
  endforeach()
  execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE gpus ERROR_QUIET TIMEOUT 20)
  if(NOT gpus MATCHES "GPU [0-9]+:")
    message(STATUS "pairfold: no GPU is visible and no Kokkos_ARCH_* names one; using AMPERE80")
    # Not cached, so that it cannot clash with an architecture that is named later.
    set(Kokkos_ARCH_AMPERE80 ON PARENT_SCOPE)
  endif()
endfunction()

# Keeps warnings and lint out of Kokkos's headers. add_subdirectory(SYSTEM) needs CMake 3.25.
function(pairfold_mark_as_system)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
      set_target_properties(${target} PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${folders}")
    endif()
  endforeach()
endfunction()

function(pairfold_build_in_tree kokkos_source kernels_source)
  pairfold_default_backends()
  if(Kokkos_ENABLE_CUDA)
    pairfold_default_cuda_architecture()
    pairfold_default(Kokkos_ENABLE_CUDA_LAMBDA ON)
    pairfold_default(Kokkos_ENABLE_CUDA_CONSTEXPR ON)
  endif()

  # Kernels are instantiated where they are used, which is far quicker than building them all.
  pairfold_default(KokkosKernels_ADD_DEFAULT_ETI OFF)
  pairfold_default(KokkosKernels_ENABLE_ALL_COMPONENTS OFF)
  pairfold_default(KokkosKernels_ENABLE_COMPONENT_BLAS ON)
  pairfold_default(KokkosKernels_ENABLE_COMPONENT_BATCHED ON)
  pairfold_default(KokkosKernels_ENABLE_SUPERNODAL_SPTRSV OFF) # On, it warns without ETI.
  foreach(library CUBLAS CUSPARSE CUSOLVER)
    pairfold_default(KokkosKernels_ENABLE_TPL_${library} OFF)
  endforeach()

  # Their reports would bury pairfold's; --log-level=STATUS brings them back.
  set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
  add_subdirectory("${kokkos_source}" kokkos)
  add_subdirectory("${kernels_source}" kokkos-kernels)
  pairfold_mark_as_system(kokkoscore kokkoscontainers kokkosalgorithms kokkossimd kokkoskernels)
endfunction()
