#pragma once

#include <memory>
#include <type_traits>
#include <utility>
#include <variant>

#include <pairfold/detail/ranks.hpp>
#include <pairfold/space.hpp>

namespace pairfold::detail {

/// A plan's Solver, for whichever execution space a Space holds.
template <template <class> class Solver>
class OnSpace {
 public:
  template <class... Arguments>
  explicit OnSpace(const Space& space, Arguments&&... arguments) {
    space.visit([&](const auto& instance) {
      solver_ = std::make_unique<Solver<std::decay_t<decltype(instance)>>>(
          instance, std::forward<Arguments>(arguments)...);
    });
  }

  /// Calls `function(solver)` as the whole of a public call.
  template <class Function>
  auto visit(const Options& options, const Function& function) const {
    return together(options, [&] {
      return std::visit([&](const auto& solver) { return function(*solver); }, solver_);
    });
  }

 private:
  using OnDevice = std::unique_ptr<Solver<Space::Device>>;
  using OnHost = std::unique_ptr<Solver<Space::Host>>;

  std::conditional_t<std::is_same_v<OnDevice, OnHost>, std::variant<OnHost>,
                     std::variant<OnDevice, OnHost>>
      solver_;
};

}  // namespace pairfold::detail
