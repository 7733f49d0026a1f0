// The ranks that mpirun has started. All read the inputs and compute; the first one writes.
#pragma once

#include <pairfold/communicator.hpp>

#include <memory>

namespace pairfold::cli {

/// Starts MPI if this process is one of several, and stops it when destroyed. On all ranks but the
/// first, it silences standard output and error.
class World {
 public:
  World();
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  /// Null for a process on its own.
  static Communicator* communicator() { return ranks_.get(); }

  /// Whether this is the rank that writes.
  static bool leads() { return !ranks_ || ranks_->rank() == 0; }

 private:
  static inline std::unique_ptr<Communicator> ranks_;
};

}  // namespace pairfold::cli
