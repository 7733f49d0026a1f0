// This file has the solvers' tuning flags, so it must hold only constants and no code.
#include "features.hpp"

// The compiler defines __NAME__ as 1 for each feature that it may use.
#define PAIRFOLD_TEXT(macro) #macro
#define PAIRFOLD_IS_ONE(macro) (PAIRFOLD_TEXT(macro)[0] == '1')
#define PAIRFOLD_FEATURE(name, leaf, subleaf, where, bit, state) \
  { #name, PAIRFOLD_IS_ONE(__##name##__), leaf, subleaf, Register::where, bit, state }

namespace pairfold::cpu {

constexpr unsigned extended = 0x80000001;
constexpr unsigned ymm = 0x6, zmm = 0xe6, apx = 0x80000;

// Those that compilers use unasked. Others, such as RDRAND, may be missing without harm.
constexpr Feature features[] = {PAIRFOLD_FEATURE(SSE3, 1, 0, ecx, 0, 0),
                                PAIRFOLD_FEATURE(SSSE3, 1, 0, ecx, 9, 0),
                                PAIRFOLD_FEATURE(FMA, 1, 0, ecx, 12, ymm),
                                PAIRFOLD_FEATURE(SSE4_1, 1, 0, ecx, 19, 0),
                                PAIRFOLD_FEATURE(SSE4_2, 1, 0, ecx, 20, 0),
                                PAIRFOLD_FEATURE(MOVBE, 1, 0, ecx, 22, 0),
                                PAIRFOLD_FEATURE(POPCNT, 1, 0, ecx, 23, 0),
                                PAIRFOLD_FEATURE(AVX, 1, 0, ecx, 28, ymm),
                                PAIRFOLD_FEATURE(F16C, 1, 0, ecx, 29, ymm),
                                PAIRFOLD_FEATURE(BMI, 7, 0, ebx, 3, 0),
                                PAIRFOLD_FEATURE(AVX2, 7, 0, ebx, 5, ymm),
                                PAIRFOLD_FEATURE(BMI2, 7, 0, ebx, 8, 0),
                                PAIRFOLD_FEATURE(AVX512F, 7, 0, ebx, 16, zmm),
                                PAIRFOLD_FEATURE(AVX512DQ, 7, 0, ebx, 17, zmm),
                                PAIRFOLD_FEATURE(AVX512IFMA, 7, 0, ebx, 21, zmm),
                                PAIRFOLD_FEATURE(AVX512ER, 7, 0, ebx, 27, zmm),
                                PAIRFOLD_FEATURE(AVX512CD, 7, 0, ebx, 28, zmm),
                                PAIRFOLD_FEATURE(AVX512BW, 7, 0, ebx, 30, zmm),
                                PAIRFOLD_FEATURE(AVX512VL, 7, 0, ebx, 31, zmm),
                                PAIRFOLD_FEATURE(AVX512VBMI, 7, 0, ecx, 1, zmm),
                                PAIRFOLD_FEATURE(AVX512VBMI2, 7, 0, ecx, 6, zmm),
                                PAIRFOLD_FEATURE(GFNI, 7, 0, ecx, 8, 0),
                                PAIRFOLD_FEATURE(AVX512VNNI, 7, 0, ecx, 11, zmm),
                                PAIRFOLD_FEATURE(AVX512BITALG, 7, 0, ecx, 12, zmm),
                                PAIRFOLD_FEATURE(AVX512VPOPCNTDQ, 7, 0, ecx, 14, zmm),
                                PAIRFOLD_FEATURE(AVX512FP16, 7, 0, edx, 23, zmm),
                                PAIRFOLD_FEATURE(AVXVNNI, 7, 1, eax, 4, ymm),
                                PAIRFOLD_FEATURE(AVX512BF16, 7, 1, eax, 5, zmm),
                                PAIRFOLD_FEATURE(AVXIFMA, 7, 1, eax, 23, ymm),
                                PAIRFOLD_FEATURE(AVXVNNIINT8, 7, 1, edx, 4, ymm),
                                PAIRFOLD_FEATURE(AVXNECONVERT, 7, 1, edx, 5, ymm),
                                PAIRFOLD_FEATURE(AVXVNNIINT16, 7, 1, edx, 10, ymm),
                                PAIRFOLD_FEATURE(APX_F, 7, 1, edx, 21, apx),
                                PAIRFOLD_FEATURE(LZCNT, extended, 0, ecx, 5, 0),
                                PAIRFOLD_FEATURE(SSE4A, extended, 0, ecx, 6, 0),
                                PAIRFOLD_FEATURE(XOP, extended, 0, ecx, 11, ymm),
                                PAIRFOLD_FEATURE(FMA4, extended, 0, ecx, 16, ymm),
                                PAIRFOLD_FEATURE(TBM, extended, 0, ecx, 21, 0),
                                {}};

}  // namespace pairfold::cpu
