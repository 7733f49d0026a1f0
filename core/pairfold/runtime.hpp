#pragma once

namespace pairfold {

/// Starts Kokkos, without its start-up advice, and stops it when destroyed. Views and workspaces
/// must be destroyed first. A program that starts Kokkos itself does not need this class.
class Runtime {
 public:
  Runtime();
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  Runtime(Runtime&&) = delete;
  Runtime& operator=(Runtime&&) = delete;

 private:
  bool owner_;  // false when Kokkos was running already
};

}  // namespace pairfold
