#include "extrapolation.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::registration {

/// Roughly the mean product of the displacements that two changes of a map cause.
double Extrapolation::overlap(const HostMatrix& a, const HostMatrix& b) const {
  const int d = a.rows;
  return radius_ * radius_ / d * inner(block(a, 0, d, 0, d), block(b, 0, d, 0, d)) +
         inner(block(a, 0, d, d, 1), block(b, 0, d, d, 1));
}

std::optional<HostMatrix> Extrapolation::map_beyond(const HostMatrix& from, const HostMatrix& to,
                                                    double reach) {
  constexpr std::size_t most_steps = 6;
  const HostMatrix change = to - from;
  if (steps_.size() == most_steps) steps_.pop_front();
  const auto earlier = static_cast<int>(steps_.size());
  steps_.push_back({change, to});
  if (earlier == 0) return std::nullopt;

  // The mixture of the steps whose change is least.
  const auto difference = [&](int i) { return steps_[i].change - change; };
  const HostMatrix gram = HostMatrix::from(
      earlier, earlier, [&](int i, int j) { return overlap(difference(i), difference(j)); });
  const HostMatrix shares =
      pseudo_inverse(gram, 1e-10 * inner(gram, identity(earlier))) *
      HostMatrix::from(earlier, 1, [&](int i, int) { return -overlap(difference(i), change); });
  HostMatrix jump = zeros(to.rows, to.columns);
  for (int i = 0; i < earlier; ++i) jump = jump + shares(i, 0) * (steps_[i].end - to);
  // Against EM's own direction lie saddles, not minima.
  if (!(overlap(jump, change) > 0)) return std::nullopt;

  const HostMatrix map = to + std::min(1.0, reach / std::sqrt(overlap(jump, jump))) * jump;
  if (!rigid_) return map;
  const int d = to.rows;
  const HostMatrix linear = block(map, 0, d, 0, d);
  const HostMatrix kept = block(to, 0, d, 0, d);
  const double size = std::sqrt((scale_ ? inner(linear, linear) : inner(kept, kept)) / d);
  return beside(size * nearest_rotation(linear, identity(d)), block(map, 0, d, d, 1));
}

std::optional<double> Extrapolation::sigma2_beyond(double from, double to) {
  constexpr double fastest = 0.8;
  constexpr double at_rest = 0.999;
  const double fall = to / from;
  if (fall <= fastest || fall >= at_rest) return std::nullopt;
  haste_ = std::min(1.5 * haste_, std::log(fastest) / std::log(fall));
  return from * std::pow(fall, haste_);
}

}  // namespace pairfold::registration
