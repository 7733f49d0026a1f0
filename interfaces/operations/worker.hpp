// Runs an interpreter's operations in turn on one thread. Kokkos lets only the thread that started
// it launch OpenMP kernels, and an interpreter may call from any.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "value.hpp"

namespace pairfold::operations {

struct Task;

/// One call, which starts at once or after those before it. The arguments' memory must outlast it.
class AsyncCall {
 public:
  /// `allocate` is asked for large results. It runs on the caller's thread, inside result().
  AsyncCall(std::string operation, Record arguments, Language language, Allocator allocate = {});
  ~AsyncCall();
  AsyncCall(const AsyncCall&) = delete;
  AsyncCall& operator=(const AsyncCall&) = delete;

  /// A file descriptor that becomes readable when the call has ended, or wants memory. An
  /// interpreter can wait on it by its own means, which heed its signals and its other threads.
  int descriptor() const;

  /// Asks the call to stop, at the end of its present chunk of work.
  void cancel();

  /// Waits, and returns the results or throws what the call threw. If they are not sound, they
  /// have a record `verdict`, with the texts `failures` and `doubts`.
  Record result();

 private:
  std::shared_ptr<Task> task_;
};

/// Destroys a plan, without waiting for that.
void release_plan(std::int64_t handle);

/// An operation's options, with the members of `Option` as fields. It starts no thread.
std::vector<Record> describe_options(const std::string& operation);

/// Cancels all calls, destroys all plans and stops Kokkos. Later calls fail.
void shut_down();

}  // namespace pairfold::operations
