#include "starts.hpp"

#include <algorithm>

namespace pairfold::registration {

Fit best_of_starts(Executor& executor, const Rules& rules, const Level& sample, double sigma2,
                   int most_iterations) {
  RegistrationOptions options = rules.options;
  options.stop = 1e-4;  // enough to tell the minima apart
  options.tolerance = 1e-3;
  Rules search{options, Motion::rigid, rules.in_float, 0, 0, 0, rules.radius};
  search.total_weight = total(executor, sample.fixed.masses);
  search.total_mass = total(executor, sample.moving.masses);
  search.moving_per_fixed = rules.moving_per_fixed * search.total_mass / rules.total_mass;

  const auto dimensions = static_cast<int>(sample.fixed.features.extent(0));
  std::vector<Fit> fits;
  for (const HostMatrix& rotation : spread_rotations(dimensions, *options.rotations)) {
    fits.push_back({beside(rotation, zeros(dimensions, 1)), sigma2});
  }

  Iterations iterations(executor, search, sample, static_cast<std::int64_t>(fits.size()));
  const auto improving = [](const Fit& fit) { return fit.state == Fit::State::improving; };
  for (int done = 0; done < most_iterations; ++done) {
    Executor part = executor.inner(1.0 * done / most_iterations, (done + 1.0) / most_iterations);
    iterations.step(part, fits);
    if (std::none_of(fits.begin(), fits.end(), improving)) break;
  }
  const Fit& best = *std::min_element(
      fits.begin(), fits.end(), [](const Fit& a, const Fit& b) { return a.energy < b.energy; });
  // A symmetric shape keeps its orientation, whichever its sample happens to favour.
  return !options.classic && fits.front().energy < best.energy + 0.1 ? fits.front() : best;
}

}  // namespace pairfold::registration
