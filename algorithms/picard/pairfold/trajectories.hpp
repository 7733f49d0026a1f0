// The options and results of Chebyshev-Picard integration. A state has S components: x for a
// first-order equation, and x followed by v for a second-order one.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <pairfold/error.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>
#include <pairfold/verdict.hpp>

namespace pairfold {

/// `to` may be before `from`, or equal to it.
struct Interval {
  double from = 0;
  double to = 0;
};

/// Equal segments, each iterated until two successive changes are under the limit.
struct FixedSegments {
  std::int64_t count = 1;
  /// On the largest change of v at any node (of x, in a first-order equation), in its own unit.
  double limit = 1e-12;
};

/// The options of every integration.
struct PicardOptions : SolverOptions {
  /// The error allowed in a segment, in each component relative to its own size there. In an orbit
  /// it is relative to the largest component of x, and of v. Less than epsilon counts as epsilon.
  double tolerance = 1e-12;
  /// Added to the error allowed, for a solution whose small values do not matter.
  double absolute_tolerance = 0;
  /// The longest segment, or 0 for no limit.
  double max_step = 0;
  std::int64_t max_segments = 1'000'000;

  /// If set, it replaces the four options above.
  std::optional<FixedSegments> fixed;

  /// Of each segment's polynomials: 4 to 1024. One less than a multiple of 8 wastes no SIMD lanes.
  int degree = 23;
  /// For one segment: 8 to 10,000.
  int max_iterations = 60;

  /// Times at which the force jumps, in any order. A segment ends at each, and the force is
  /// evaluated only on either side of it.
  std::vector<double> discontinuities{};
  /// With adaptive segments, your own force is looked at this many times over the run or more, so
  /// that a brief one does not fall between two nodes. 0 leaves it to the nodes.
  std::int64_t force_samples = 1000;
};

/// How one member's integration ended.
struct Outcome {
  enum class Status : std::int32_t {
    finished,
    stopped,          ///< by an event
    unresolved,       ///< at its end, but see `first_unresolved`
    not_converged,    ///< a fixed segment used up `max_iterations`
    not_finite,       ///< the start, the force or an event function gave NaN or infinity
    step_too_small,   ///< a singularity, such as a collision
    out_of_segments,  ///< `max_segments`, or the capacity for coefficients
    impact,           ///< an orbit came down on its body's surface
  };

  Status status = Status::finished;
  double time = 0;  ///< reached
  std::int64_t segments = 0;
  std::int64_t rejected_segments = 0;
  /// Each of these is one call per node, of the force and of its `correction`.
  std::int64_t iterations = 0;
  std::int64_t corrections = 0;
  std::int64_t crossings = 0;  ///< found, whether or not there was room for them
  /// The first fixed segment that is too long for its degree, or the first segment whose events
  /// could not be told apart; -1 if there is none.
  std::int64_t first_unresolved = -1;

  KOKKOS_FUNCTION bool succeeded() const { return status <= Status::stopped; }
};

/// The enumerator's own name, such as "not_finite".
const char* name_of(Outcome::Status status);

/// On a whole ensemble: wrong if every member failed, and partly wrong if some did. The reason is
/// that of the first failure. The call fences.
Verdict verdict_on(const Space& space, Span<const Outcome, 1> outcomes);

/// A zero of an event function.
struct Crossing {
  double time = 0;
  std::int32_t event = 0;  ///< which component of the function
  bool rising = false;     ///< with time, whichever way the integration runs
};

/// Where the results for N members go. All but the first two may be left out.
template <class Real>
struct Trajectories {
  Span<Real, 2> end{};          ///< N x S: the state at the time reached. It may be `start` itself.
  Span<Outcome, 1> outcomes{};  ///< N

  /// K times in any order, on either side of `from` but not past `to`.
  std::vector<double> sample_times{};
  Span<Real, 3> samples{};  ///< N x K x S; NaN at times that a member did not reach

  /// N x capacity x S x (degree + 1): a component is sum_k c_k T_k(tau), with tau from -1 to 1.
  Span<Real, 4> coefficients{};
  Span<double, 2> boundaries{};  ///< N x (capacity + 1): the times at which segments meet

  Span<Crossing, 2> crossings{};    ///< N x room, in the order met
  Span<Real, 3> crossing_states{};  ///< N x room x S; optional even with `crossings`

  /// Only from `propagate`: the derivative of component i of a state by component j of the start.
  Span<Real, 3> transitions{};         ///< N x S x S, at the time reached
  Span<Real, 4> sample_transitions{};  ///< N x K x S x S
};

/// Fills `samples` at `sample_times` from the `coefficients`, `boundaries` and `outcomes` that an
/// integration left. Times outside a member's run give NaN.
void sample_segments(const Space& space, const Trajectories<double>& saved,
                     const Options& options = {});
void sample_segments(const Space& space, const Trajectories<float>& saved,
                     const Options& options = {});

}  // namespace pairfold
