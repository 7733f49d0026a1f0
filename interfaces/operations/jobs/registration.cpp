#include <pairfold/registration.hpp>

#include <cmath>

#include "operations/operations.hpp"
#include "operations/records.hpp"

namespace pairfold::operations {
namespace {

void read_landmarks(Arguments& given, const std::string& name, RegistrationOptions& options) {
  const std::vector<double> pairs = given.rows(name, 2);
  for (const double row : pairs) {
    if (row != std::rint(row) || std::abs(row) > 1e15) given.refuse(name, "must be row numbers");
  }
  for (std::size_t k = 0; k < pairs.size(); k += 2) {
    options.landmarks.push_back(
        {static_cast<std::int64_t>(pairs[k]), static_cast<std::int64_t>(pairs[k + 1])});
  }
}

constexpr const char* outliers_help = "The share of the fixed points that match nothing";

const OptionTable<RegistrationOptions>& registration_table() {
  using O = RegistrationOptions;
  constexpr Range moderate{1e-100, 1e100};
  const auto is_warp = [](const O& o) { return o.motion == Motion::nonrigid; };
  static const auto table =
      OptionTable<O>()
          .choice("motion", &O::motion, {"rigid", "affine", "nonrigid"}, "The kind of motion")
          .flag("--method")
          .add("classic", &O::classic,
               "Coherent Point Drift as its paper and pycpd have it, with their defaults")
          .add("scale", &O::scale, "Let a rigid motion change the size")
          .otherwise("false, or true with `classic`")
          .only("with `motion` rigid", [](const O& o) { return o.motion == Motion::rigid; })
          .add("outliers", &O::outliers, share, outliers_help)
          .otherwise("0.1, or 0.01 for a warp, or 0 with `classic`")
          .add("normalize", &O::normalize, "Centre each set, and scale it to a radius of 1")
          .add("beta", &O::beta, moderate, "The width of a warp's Gaussians")
          .otherwise("0.6 to 1, or 2 with `classic`")
          .only("with `motion` nonrigid", is_warp)
          .add("lambda", &O::lambda, moderate, "A warp's stiffness")
          .otherwise("falls from stage to stage, or 2 with `classic`")
          .only("with `motion` nonrigid", is_warp)
          .add("geodesic", &O::geodesic, {0, 1},
               "The share of a warp that follows distances along the surface")
          .otherwise("0.35 if limbs lie close, or else 0")
          .only("with `motion` nonrigid", is_warp)
          .add("max_iterations", &O::max_iterations, {0, 1e9}, "The most iterations")
          .flag("--iterations")
          .add("stop", &O::stop, non_negative,
               "Converged when an iteration gains less log-likelihood per point; 0 runs them all")
          .otherwise("1e-6, or 1e-4 for a warp")
          .add("tolerance", &O::tolerance, share,
               "The relative error allowed in a sum of Gaussians")
          .otherwise("1e-4, or 0 with `classic`")
          .add("float_pairs", &O::float_pairs,
               "Sum over pairs in float, and keep the points in double")
          .own_flag("--precision")
          .form("double|float")
          .object("start", "Transform", "A rigid or affine map to start from, and stay near",
                  [](Arguments& given, const auto& name, O& o) {
                    o.start = transform_in(given.record(name));
                  })
          .own_flag("--start")
          .add("sigma2", &O::sigma2, non_negative,
               "The first sigma squared, in the fixed points' units. The flag takes its root")
          .own_flag("--sigma")
          .otherwise("chosen from the sets")
          .add("rotations", &O::rotations, {1, 1000},
               "Starting rotations of a mixture. With 1, no other orientation is looked for")
          .otherwise("24 in 3-D and 8 in 2-D, or 1 with `start` or `classic`")
          .object("landmarks", "array", "Rows of a fixed and a moving point that correspond",
                  read_landmarks)
          .own_flag("--landmarks")
          .add("landmark_error", &O::landmark_error, moderate,
               "Their standard deviation, in normalised units")
          .only("with `landmarks`", [](const O& o) { return !o.landmarks.empty(); })
          .add("matches", &O::matches, "Also give each point's likeliest partner")
          .own_flag("--matches")
          .form("FILE");
  return table;
}

const OptionTable<EStepOptions>& estep_table() {
  static const auto table = OptionTable<EStepOptions>()
                                .add("outliers", &EStepOptions::outliers, share, outliers_help)
                                .add("tolerance", &EStepOptions::tolerance, share,
                                     "The relative error allowed in p1 and pt1");
  return table;
}

std::vector<Record> matches_record(const std::vector<Match>& matches) {
  return {{{"index", member_array(matches, &Match::index)},
           {"probability", member_array(matches, &Match::probability)}}};
}

void register_sets(Request& request) {
  const RegistrationOptions options = registration_table().read(request);
  if (options.stop == 0 && options.max_iterations > 10'000'000) {
    request.refuse("max_iterations", "must be from 0 to 10000000 when `stop` is 0");
  }
  request.in_precision_of({"fixed", "moving", "weights"}, [&](auto real) {
    using Real = decltype(real);
    const auto fixed = request.input<Real, 2>("fixed");
    const auto moving = request.input<Real, 2>("moving");
    const auto weights = request.optional_weights<Real>(fixed.extent(0));
    const auto moved = request.output<Real>("moved", moving.extent(0), moving.extent(1));
    const Registration found =
        register_points(request.space(), fixed, weights, moving, moved, request.ready(options));
    request.set("transform", std::vector<Record>{record_of(found.transform)});
    request.judge(found.verdict);
    request.set("sigma2", scalar(found.sigma2));
    request.set("iterations", scalar(found.iterations));
    request.set("converged", scalar(found.converged));
    request.set("overlap", scalar(found.overlap));
    request.set("residual", scalar(found.residual));
    if (!options.matches) return;
    request.set("fixed_matches", matches_record(found.fixed_matches));
    request.set("moving_matches", matches_record(found.moving_matches));
  });
}

void expectation_step(Request& request) {
  const EStepOptions options = estep_table().read(request);
  const double sigma2 = request.number("sigma2");
  request.in_precision_of({"fixed", "moving", "weights"}, [&](auto real) {
    using Real = decltype(real);
    const auto fixed = request.input<Real, 2>("fixed");
    const auto moving = request.input<Real, 2>("moving");
    const auto weights = request.optional_weights<Real>(fixed.extent(0));
    const auto p1 = request.output<Real>("p1", moving.extent(0));
    const auto pt1 = request.output<Real>("pt1", fixed.extent(0));
    const auto px = request.output<Real>("px", moving.extent(0), moving.extent(1));
    const EStepResult result = cpd_estep(request.space(), fixed, weights, moving, sigma2, p1, pt1,
                                         px, request.ready(options));
    request.set("energy", scalar(result.energy));
    request.set("weighted_energy", scalar(result.weighted_energy));
  });
}

}  // namespace

Operations registration_operations() {
  return {{"register_points",
           {register_sets, options_in(registration_table(), precision_table().no_flag())}},
          {"cpd_estep", {expectation_step, options_in(estep_table(), precision_table())}}};
}

}  // namespace pairfold::operations
