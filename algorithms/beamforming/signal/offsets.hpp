// The constant that a converter adds to each record of RF.
#pragma once

#include <cmath>

#include <pairfold/arena.hpp>

#include "beamforming/names.hpp"

namespace pairfold::bf {

/// The means of a few neighbouring records. Their weights fall smoothly to both ends, so that the
/// echoes, and those cut off by an end above all, leave next to nothing in them.
template <class Sample, class Real, int Lanes>
struct FindOffsets {
  Span<const Sample, 3> rf;  ///< [sample, row, column]
  Span<Real, 2> offsets;
  Real negligible;  ///< As a share of a record's mean size.

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t runs = divide_up(rf.extent(2), Lanes);
    const std::int64_t row = item / runs;
    const std::int64_t first = item % runs * Lanes;
    const std::int64_t count = Lanes == 1 ? 1 : smaller<std::int64_t>(Lanes, rf.extent(2) - first);
    const Real step = 1 / static_cast<Real>(rf.extent(0) + 1);
    Real sum[Lanes] = {};
    Real size[Lanes] = {};
    Real weights = 0;
    for (std::int64_t n = 0; n < rf.extent(0); ++n) {
      const Real t = static_cast<Real>(n + 1) * step;
      const Real weight = t * (1 - t) * t * (1 - t);
      const Sample* const values = &rf(n, row, first);
      const auto add = [&](std::int64_t stride) {
        backends::for_each_independent(0, count, [&](std::int64_t lane) {
          const auto value = static_cast<Real>(values[lane * stride]);
          sum[lane] += weight * value;
          size[lane] += weight * std::abs(value);
        });
      };
      rf.stride(2) == 1 ? add(1) : add(rf.stride(2));
      weights += weight;
    }
    for (std::int64_t lane = 0; lane < count; ++lane) {
      const bool matters = std::abs(sum[lane]) > negligible * size[lane];
      offsets(row, first + lane) = matters ? sum[lane] / weights : 0;
    }
  }
};

/// `rf` is [sample, channel, frame], and `memory` takes [channel, frame].
template <class ExecutionSpace, class Sample, class Real>
void find_offsets(const ExecutionSpace& space, Span<const Sample, 3> rf, double negligible,
                  Real* memory) {
  constexpr int lanes = backends::run_length<ExecutionSpace, 32>;
  Span<Real, 2> offsets(memory, {rf.extent(1), rf.extent(2)}, rf.reach());
  if (!is_faster(rf, 2, 1)) {
    offsets = offsets.transposed();
    rf = rf.transposed(1, 2);
  }
  detail::for_each("pairfold::beamform::offsets", space,
                   rf.extent(1) * divide_up(rf.extent(2), lanes),
                   FindOffsets<Sample, Real, lanes>{rf, offsets, static_cast<Real>(negligible)});
}

}  // namespace pairfold::bf
