// The steps of planning that pass over all positions, on the device.
#include "plan.hpp"

#include <cstring>

#include <pairfold/detail/scramble.hpp>

namespace pairfold::detail::far_field {
namespace {

constexpr Index items_per_leaf = 32;
constexpr std::int64_t frame_sample = 1024;

/// Of a number's bits and its place.
KOKKOS_INLINE_FUNCTION std::uint64_t scrambled(double value, std::uint64_t place) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return scramble(bits + 0x9e3779b97f4a7c15U * (place + 1));
}

struct AddScrambled {
  const double* values;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::uint64_t& sum) const {
    sum += scrambled(values[i], i);
  }
};

struct TakeSample {
  Span<double, 2> rows;
  Span<Point, 1> sample;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    sample(k) = point_in(rows, k * rows.extent(0) / sample.size(), start_column);
  }
};

struct Turn {
  Frame frame;
  Span<double, 2> rows;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    for (int column = 0; column + 3 <= rows.extent(1); column += 3) {
      write_position(rows, i, column, frame.into(point_in(rows, i, column)));
    }
  }
};

struct MiddleOfRow {
  Span<double, 2> rows;
  Span<Index, 1> indices;  // or all rows

  PAIRFOLD_INLINE Point operator()(Index k) const {
    const Index i = indices.size() > 0 ? indices(k) : k;
    const Point start = point_in(rows, i, start_column);
    return rows.extent(1) > 3 ? 0.5 * (start + point_in(rows, i, end_column)) : start;
  }
};

}  // namespace

std::uint64_t fingerprint_of(const Problem& problem, const Located& located) {
  const Form& form = problem.form;
  const Terms& terms = problem.terms;
  std::uint64_t fingerprint = 0;
  for (const double setting : {1.0 * form.targets, 1.0 * form.sources, 1.0 * form.axes,
                               1.0 * form.channels, 1.0 * form.weights, 1.0 * form.tile,
                               form.resolution, terms.tolerance, terms.softening, terms.reach}) {
    fingerprint = scrambled(setting, fingerprint);
  }
  for (const Span<double, 2>& rows : {located.targets, located.sources}) {
    std::uint64_t sum = 0;
    problem.space.visit([&](const auto& instance) {
      reduce_to_host("pairfold::far_field::fingerprint", instance, rows.size(),
                     AddScrambled{rows.data()}, sum);
    });
    fingerprint = scrambled(0, fingerprint) + sum;
  }
  return fingerprint;
}

Frame choose_frame(const Space& space, Span<double, 2> targets, int axes, const Options& options) {
  return space.visit([&](const auto& instance) {
    Arena arena(instance, options);
    const auto sample = arena.take<Point>(std::min(frame_sample, targets.extent(0)));
    for_each("pairfold::far_field::sample", instance, sample.size(), TakeSample{targets, sample});
    return frame_for(arena.download(sample), axes);
  });
}

void turn_into(const Space& space, const Frame& frame, const Located& located) {
  for (const Span<double, 2>& rows : {located.targets, located.sources}) {
    space.visit([&](const auto& instance) {
      for_each("pairfold::far_field::turn", instance, rows.extent(0), Turn{frame, rows});
    });
  }
}

Tree tree_over(const Space& space, Span<double, 2> rows, int axes, const Options& options) {
  return space.visit([&](const auto& instance) {
    const auto sort = [&](const std::vector<Index>& indices) {
      Arena arena(instance, options);
      const MiddleOfRow middle{rows, arena.upload(indices)};
      const std::int64_t count = indices.empty() ? rows.extent(0) : middle.indices.size();
      return arena.download(order_along_curve(instance, arena, middle, count, axes).points);
    };
    return build_tree({Arena(space).download(rows), static_cast<int>(rows.extent(1))}, axes,
                      items_per_leaf, sort);
  });
}

}  // namespace pairfold::detail::far_field
