#include <pairfold/registration.hpp>

#include <cmath>

#include <pairfold/io/transform_file.hpp>

#include "operations.hpp"

namespace pairfold::bindings {
namespace {

Transform transform_in(Arguments& given) {
  Transform transform;
  transform.translation = given.numbers("translation");
  const auto dimensions = static_cast<std::int64_t>(transform.translation.size());
  transform.matrix = given.rows("matrix", dimensions);
  if (given.has("centres")) transform.centres = given.rows("centres", dimensions);
  if (given.has("coefficients")) transform.coefficients = given.rows("coefficients", dimensions);
  given.read("width", transform.width);
  return transform;
}

std::vector<Record> record_of(const Transform& transform) {
  const std::size_t dimensions = transform.translation.size();
  return {{{"matrix", rows_of(transform.matrix, dimensions)},
           {"translation", array_of(transform.translation)},
           {"centres", rows_of(transform.centres, dimensions)},
           {"coefficients", rows_of(transform.coefficients, dimensions)},
           {"width", scalar(transform.width)}}};
}

std::vector<Record> record_of(const std::vector<Match>& matches) {
  return {{{"index", member_array(matches, &Match::index)},
           {"probability", member_array(matches, &Match::probability)}}};
}

RegistrationOptions registration_options(Request& request) {
  RegistrationOptions options;
  request.read(
      "motion", options.motion,
      {{"rigid", Motion::rigid}, {"affine", Motion::affine}, {"nonrigid", Motion::nonrigid}});
  request.read("scale", options.scale);
  request.read("outliers", options.outliers);
  request.read("normalize", options.normalize);
  request.read("beta", options.beta);
  request.read("lambda", options.lambda);
  request.read("max_iterations", options.max_iterations);
  request.read("stop", options.stop);
  request.read("tolerance", options.tolerance);
  request.read("float_pairs", options.float_pairs);
  if (request.has("start")) options.start = transform_in(request.record("start"));
  request.read("sigma2", options.sigma2);
  request.read("rotations", options.rotations);
  request.read("landmark_error", options.landmark_error);
  request.read("matches", options.matches);
  if (!request.has("landmarks")) return options;
  const std::vector<double> pairs = request.rows("landmarks", 2);
  for (const double row : pairs) {
    if (row != std::rint(row) || std::abs(row) > 1e15)
      request.refuse("landmarks", "must be row numbers");
  }
  for (std::size_t k = 0; k < pairs.size(); k += 2) {
    options.landmarks.push_back(
        {static_cast<std::int64_t>(pairs[k]), static_cast<std::int64_t>(pairs[k + 1])});
  }
  return options;
}

void register_sets(Request& request) {
  const RegistrationOptions options = registration_options(request);
  request.in_precision_of({"fixed", "moving", "weights"}, [&](auto real) {
    using Real = decltype(real);
    const auto fixed = request.input<Real, 2>("fixed");
    const auto moving = request.input<Real, 2>("moving");
    const auto weights = request.optional_weights<Real>(fixed.extent(0));
    const auto moved = request.output<Real>("moved", moving.extent(0), moving.extent(1));
    const Registration found =
        register_points(Device{}, fixed, weights, moving, moved, request.ready(options));
    request.set("transform", record_of(found.transform));
    request.set("sigma2", scalar(found.sigma2));
    request.set("iterations", scalar(found.iterations));
    request.set("converged", scalar(found.converged));
    if (!options.matches) return;
    request.set("fixed_matches", record_of(found.fixed_matches));
    request.set("moving_matches", record_of(found.moving_matches));
  });
}

void move_points(Request& request) {
  const Transform transform = transform_in(request.record("transform"));
  request.in_precision_of({"points"}, [&](auto real) {
    using Real = decltype(real);
    const auto points = request.input<Real, 2>("points");
    transform_points(Device{}, transform, points,
                     request.output<Real>("moved", points.extent(0), points.extent(1)),
                     request.ready());
  });
}

void expectation_step(Request& request) {
  EStepOptions options;
  request.read("outliers", options.outliers);
  request.read("tolerance", options.tolerance);
  const double sigma2 = request.number("sigma2");
  request.in_precision_of({"fixed", "moving", "weights"}, [&](auto real) {
    using Real = decltype(real);
    const auto fixed = request.input<Real, 2>("fixed");
    const auto moving = request.input<Real, 2>("moving");
    const auto weights = request.optional_weights<Real>(fixed.extent(0));
    const auto p1 = request.output<Real>("p1", moving.extent(0));
    const auto pt1 = request.output<Real>("pt1", fixed.extent(0));
    const auto px = request.output<Real>("px", moving.extent(0), moving.extent(1));
    const EStepResult result =
        cpd_estep(Device{}, fixed, weights, moving, sigma2, p1, pt1, px, request.ready(options));
    request.set("energy", scalar(result.energy));
    request.set("weighted_energy", scalar(result.weighted_energy));
  });
}

void save_transform(Request& request) {
  const Transform transform = transform_in(request.record("transform"));
  // The library's own checks, so that no file is written that it would refuse.
  const auto none = request.temporary<double>(0, transform.translation.size());
  const std::string& path = request.text("path");
  transform_points(Device{}, transform, none, none, request.ready());
  io::write_transform(path, transform);
}

}  // namespace

Operations registration_operations() {
  return {{"register_points", register_sets},
          {"transform_points", move_points},
          {"cpd_estep", expectation_step},
          {"read_transform",
           [](Request& r) { r.set("transform", record_of(io::read_transform(r.text("path")))); }},
          {"write_transform", save_transform}};
}

}  // namespace pairfold::bindings
