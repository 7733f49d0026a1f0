option(PAIRFOLD_WERROR "Treat compiler warnings in pairfold's own code as errors" OFF)

# pairfold_warnings(TARGET)
function(pairfold_warnings target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor
                                             -Wimplicit-fallthrough)
    # icpx blames the caller for a deprecated function inside libstdc++ 12's stable_sort.
    target_compile_options(${target} PRIVATE
                           $<$<CXX_COMPILER_ID:IntelLLVM>:-Wno-deprecated-declarations>)
    if(PAIRFOLD_WERROR)
      target_compile_options(${target} PRIVATE -Werror)
    endif()
  endif()

  # Kokkos spells this variable one way in tree and the other way when installed.
  if(KOKKOS_CXX_COMPILER_ID STREQUAL "NVIDIA" OR Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    set(nvcc_flags
        # nvcc only warns when device code calls a host function, and the kernel is then wrong.
        # These two are `--Werror cross-execution-space-call`, which Kokkos 3's wrapper misroutes.
        "SHELL:-Xcudafe --diag_error=h_hd_illegal_call"
        "SHELL:-Xcudafe --diag_error=h_hd_illegal_call_generic"
        # nvcc leaves `#pragma unroll` in the code that it hands to the host compiler.
        -Wno-unknown-pragmas)
    # A target that does not link Kokkos never meets nvcc.
    set(uses_kokkos "$<IN_LIST:KOKKOS_DEPENDENCE,$<TARGET_PROPERTY:COMPILE_DEFINITIONS>>")
    target_compile_options(${target} PRIVATE "$<${uses_kokkos}:${nvcc_flags}>")
  endif()
endfunction()
