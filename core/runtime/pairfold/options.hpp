#pragma once

#include <functional>

#include <pairfold/communicator.hpp>
#include <pairfold/workspace.hpp>

namespace pairfold {

/// Receives the fraction of the work that is done, and returns false to cancel the call.
using Progress = std::function<bool(double)>;

/// What every call accepts.
struct Options {
  /// Temporary storage to reuse. Without it a call allocates its own, and fences to free it.
  Workspace* workspace = nullptr;

  /// If set, the call runs in bounded chunks and fences and reports after each. Cancelling throws
  /// pairfold::Cancelled.
  Progress progress = {};

  /// If set, its ranks share the work. Each makes the same call, and gets the whole result.
  Communicator* communicator = nullptr;
};

/// What every compiled solver accepts.
struct SolverOptions : Options {
  /// Scan the input arrays, and throw pairfold::Error at a NaN or an infinity. It costs a fence.
  bool check_finite = false;
};

}  // namespace pairfold
