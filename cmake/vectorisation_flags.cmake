# A formula is compiled in its user's file, so the flags that let it vectorise are PUBLIC. They are
# chosen by the compiler of whoever links the library. None of them reorders a sum or assumes that
# values are finite, as -ffast-math would.

option(PAIRFOLD_NATIVE "Tune for the CPU that builds; the result may not run on others" ON)

set(gcc_and_clang_flags -fno-math-errno -fno-trapping-math -ffp-contract=fast)
# At -O2, GCC otherwise vectorises few loops (from 12) or none (before 12).
set(gcc_flags -ftree-vectorize -fvect-cost-model=dynamic)

if(PAIRFOLD_NATIVE AND NOT CMAKE_CROSSCOMPILING)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ppc64)")
    set(native_flag -mcpu=native)
  else()
    set(native_flag -march=native)
  endif()
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(${native_flag} PAIRFOLD_HAS_NATIVE_FLAG)
  if(PAIRFOLD_HAS_NATIVE_FLAG)
    set(PAIRFOLD_NATIVE_FLAGS ${native_flag})
    # With AVX-512 a tile has lanes for whole vectors, but for some CPUs compilers use only halves.
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)")
      list(APPEND PAIRFOLD_NATIVE_FLAGS -mprefer-vector-width=512)
    endif()
    list(APPEND gcc_and_clang_flags ${PAIRFOLD_NATIVE_FLAGS})
  endif()
endif()

target_compile_options(pairfold PUBLIC
  "$<$<COMPILE_LANG_AND_ID:CXX,IntelLLVM>:-fp-model=precise>" # Its default is fast math.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang,IntelLLVM>:${gcc_and_clang_flags}>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${gcc_flags}>")
