#include "stages.hpp"

#include <algorithm>
#include <cmath>

#include "geodesic.hpp"
#include "registration/fit/starts.hpp"
#include "registration/transform.hpp"

namespace pairfold::registration {
namespace {

/// More Gaussians than this would only follow single points. Narrow ones need more to cover the
/// set.
std::int64_t rank_for(std::int64_t points, double beta) {
  const double usual = std::clamp(static_cast<double>(points) / 18, 130.0, 250.0);
  return std::min<std::int64_t>(points,
                                std::lround(usual * std::clamp(std::pow(0.6 / beta, 2), 1.0, 6.0)));
}

WarpKernel kernel_for(Executor& executor, const Anchors& anchors, double unit,
                      const RegistrationOptions& options) {
  const auto d = static_cast<int>(anchors.moving.features.extent(0));
  WarpKernel kernel{0, options.geodesic.value_or(0)};
  if (kernel.geodesic > 0 || (!options.geodesic && d == 3 && anchors.moving.size() >= 2000)) {
    const Unfolded unfolded = unfold(executor, anchors.tree, d);
    kernel.geodesic = options.geodesic.value_or(unfolded.has_limbs ? 0.35 : 0);
    kernel.unfolded = post_matrices(executor, {unfolded.coordinates}).layer(0, 0);
  }
  kernel.beta = options.beta ? *options.beta / unit : kernel.geodesic > 0 || d == 2 ? 1 : 0.6;
  return kernel;
}

Matrix with_ones(Executor& executor, Matrix points) {
  const auto d = static_cast<int>(points.extent(0));
  const Matrix features = executor.take<double>(d + 1, points.extent(1));
  map_points(executor, points, zeros(d, 1), unmoved(d), features);
  return features;
}

int depth_for_cells(const SortedCloud& cloud, std::int64_t cells) {
  const int depth = cloud.order.depth_with(cells);
  return 5 * cloud.order.cells(depth) > 3 * cloud.size() ? cloud.order.full_depth() : depth;
}

/// Where the cells of one depth start among those of a greater one.
Span<Index, 1> nested_starts(Executor& executor, const CurveOrder& order, int coarser, int finer) {
  const Span<Index, 1> starts = order.cell_starts(executor, coarser);
  if (finer == order.full_depth()) return starts;
  Executor temporary = executor.inner();
  const Span<Index, 1> fine = order.cell_starts(temporary, finer);
  const auto numbers = temporary.take<Index>(order.indices().size() + 1);
  temporary.for_each(
      "pairfold::registration::number_cells", fine.size(),
      KOKKOS_LAMBDA(std::int64_t cell) { numbers(fine(cell)) = static_cast<Index>(cell); });
  temporary.for_each(
      "pairfold::registration::nest_cells", starts.size(),
      KOKKOS_LAMBDA(std::int64_t cell) { starts(cell) = numbers(starts(cell)); });
  return starts;
}

/// Beyond a step by a share of it, with a pose that is still a similarity.
HostMatrix carried_on(const HostMatrix& from, const HostMatrix& to, double momentum) {
  const int d = to.rows;
  const HostMatrix beyond = to + momentum * (to - from);
  const HostMatrix linear = block(beyond, 0, d, 0, d);
  const double scale = scale_of(block(to, 0, d, 0, d));
  const double growth = std::pow(scale / scale_of(block(from, 0, d, 0, d)), momentum);
  return beside(scale * growth * nearest_rotation(linear, identity(d)),
                block(beyond, 0, d, d, to.columns - d));
}

}  // namespace

Stages::Stages(Executor& executor, const Scans& scans, const Anchors& anchors,
               const RegistrationOptions& options)
    : scans_(scans),
      anchors_(anchors),
      given_(options),
      options_(options),
      unit_(options.normalize ? 1 : scans.frames.unit),
      kernel_(kernel_for(executor, anchors,
                         options.normalize ? 1 : unit_ * scans.frames.moving_radius, options)),
      rank_(rank_for(anchors.moving.size(), kernel_.beta)),
      factor_(executor, with_ones(executor, anchors.moving.features), kernel_, rank_) {
  options_.scale = true;
  options_.outliers = options.outliers.value_or(0.01);
  options_.landmark_error = scans.landmarks.error;
  Executor part = executor.inner(0, 1);
  factor_.refine_up_to(part, 1e-12, rank_, 0);
}

Rules Stages::rules(Executor& executor) const {
  const double mass = total(executor, anchors_.moving.masses);
  return {options_,
          Motion::nonrigid,
          options_.float_pairs || *options_.tolerance >= 1e-6,
          total(executor, anchors_.fixed.masses),
          mass,
          mass / outlier_volume(1, scans_.dimensions()),
          1,
          whole_};
}

std::vector<Stages::Stage> Stages::schedule(double sigma2) const {
  const auto rank = [&](double share) {
    return std::max<std::int64_t>(80, std::lround(share * static_cast<double>(rank_)));
  };
  const std::int64_t most = std::max(anchors_.fixed.size(), anchors_.moving.size());
  std::vector<Stage> stages{{500, rank(0.32), 0.1, 0.05},
                            {std::min<std::int64_t>(2500, most / 3), rank(0.64), 0.015, 0.02}};
  stages.back().cells = std::max(stages.back().cells, stages.front().cells);
  if (most > 15'000) stages.push_back({5000, rank(1), 0.02, 0});
  stages.push_back({most, rank(1), 0.01, 0});
  while (stages.size() > 1 && width_at(stages.front()) > 3 * std::sqrt(sigma2)) {
    stages.erase(stages.begin());
  }
  return stages;
}

double Stages::width_at(const Stage& stage) const {
  const auto width = [&](const SortedCloud& cloud) {
    return cloud.order.width(depth_for_cells(cloud, stage.cells));
  };
  return std::max({width(anchors_.fixed), width(anchors_.moving), anchors_.merged_width});
}

Level Stages::level_at(Executor& executor, const Rules& rules, const Stage& stage) const {
  SortedCloud moving = anchors_.moving;
  moving.features = factor_.features().slice(
      0, 0, scans_.dimensions() + 1 + std::min(stage.rank, factor_.rank()));
  const int depth = depth_for_cells(moving, stage.cells);
  Level level{anchors_.fixed.merged(executor, depth_for_cells(anchors_.fixed, stage.cells)),
              moving.merged(executor, depth), anchors_.fixed_landmarks,
              gather(executor, moving.features, anchors_.moving_landmarks)};
  // A cell may hold parts of two limbs, so those need more cells for each feature.
  const int coarser =
      moving.order.depth_with((kernel_.geodesic > 0 ? 5 : 2) * moving.features.extent(0));
  if (3 * moving.order.cells(coarser) < 2 * level.moving.size()) {
    level.merged = merge_features(executor, level.moving,
                                  nested_starts(executor, moving.order, coarser, depth),
                                  rules.total_weight / rules.total_mass);
  }
  return level;
}

Warped Stages::run(Executor& executor, const Stage& stage, int most, const Fit& start) {
  const Rules own = rules(executor);
  options_.lambda = given_.lambda ? *given_.lambda * unit_ * unit_
                                  : (whole_ ? 1 : 100) * stage.stiffness * own.total_weight;
  const Level level = level_at(executor, own, stage);
  Iterations iterations(executor, own, level, 1);
  const auto added = static_cast<int>(level.moving.features.extent(0)) - start.coefficients.columns;
  // A sigma below the cells' width would fit the cells, and not the surface.
  const double least2 = std::pow(std::max(stage.least_sigma, 0.6 * width_at(stage)), 2);
  Warped done{{beside(start.coefficients, zeros(scans_.dimensions(), added)),
               std::max(start.sigma2, least2)}};
  Fit& fit = done.fit;
  for (std::vector<Fit> ahead{fit}; done.iterations < most;) {
    Executor part = executor.inner(1.0 * done.iterations / most, (done.iterations + 1.0) / most);
    iterations.step(part, ahead);
    if (ahead.front().state == Fit::State::unmatched) {
      fit.state = Fit::State::unmatched;
      break;
    }
    ++done.iterations;
    const Fit last = std::exchange(fit, ahead.front());
    done.misfit2 = fit.sigma2;
    fit.sigma2 = std::max(fit.sigma2, least2);
    // What all the steps to come would gain is about ten times the last one's part.
    const bool rests =
        10 * fit.step2 / (2 * last.sigma2) < own.stop() && fit.sigma2 > 0.99 * last.sigma2;
    const bool exact = own.stop() > 0 && fit.sigma2 <= own.least_sigma2();
    fit.state = rests || exact ? Fit::State::settled : Fit::State::improving;
    if (rests || exact) break;
    // A warp creeps along the surface, so it keeps most of its speed while sigma holds.
    const double momentum = done.iterations > 2 && fit.sigma2 > 0.7 * last.sigma2 ? 0.8 : 0;
    ahead.front() = {carried_on(last.coefficients, fit.coefficients, momentum), fit.sigma2};
  }
  return done;
}

Warped Stages::descend(Executor& outer, const std::vector<Affine>& starts, double sigma2,
                       bool whole) {
  constexpr int patience = 40;
  whole_ = whole;
  const std::vector<Stage> stages = schedule(sigma2);
  const auto count = static_cast<int>(stages.size());
  std::vector<Fit> fits;
  fits.reserve(starts.size());
  for (const Affine& start : starts) fits.push_back({beside(start.linear, start.shift), sigma2});

  Warped best;
  for (int number = 0, before = 0; number < count; ++number) {
    const int left = given_.max_iterations - before;
    const int most =
        number + 1 == count && given_.stop ? left : std::min(patience, left / (count - number));
    const auto at = [&](std::size_t start) {
      return (number + static_cast<double>(start) / static_cast<double>(fits.size())) / count;
    };
    for (std::size_t start = 0; start < fits.size(); ++start) {
      Executor part = outer.inner(at(start), at(start + 1));
      Warped tried = run(part, stages[number], most, fits[start]);
      // A symmetric shape keeps its orientation.
      if (start == 0 || tried.fit.energy < best.fit.energy - 0.05) best = std::move(tried);
    }
    before = best.iterations += before;
    if (best.fit.state == Fit::State::unmatched) break;
    fits = {best.fit};
  }
  return best;
}

HostMatrix Stages::likeliest_rotation(Executor& outer) {
  Executor executor = outer.inner();
  const auto few = [&](const SortedCloud& cloud) {
    return cloud.merged(executor, cloud.order.merging_depth(100));
  };
  const Cloud moving = few(anchors_.moving);
  const Level level{
      few(anchors_.fixed), {with_ones(executor, moving.features), moving.masses}, {}, {}};
  const Fit best = best_of_starts(executor, rules(executor), level, 1.0 / scans_.dimensions(), 25);
  return 1 / scale_of(best.affine().linear) * best.affine().linear;
}

Matrix Stages::moved(Executor& executor, const Fit& fit) const {
  const Matrices z = executor.take<double>(1, scans_.dimensions(), anchors_.moving.size());
  multiply(executor, {fit.coefficients}, factor_.features().slice(0, 0, fit.coefficients.columns),
           z);
  return z.layer(0, 0);
}

Transform Stages::transform_of(Executor& outer, const Fit& fit) const {
  Executor executor = outer.inner();
  const int d = scans_.dimensions();
  Frames frames = scans_.frames;
  frames.placement.linear = 1 / frames.moving_radius * frames.placement.linear;
  Transform transform = frames.transform_of(fit.affine());
  const auto take = [&] { return executor.take<double>(d, anchors_.moving.size()); };
  const Matrix y = take();
  map_points(executor, anchors_.moving.features, zeros(d, 1),
             {pseudo_inverse(frames.placement.linear, 0), frames.moving_origin}, y);
  factor_.describe(executor, fit.coefficients, y, frames.unit, transform);
  if (kernel_.geodesic == 0) return transform;

  // What the Gaussians cannot give is kept at each anchor.
  const Matrix wanted = take();
  const Matrix reached = take();
  map_points(executor, moved(executor, fit), zeros(d, 1), frames.out_of_fit(), wanted);
  Mover(executor, transform).move(executor, y, reached);
  const auto rows = [&](Matrix points) {
    return transposed({d, static_cast<int>(points.extent(1)), executor.download(points)});
  };
  transform.anchors = rows(y).values;
  transform.offsets = (rows(wanted) - rows(reached)).values;
  return transform;
}

}  // namespace pairfold::registration
