// What a plan keeps on its device.
#pragma once

#include <vector>

#include <pairfold/detail/scratch.hpp>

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
  return {options.workspace != nullptr ? options.workspace : &own, options.progress,
          options.communicator};
}

}  // namespace pairfold::bf
