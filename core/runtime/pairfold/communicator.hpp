#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <string>

namespace pairfold {

namespace detail {
struct Exchange;
}

/// Processes that share the work of each call whose options name them. Every rank makes the same
/// calls on the same inputs, and gets the whole result. <pairfold/mpi.hpp> has one for MPI.
class Communicator {
 public:
  virtual ~Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }

  /// Runs `work` on every rank, and waits for all. If it throws on one, it throws on each with that
  /// message, also from any call of pairfold's in which the others are waiting. Every call already
  /// runs like this; use it for your own steps between them, such as reading a file.
  void together(const std::function<void()>& work);

 protected:
  Communicator(int rank, int size) : rank_(rank), size_(size) {}

 private:
  friend struct detail::Exchange;

  /// Rank r has filled block r of `size()` blocks in host memory. Afterwards every rank has all.
  virtual void all_gather(void* blocks, std::size_t bytes_per_block) = 0;

  /// Tells the others what this rank is about to do, or how it failed. Throws if a rank has failed,
  /// and throws `mismatch` if their signatures differ.
  void meet(std::uint64_t signature, const std::string& mismatch,
            const std::exception_ptr& failure);

  int rank_;
  int size_;
  std::exception_ptr shared_failure_;  // every rank has heard of this one
};

}  // namespace pairfold
