#include "transform.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <pairfold/detail/checks.hpp>
#include <pairfold/math.hpp>

namespace pairfold {
namespace registration {
namespace {

/// sums += sum_k w_k exp(-|u - centre_k|^2)
void add_gaussians(const Executor& executor, Matrix u, Matrix centres, Matrix w, Matrix sums) {
  executor.for_each_run(
      "pairfold::transform_points::warp", u.extent(1), KOKKOS_LAMBDA(std::int64_t first, int size) {
        for (std::int64_t k = 0; k < w.extent(0); ++k) {
          double terms[longest_run];
          for (int i = 0; i < size; ++i) terms[i] = 0;
          for (std::int64_t d = 0; d < u.extent(0); ++d) {
            const double* x = &u(d, first);
            const double centre = centres(k, d);
            for (int i = 0; i < size; ++i) terms[i] -= (x[i] - centre) * (x[i] - centre);
          }
          for (int i = 0; i < size; ++i) terms[i] = pairfold::exp(terms[i]);
          for (std::int64_t d = 0; d < u.extent(0); ++d) {
            double* sum = &sums(d, first);
            const double weight = w(k, d);
            for (int i = 0; i < size; ++i) sum[i] += weight * terms[i];
          }
        }
      });
}

void add_warp(Executor& executor, const Transform& transform, Matrix points, Matrix moved) {
  const auto d = static_cast<int>(points.extent(0));
  const auto terms = static_cast<int>(transform.centres.size() / d);
  const HostMatrix metric = 1 / (std::sqrt(2.0) * transform.width) * affine_part(transform).linear;
  // The terms cancel to many digits, so differences are taken first, while they are exact.
  const HostMatrix centres{terms, d, transform.centres};
  const HostMatrix offsets =
      HostMatrix::from(terms, d, [&](int k, int j) { return centres(k, j) - centres(0, j); });
  const Matrix u = executor.take<double>(d, points.extent(1));
  map_points(executor, points, transposed(block(centres, 0, 1, 0, d)), {metric, zeros(d, 1)}, u);
  add_gaussians(executor, u,
                executor.upload((offsets * transposed(metric)).values.data(),
                                executor.take<double>(terms, d)),
                executor.upload(transform.coefficients.data(), executor.take<double>(terms, d)),
                moved);
}

/// The points that are moved at once. For progress, that takes each thread a tenth of a second.
std::int64_t panel_size(const Space& space, const Transform& transform, const Options& options) {
  const auto dimensions = static_cast<std::int64_t>(transform.translation.size());
  const std::int64_t most = std::min<std::int64_t>(1 << 18, (1 << 24) / dimensions);
  if (!options.progress) return most;
  const auto cost = static_cast<std::int64_t>(transform.matrix.size() + transform.centres.size());
  const std::int64_t threads =
      space.visit([](const auto& instance) { return backends::concurrency(instance); });
  return std::min(most, threads * detail::divide_up(std::int64_t{1} << 24, cost));
}

template <class Real>
void apply(const Space& space, const Transform& transform, Span<const Real, 2> points,
           Span<Real, 2> moved, const SolverOptions& options) {
  const detail::Call call("pairfold::transform_points");
  const auto dimensions = static_cast<std::int64_t>(transform.translation.size());
  const std::int64_t count = points.extent(0);
  require_transform(call, "transform", transform);
  space.visit([&](const auto& instance) {
    detail::require_input(call, instance, "points", points, {detail::Call::any, dimensions},
                          options);
    call.require_array(instance, "moved", moved, {count, dimensions});
  });

  Executor executor(call, space, options);
  const Mover mover(executor, transform);
  const std::int64_t panel = panel_size(space, transform, options);
  for (std::int64_t first = 0; first < count; first += panel) {
    Executor part = executor.inner();
    const std::int64_t size = std::min(panel, count - first);
    const Matrix y = import_points(part, points.slice(0, first, size));
    const Matrix z = part.take<double>(dimensions, size);
    mover.move(part, y, z);
    export_points(part, z, moved.slice(0, first, size));
    space.visit([](const auto& instance) { backends::wait(instance); });
    executor.report(static_cast<double>(first + size) / static_cast<double>(count));
  }
}

}  // namespace

void require_transform(const detail::Call& call, const std::string& name,
                       const Transform& transform) {
  const std::size_t d = transform.translation.size();
  const auto require_size = [&](const char* part, std::size_t size, bool valid, const char* rule) {
    if (valid) return;
    call.fail(name + '.' + part + " has " + std::to_string(size) + " values but must have " + rule);
  };
  require_size("translation", d, d > 0 && d <= most_dimensions, "from 1 to 1000");
  require_size("matrix", transform.matrix.size(), transform.matrix.size() == d * d,
               "the square of the translation's number");
  require_size("centres", transform.centres.size(), transform.centres.size() % d == 0,
               "a multiple of the translation's number");
  require_size("coefficients", transform.coefficients.size(),
               transform.coefficients.size() == transform.centres.size(), "as many as the centres");
  require_size("anchors", transform.anchors.size(),
               transform.anchors.size() % d == 0 && (d <= 3 || transform.anchors.empty()),
               "a multiple of the translation's number, and none in over 3 dimensions");
  require_size("offsets", transform.offsets.size(),
               transform.offsets.size() == transform.anchors.size(), "as many as the anchors");
  call.require((name + ".width").c_str(), transform.width,
               transform.centres.empty() || transform.width > 0, "above 0");
  for (const auto* part : {&transform.matrix, &transform.translation, &transform.centres,
                           &transform.coefficients, &transform.anchors, &transform.offsets}) {
    for (const double value : *part) {
      if (!std::isfinite(value)) call.fail(name + " holds a value that is not finite");
    }
  }
}

Mover::Mover(Executor& executor, const Transform& transform) : transform_(transform) {
  if (!transform.anchors.empty()) offsets_.emplace(executor, transform);
}

void Mover::move(Executor& outer, Matrix points, Matrix moved) const {
  Executor executor = outer.inner();
  const Affine map = affine_part(transform_);
  map_points(executor, points, zeros(map.shift.rows, 1), map, moved);
  if (!transform_.centres.empty()) add_warp(executor, transform_, points, moved);
  if (offsets_) offsets_->add(executor, points, moved);
}

Affine affine_part(const Transform& transform) {
  const auto d = static_cast<int>(transform.translation.size());
  return {{d, d, transform.matrix}, {d, 1, transform.translation}};
}

void map_points(Executor& outer, Matrix points, const HostMatrix& origin, const Affine& map,
                Matrix out) {
  Executor executor = outer.inner();
  const std::int64_t d = points.extent(0);
  const Matrix terms =
      post_matrices(executor, {beside(map.linear, beside(map.shift, origin))}).layer(0, 0);
  executor.for_each(
      "pairfold::registration::map", points.extent(1), KOKKOS_LAMBDA(std::int64_t m) {
        for (std::int64_t i = 0; i < out.extent(0); ++i) {
          double sum = 0;
          for (std::int64_t j = 0; i < d && j < d; ++j) {
            sum += terms(i, j) * (points(j, m) - terms(j, d + 1));
          }
          out(i, m) = i < d ? sum + terms(i, d) : 1;
        }
      });
}

}  // namespace registration

void transform_points(const Space& space, const Transform& transform, Span<const double, 2> points,
                      Span<double, 2> moved, const SolverOptions& options) {
  detail::together(options, [&] { registration::apply(space, transform, points, moved, options); });
}

void transform_points(const Space& space, const Transform& transform, Span<const float, 2> points,
                      Span<float, 2> moved, const SolverOptions& options) {
  detail::together(options, [&] { registration::apply(space, transform, points, moved, options); });
}

}  // namespace pairfold
