#include "costs.hpp"

#include <pairfold/backends/device.hpp>

namespace pairfold::detail::far_field {

Costs::Costs(const Problem& problem, const Structure& structure, int axes, double error)
    : per_pair(problem.terms.pair_cycles) {
  constexpr double per_multiply_add = 0.17;
  const double digits = -std::log10(error);
  const double components = structure.weights * structure.channel_count();
  const double nodes = std::pow(1.36 * digits + 0.5, axes);
  const double skeleton = std::cbrt(components) * (axes == 3   ? 4.5 * digits * digits
                                                   : axes == 2 ? 5 * digits
                                                               : 1.5 * digits) +
                          4;
  const double rank =
      std::cbrt(components) * (axes == 3 ? 0.5 * digits * digits : 1.5 * digits) + 4;
  per_translation = structure.columns * (2 * skeleton * rank * per_multiply_add + 40);
  per_box = structure.columns * per_multiply_add * skeleton *
            (2 * skeleton + (structure.weights + structure.channel_count()) * nodes);

  const double offsets = std::pow(7, axes) - std::pow(3, axes);
  const double sides = structure.even ? 1 : 2;
  const double sampled = sides * (offsets / 2 * skeleton * skeleton + nodes * nodes);
  const double factorised =
      sides * skeleton * (offsets / 2 * skeleton * rank + components * nodes * nodes / 2);
  setup = 3e6 + sampled * structure.weights * (20 + per_pair) + factorised;
  if (!problem.space.is_host()) setup *= backends::device_speedup();

  const double near = std::pow(3, axes);
  const double far = near * far_per_near(axes) * per_translation + per_box;
  // A smaller leaf would leave many lanes empty.
  best_leaf = std::max(std::sqrt(far / (near * per_pair)), 1.2 * problem.form.tile);
  best_per_target = near * per_pair * best_leaf + far / best_leaf + 2 * per_point;
}

}  // namespace pairfold::detail::far_field
