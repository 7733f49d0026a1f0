// _cpu: says which features the solvers beside it need, and which of those this CPU has. It runs on
// any CPU, and so links neither them nor nanobind, which may be tuned too.
#include <Python.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "features.hpp"

namespace pairfold::cpu {
namespace {

#ifdef __x86_64__
/// Clang's __builtin_cpu_supports knows too few of the features.
bool reported(unsigned leaf, unsigned subleaf, Register where, unsigned bit) {
  unsigned words[4] = {};
  __get_cpuid_count(leaf, subleaf, &words[0], &words[1], &words[2], &words[3]);
  return ((words[static_cast<int>(where)] >> bit) & 1U) != 0;
}

unsigned saved_state() {
  constexpr unsigned osxsave = 27;
  unsigned low = 0;
  if (reported(1, 0, Register::ecx, osxsave))
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
}

bool present(const Feature& feature) {
  static const unsigned state = saved_state();
  return reported(feature.leaf, feature.subleaf, feature.where, feature.bit) &&
         (state & feature.state) == feature.state;
}
#else
bool present(const Feature&) { return false; }  // none is needed here
#endif

PyObject* needed_features(PyObject*, PyObject*) {
  PyObject* found = PyDict_New();
  for (const Feature* feature = features; found && feature->name; ++feature) {
    if (!feature->needed) continue;
    if (PyDict_SetItemString(found, feature->name, present(*feature) ? Py_True : Py_False) != 0) {
      Py_CLEAR(found);
    }
  }
  return found;
}

PyMethodDef methods[] = {{"needed_features", needed_features, METH_NOARGS, nullptr}, {}};
PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_cpu", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace pairfold::cpu

// NOLINTNEXTLINE(bugprone-reserved-identifier): Python derives this name from the module's.
PyMODINIT_FUNC PyInit__cpu() { return PyModuleDef_Init(&pairfold::cpu::definition); }
