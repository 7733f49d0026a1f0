#pragma once

namespace pairfold::cpu {

enum class Register { eax, ebx, ecx, edx };

/// An extension of x86-64, and where CPUID reports it.
struct Feature {
  const char* name;
  bool needed;  ///< whether the solvers were compiled for it
  unsigned leaf, subleaf;
  Register where;
  unsigned bit;
  unsigned state;  ///< the bits of XCR0 for registers that the operating system must save
};

/// The last has no name.
extern const Feature features[];

}  // namespace pairfold::cpu
