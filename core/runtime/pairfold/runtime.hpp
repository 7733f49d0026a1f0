#pragma once

namespace pairfold {

/// Starts Kokkos, without its start-up advice, and stops it when destroyed. Views and workspaces
/// must be destroyed first. A program that starts Kokkos itself does not need this class.
class Runtime {
 public:
  /// What a build for a device does on a machine where it finds none.
  enum class WithoutDevice {
    refuse,   ///< Throw pairfold::Error, which says what is missing.
    use_host  ///< Start only the host's execution space. Pass default_space() to the solvers.
  };

  Runtime() : Runtime(WithoutDevice::refuse) {}
  explicit Runtime(WithoutDevice choice);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  Runtime(Runtime&&) = delete;
  Runtime& operator=(Runtime&&) = delete;

 private:
  bool owner_;  // false when Kokkos was running already
};

}  // namespace pairfold
