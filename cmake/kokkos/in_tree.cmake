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

function(pairfold_named_cuda_architectures result)
  get_cmake_property(variables VARIABLES)
  list(FILTER variables INCLUDE REGEX
       "^Kokkos_ARCH_(KEPLER|MAXWELL|PASCAL|VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL)[0-9]+$")
  set(named "")
  foreach(architecture IN LISTS variables)
    if(${architecture})
      list(APPEND named ${architecture})
    endif()
  endforeach()
  set(${result} "${named}" PARENT_SCOPE)
endfunction()

# Kokkos detects the architecture of a visible GPU, and stops when there is none.
function(pairfold_default_cuda_architecture)
  pairfold_named_cuda_architectures(named)
  if(named)
    return()
  endif()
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
  if(Kokkos_ENABLE_SYCL)
    pairfold_default(Kokkos_ENABLE_ONEDPL OFF)
    pairfold_default(Kokkos_ENABLE_SYCL_RELOCATABLE_DEVICE_CODE OFF)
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
  if(PAIRFOLD_KOKKOS_ORIGIN STREQUAL "distro")
    # Its many small files would each spend their time on the same headers.
    set_target_properties(kokkoscore kokkoskernels PROPERTIES UNITY_BUILD ON
                                                              UNITY_BUILD_BATCH_SIZE 0)
    set(clashing Kokkos_Error.cpp Kokkos_HostSpace.cpp)
    list(TRANSFORM clashing PREPEND "${kokkos_source}/core/src/impl/")
    set_source_files_properties(${clashing} TARGET_DIRECTORY kokkoscore
                                PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  if(Kokkos_ENABLE_SYCL)
    # Kernels are compiled when they first run, so each gets an image of its own. Kokkos 3.4 lacks
    # the other two flags: for device code that needs no linking, and for more than 2^31 threads.
    set(flags -fsycl-device-code-split=per_kernel)
    if(NOT Kokkos_ENABLE_SYCL_RELOCATABLE_DEVICE_CODE)
      list(APPEND flags -fno-sycl-rdc)
    endif()
    target_compile_options(kokkoscore PUBLIC ${flags} -fno-sycl-id-queries-fit-in-int)
    target_link_options(kokkoscore PUBLIC ${flags})
    target_compile_options(kokkoscore PRIVATE -w)
    target_compile_options(kokkoskernels PRIVATE -w)
  endif()
  pairfold_mark_as_system(kokkoscore kokkoscontainers kokkosalgorithms kokkossimd kokkoskernels)
endfunction()
