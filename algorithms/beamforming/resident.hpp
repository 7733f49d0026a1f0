// What a plan keeps on its device.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include <pairfold/detail/scratch.hpp>
#include <pairfold/space.hpp>

namespace pairfold::bf {

/// Arrays that last as long as their owner. Its end waits for the kernels that may read them.
template <class ExecutionSpace>
class Resident {
 public:
  explicit Resident(const ExecutionSpace& space) : scratch_(space, options_) {}

  template <class T, class... Extents>
  auto take(Extents... extents) {
    return scratch_.template take<T>(extents...);
  }

  /// A copy of host values, as another type if need be.
  template <class T, class Given>
  Span<T, 1> send(const std::vector<Given>& values) {
    if constexpr (std::is_same_v<T, Given>) {
      return scratch_.send(values);
    } else {
      return scratch_.send(std::vector<T>(values.begin(), values.end()));
    }
  }

 private:
  Options options_;
  detail::Scratch<ExecutionSpace> scratch_;
};

/// The caller's options, with the plan's workspace unless they bring one.
inline Options with_workspace(const Options& options, Workspace& own) {
  return {options.workspace != nullptr ? options.workspace : &own, options.progress};
}

/// A Solver for whichever execution space a Space holds.
template <template <class> class Solver>
class OnSpace {
 public:
  template <class... Arguments>
  explicit OnSpace(const Space& space, const Arguments&... arguments) {
    space.visit([&](const auto& on) {
      solver_ = std::make_unique<Solver<std::decay_t<decltype(on)>>>(on, arguments...);
    });
  }

  template <class... Arguments>
  void run(const Arguments&... arguments) {
    std::visit([&](auto& solver) { solver->run(arguments...); }, solver_);
  }

 private:
  using OnDevice = std::unique_ptr<Solver<Space::Device>>;
  using OnHost = std::unique_ptr<Solver<Space::Host>>;

  std::conditional_t<std::is_same_v<OnDevice, OnHost>, std::variant<OnHost>,
                     std::variant<OnDevice, OnHost>>
      solver_;
};

}  // namespace pairfold::bf
