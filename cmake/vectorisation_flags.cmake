# A formula is compiled in its user's file, so the flags that let it vectorise are PUBLIC. They are
# chosen by the compiler of whoever links the library. None of them reorders a sum or assumes that
# values are finite, as -ffast-math would.

set(gcc_and_clang_flags -fno-math-errno -fno-trapping-math -ffp-contract=fast
                        ${PAIRFOLD_NATIVE_FLAGS})
# At -O2, GCC otherwise vectorises few loops (from 12) or none (before 12).
set(gcc_flags -ftree-vectorize -fvect-cost-model=dynamic)

target_compile_options(pairfold PUBLIC
  # Its default is fast math, and it warns that -ffp-contract amends the model.
  "$<$<COMPILE_LANG_AND_ID:CXX,IntelLLVM>:-fp-model=precise;-Wno-overriding-option>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang,IntelLLVM>:${gcc_and_clang_flags}>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${gcc_flags}>")

# No source reads this. It changes each command when the tree is configured on another CPU.
add_compile_definitions(PAIRFOLD_CPU_${pairfold_cpu})
