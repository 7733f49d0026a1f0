// Whole registrations, set-up included: against peers, against dense E-steps, and as they grow.
#include <pairfold/registration.hpp>

#include <filesystem>
#include <sstream>

#include <pairfold/io/npy.hpp>
#include <pairfold/io/table.hpp>
#include <pairfold/reference/alignment.hpp>
#include <pairfold/reference/transfer.hpp>
#include <pairfold/reference/workloads.hpp>

#include "support/peer.hpp"

namespace pairfold::perf {
namespace {

using namespace reference;  // NOLINT(google-build-using-namespace)
using Points = Matrix<double>;
namespace fs = std::filesystem;

class Job {
 public:
  Job(const Points& fixed, const Points& moving)
      : fixed_(upload(fixed)), moving_(upload(moving)), moved_(upload(moving)) {}

  void run() { result = register_points(Device{}, fixed_, {}, moving_, moved_, options); }
  Points moved() const { return download(moved_); }
  void time_transfers(benchmark::State& state) const {
    report_transfers(state, bytes_of(fixed_, moving_), bytes_of(moved_));
  }

  RegistrationOptions options;
  Registration result;

 private:
  Kokkos::View<double**, Kokkos::LayoutRight> fixed_, moving_, moved_;
};

Points read(const fs::path& path) {
  const io::Table table = io::read_table(path);
  return Points::from(static_cast<int>(table.rows()), static_cast<int>(table.columns()), table);
}

void write(const fs::path& path, const Points& points) {
  std::vector<double> values;
  for (int i = 0; i < points.rows; ++i) {
    for (int d = 0; d < 3; ++d) values.push_back(points(i, d));
  }
  io::write_npy(path, {values.size() / 3, 3}, values);
}

/// Every `step`-th point of a face, centred and with a root-mean-square radius of 1.
Points face(const fs::path& cases, const char* name, int step) {
  Points points = read(cases / "registration/public" / name);
  points = points.every(step);
  double size2 = 0;
  for (int d = 0; d < 3; ++d) {
    double mean = 0;
    for (int i = 0; i < points.rows; ++i) mean += points(i, d) / points.rows;
    for (int i = 0; i < points.rows; ++i) size2 += std::pow(points(i, d) -= mean, 2) / points.rows;
  }
  for (double& value : points.values) value /= std::sqrt(size2);
  return points;
}

/// The largest distance between like points, over the width of the expected ones along x.
double error_over_size(const Points& actual, const Points& expected) {
  double worst = 0;
  for (int i = 0; i < expected.rows; ++i) {
    const auto gap = [&](int d) { return actual(i, d) - expected(i, d); };
    const double distance = std::hypot(gap(0), gap(1), gap(2));
    if (std::isnan(distance)) return distance;
    worst = std::max(worst, distance);
  }
  const auto [low, high] = std::minmax_element(&expected(0), &expected(0) + expected.rows);
  return worst / (*high - *low);
}

/// rustcpd may stray as far from the exact iterations as pairfold does, or as its tolerance allows.
void against_peers(benchmark::State& state, const std::string& cases, Motion motion) {
  const Points fixed = face(cases, "face-x.txt", 8);
  const Points moving = face(cases, "face-y.txt", 8);
  Job job(fixed, moving);
  job.options.classic = true;
  job.options.motion = motion;
  job.options.normalize = false;
  job.options.max_iterations = 30;
  job.options.stop = 0;
  job.run();
  const Points exact = job.moved();
  job.options.tolerance = 1e-9;
  job.run();
  const double error = error_over_size(job.moved(), exact);

  const Handover folder;
  write(folder.file("fixed.npy"), fixed);
  write(folder.file("moving.npy"), moving);
  write(folder.file("exact.npy"), exact);
  std::ostringstream task;
  task << (motion == Motion::rigid ? " rigid " : " nonrigid ") << job.options.max_iterations
       << Handover::argument << " --error " << std::max(error, *job.options.tolerance);
  const auto peer = [&](const std::string& name) {
    return python_peer(name, "algorithms/registration/peer.py", name + task.str());
  };
  hold_contest(state, [&] { job.run(); }, {peer("rustcpd"), peer("pycpd")});
  job.time_transfers(state);
  for (const char* const answer : {"pycpd.npy", "rustcpd.npy"}) {
    if (!fs::exists(folder.file(answer))) continue;
    return report_error(state, error_over_size(job.moved(), read(folder.file(answer))), 1e-6);
  }
  skip(state, "no result from pycpd or rustcpd");
}

/// The rival is as many calls of cpd_estep, with nothing for its M-steps. The answer is checked
/// against as many iterations at a tolerance of 0.
void against_dense(benchmark::State& state, const std::string& cases,
                   std::optional<int> iterations) {
  const Points fixed = face(cases, "face-x.txt", 1);
  const Points moving = face(cases, "face-y.txt", 1);
  Job job(fixed, moving);
  job.options.classic = true;
  job.options.motion = Motion::nonrigid;
  job.options.tolerance = 1e-4;
  if (iterations) {
    job.options.max_iterations = *iterations;
    job.options.stop = 0;
  }
  const auto x = upload(fixed);
  const auto y = upload(moving);
  const auto px = upload(moving);
  const Kokkos::View<double*> p1("p1", moving.rows);
  const Kokkos::View<double*> pt1("pt1", fixed.rows);
  while (state.KeepRunning()) {
    const double seconds =
        std::min(once_seconds([&] { job.run(); }), once_seconds([&] { job.run(); }));
    const double estep = best_seconds([&] { cpd_estep(Device{}, x, {}, y, 0.25, p1, pt1, px); });
    state.SetIterationTime(seconds);
    state.counters["em_steps"] = job.result.iterations;
    state.counters["x_dense"] = job.result.iterations * estep / seconds;
  }
  job.time_transfers(state);
  const Points approximate = job.moved();
  job.options.max_iterations = job.result.iterations;
  job.options.stop = 0;
  job.options.tolerance = 0;
  job.run();
  report_error(state, error_over_size(approximate, job.moved()), 1e-3);
}

/// The root-mean-square distance between like points.
double error_of(const Points& actual, const Points& truth) {
  double sum = 0;
  for (std::size_t i = 0; i < truth.values.size(); ++i)
    sum += std::pow(actual.values[i] - truth.values[i], 2);
  return std::sqrt(sum / truth.rows);
}

/// With no options, on sets with a radius of about 1 whose rows correspond. The peer gets the
/// fastest of its settings that ends as near the truth.
void to_the_same_error(benchmark::State& state, const Points& fixed, const Points& moving,
                       Motion motion, const std::string& peer, double limit) {
  Job job(fixed, moving);
  job.options.motion = motion;
  job.run();
  const double error = error_of(job.moved(), fixed);
  const Handover folder;
  write(folder.file("fixed.npy"), fixed);
  write(folder.file("moving.npy"), moving);
  std::ostringstream task;
  task << peer << (motion == Motion::rigid ? " rigid " : " nonrigid ") << error
       << Handover::argument;
  std::vector<Rival> rivals;
  if (!peer.empty())
    rivals.push_back(python_peer(peer, "algorithms/registration/peer_to_error.py", task.str()));
  hold_contest(
      state, [&] { job.run(); }, rivals);
  job.time_transfers(state);
  report_error(state, error, limit);
}

void turned_face(benchmark::State& state, const std::string& cases, int step) {
  const Points fixed = face(cases, "face-x.txt", step);
  to_the_same_error(state, fixed, mapped(fixed, rotation_about(1, 2, 1, 25)), Motion::rigid,
                    "rustcpd", 1e-9);
}

void warped_face(benchmark::State& state, const std::string& cases, int step) {
  to_the_same_error(state, face(cases, "face-x.txt", step), face(cases, "face-y.txt", step),
                    Motion::nonrigid, step > 1 ? "rustcpd" : "", 0.02);
}

void nearly_aligned(benchmark::State& state) {
  const Points fixed = lumpy_surface(100'000, 1);
  to_the_same_error(state, fixed, mapped(fixed, rotation_about(1, 2, 3, 4), 0.05), Motion::rigid,
                    "small_gicp", 1e-9);
}

void million_warped(benchmark::State& state) {
  const Points moving = lumpy_surface(1'000'000, 1);
  const Points fixed = Points::from(moving.rows, 3, [&](int i, int d) {
    return moving(i, d) + 0.1 * std::sin(1.5 * moving(i, (d + 1) % 3) + d);
  });
  Job job(fixed, moving);
  job.options.motion = Motion::nonrigid;
  while (state.KeepRunning()) state.SetIterationTime(once_seconds([&] { job.run(); }));
  state.counters["em_steps"] = job.result.iterations;
  state.counters["peak_MB"] = peak_megabytes();
  job.time_transfers(state);
  report_error(state, job.result.residual, 2e-2);
}

struct Recovery {
  double seconds;
  double degrees;
  int iterations;
};

Recovery recover_turn(int points, bool solid) {
  const Points box = Points::from(3, 3, [](int i, int j) { return i == j ? 1 - 0.25 * i : 0; });
  const Points moving =
      solid ? mapped(random_matrix<double>(points, 3, 1), box) : lumpy_surface(points, 1);
  const double spacing = solid ? std::cbrt(0.375 / points) : std::sqrt(7.0 / points);
  const Points rotation = rotation_about(1, 2, 2, 10);
  Job job(with_noise(mapped(moving, rotation), spacing / 10, 2), moving);
  const double seconds = once_seconds([&] { job.run(); });
  return {seconds,
          job.result.converged ? degrees_between(rotation, job.result.transform.matrix) : 180,
          job.result.iterations};
}

void scaling(benchmark::State& state, bool solid) {
  while (state.KeepRunning()) {
    const Recovery before = recover_turn(100'000, solid);
    const Recovery large = recover_turn(1'000'000, solid);
    const Recovery after = recover_turn(100'000, solid);

    state.SetIterationTime(large.seconds);
    state.counters["over_100k"] = large.seconds / std::min(before.seconds, after.seconds);
    state.counters["em_steps"] = large.iterations;
    state.counters["peak_MB"] = peak_megabytes();
    report_transfers(state, 6e6 * sizeof(double), 3e6 * sizeof(double));
    report_error(state, std::max(large.degrees, after.degrees), 0.01);
  }
}

void small_surface(benchmark::State& state) {
  const Workload work = alignment_workload(Precision::float64, 10000);
  hold_contest(state, work.run, {});
  report_transfers(state, work.input_bytes, work.output_bytes);
  report_error(state, work.error(), work.error_limit);
}

}  // namespace

void add_benchmarks() {
  const auto add_long = [](const char* name, const Body& body) {
    add_benchmark(name, body, Length::full_mode_only);
  };
  const auto on_faces = [](auto body, auto setting) {
    return with_cases([=](auto& state, auto& cases) { body(state, cases, setting); });
  };
  add_benchmark("rigid_10k", small_surface);
  add_long("default/rigid", on_faces(turned_face, 8));
  add_long("default/nonrigid", on_faces(warped_face, 8));
  add_long("default/face", on_faces(warped_face, 1));
  add_long("default/nearly_aligned", nearly_aligned);
  add_long("million/warp", million_warped);
  add_long("pycpd/rigid", on_faces(against_peers, Motion::rigid));
  add_long("pycpd/nonrigid", on_faces(against_peers, Motion::nonrigid));
  add_long("face/30", on_faces(against_dense, 30));
  add_long("face/converged", on_faces(against_dense, std::nullopt));
  add_long("million/surface", [](auto& state) { scaling(state, false); });
  add_long("million/solid", [](auto& state) { scaling(state, true); });
}

}  // namespace pairfold::perf
