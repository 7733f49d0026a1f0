#pragma once

#include <Kokkos_Core.hpp>
#include <type_traits>
#include <variant>

namespace pairfold {

/// Where a compiled solver runs: an instance of Kokkos's default execution space, or of its default
/// host execution space. Either converts to a Space.
class Space {
 public:
  using Device = Kokkos::DefaultExecutionSpace;
  using Host = Kokkos::DefaultHostExecutionSpace;

  template <class ExecutionSpace, std::enable_if_t<std::is_same_v<ExecutionSpace, Device> ||
                                                       std::is_same_v<ExecutionSpace, Host>,
                                                   int> = 0>
  Space(const ExecutionSpace& instance) : instance_(instance) {}  // NOLINT(*explicit*)

  bool is_host() const { return std::holds_alternative<Host>(instance_); }

  /// Calls `function(instance)` with the instance's own type.
  template <class Function>
  decltype(auto) visit(const Function& function) const {
    return std::visit(function, instance_);
  }

 private:
  std::conditional_t<std::is_same_v<Device, Host>, std::variant<Host>, std::variant<Device, Host>>
      instance_;
};

/// The default instance of the device, or of the host if a Runtime has started without the device.
Space default_space();

}  // namespace pairfold
