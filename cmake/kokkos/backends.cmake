# What the user asked of Kokkos, and what a given Kokkos has.

set(pairfold_known_backends CUDA HIP SYCL OPENMP THREADS HPX SERIAL)

function(pairfold_requested_backends result)
  set(requested "")
  foreach(backend IN LISTS pairfold_known_backends)
    if(Kokkos_ENABLE_${backend})
      list(APPEND requested ${backend})
    endif()
  endforeach()
  set(${result} "${requested}" PARENT_SCOPE)
endfunction()

function(pairfold_describe_kokkos version_result backends_result)
  get_target_property(imported Kokkos::kokkos IMPORTED)
  if(imported)
    set(version "${Kokkos_VERSION}")
    set(backends "${Kokkos_DEVICES}")
  else()
    # As a subproject, Kokkos hands neither to its parent.
    get_target_property(folder Kokkos::kokkos SOURCE_DIR)
    get_directory_property(version DIRECTORY "${folder}" DEFINITION Kokkos_VERSION)
    get_directory_property(backends DIRECTORY "${folder}" DEFINITION KOKKOS_ENABLED_DEVICES)
  endif()
  set(${version_result} "${version}" PARENT_SCOPE)
  set(${backends_result} "${backends}" PARENT_SCOPE)
endfunction()

# Stops at a backend that pairfold, or this compiler, cannot build.
function(pairfold_require_supported backends)
  if("HIP" IN_LIST backends)
    message(FATAL_ERROR "pairfold does not support HIP. Its device backends are CUDA and SYCL.")
  endif()
  if("SYCL" IN_LIST backends AND NOT CMAKE_CXX_COMPILER_ID MATCHES "IntelLLVM|Clang")
    message(FATAL_ERROR "SYCL needs a compiler such as icpx, and this is ${CMAKE_CXX_COMPILER}. "
                        "Set CXX for a new build tree, or run `scripts/test sycl`.")
  endif()
endfunction()

# Sets `result` to the reason why such a Kokkos will not do, or to nothing.
function(pairfold_check_kokkos version backends result)
  set(missing ${pairfold_requested_backends})
  list(REMOVE_ITEM missing ${backends})
  list(JOIN missing " " missing)
  list(JOIN backends " " backends)
  set(reason "")
  if(version VERSION_LESS 3.4.01)
    set(reason "Kokkos ${version} is older than 3.4.01")
  elseif(missing)
    set(reason "Kokkos ${version} lacks the requested backend ${missing} (it has ${backends})")
  endif()
  set(${result} "${reason}" PARENT_SCOPE)
endfunction()
