// Turns a gravity field and the other forces into what a kernel reads.
#pragma once

#include <cstddef>
#include <vector>

#include <pairfold/arena.hpp>

#include "perturbations.hpp"

namespace pairfold::orbits {

/// Holds all the tables in one block, which reaches a device in one copy.
template <class Real>
class ForceModel {
 public:
  /// Checks the field. The forces must have passed `require_forces`.
  ForceModel(const detail::Call& call, const Gravity& gravity, const OrbitOptions& options);

  /// It reads this model's memory or the arena's, so both must outlive it.
  Perturbations<Real> lend(Arena& arena) const;

  /// Whether `packed_correction` can be other than zero, and whether it reads the velocity.
  bool corrects() const;
  bool takes_velocity() const { return takes_velocity_; }
  /// Of a segment, in segments of two-body and J2 gravity.
  int cost() const { return cost_; }

 private:
  template <class T>
  std::size_t append(const std::vector<T>& values);

  Perturbations<Real> forces_;  // without its pointers into the block
  std::vector<std::byte> block_;
  struct {
    std::size_t series, third_bodies, layers, finite_burns, impulses, terms;
  } offsets_{};
  bool takes_velocity_ = false;
  int cost_ = 1;
};

}  // namespace pairfold::orbits
