#include "dislocation_solver.hpp"

#include "device_array.hpp"
#include "dislocation_output.hpp"
#include "tolerance.hpp"

#include <pairfold/detail/far_field/job.hpp>
#include <pairfold/runtime.hpp>

namespace pairfold::cli::dislocations {
namespace {

/// Drops the segments that are all outside, which would only cost time.
void cut_and_extend(Job& job, double length) {
  const DeviceArray<double> inside(job.segments.values);
  const DeviceArray<double> outside(2 * job.segments.values.size());
  const std::int64_t made = cut_to_film(Device(), job.film, inside.rows_of(9), length,
                                        inside.rows_of(9), outside.rows_of(9));
  const Segments cut{inside.to_host(), job.segments.origins};
  job.segments = {};
  for (std::size_t j = 0; j < cut.count(); ++j) {
    const double* segment = cut.row(j);
    if (!std::equal(segment, segment + 3, segment + 3)) job.segments.add(segment, cut.origins[j]);
  }
  if (job.segments.count() == 0) {
    throw Error(job.files[0].file().string() + ": no segment lies in the film");
  }
  // Continuations come in the order of their segments.
  const std::vector<double> continuations = outside.to_host();
  std::size_t owner = 0;
  for (std::int64_t j = 0; j < made; ++j) {
    const double* next = &continuations[9 * j];
    const auto joins = [&](const double* segment) {
      return std::equal(next, next + 3, segment + 3) || std::equal(segment, segment + 3, next + 3);
    };
    while (owner + 1 < job.segments.count() && !joins(job.segments.row(owner))) ++owner;
    job.virtual_segments.add(next, job.segments.origins[owner]);
  }
}

/// A running Kokkos, with a job's segments on the device and its virtual ones after them.
template <class Real>
class Run {
 public:
  Run(Job& job, const Arguments& arguments, const char* label)
      : job_(job),
        arguments_(arguments),
        progress_(label),
        segments_(all_segments(job, arguments)) {}

  Span<Real, 2> all() const { return segments_.rows_of(9); }
  Span<Real, 2> real() const { return rows(0, job_.segments.count()); }
  Span<Real, 2> virtuals() const {
    return rows(job_.segments.count(), job_.virtual_segments.count());
  }
  std::int64_t nx() const { return static_cast<std::int64_t>(arguments_.grid[0]); }
  std::int64_t ny() const { return static_cast<std::int64_t>(arguments_.grid[1]); }

  /// For a call that does the work between two fractions.
  DislocationOptions options(double from, double to) {
    DislocationOptions result{options_with(progress_), {}, arguments_.tolerance};
    if (!result.progress) return result;
    result.progress = [show = result.progress, from, to](double done) {
      return show(from + (to - from) * done);
    };
    return result;
  }

  DislocationOptions options_without_film() {
    DislocationOptions result = options(0, 1);
    result.periodic = {job_.film.size_x, job_.film.size_y, job_.film.images};
    return result;
  }

  void note(const std::string& sum, const Approximation& report) {
    const std::string text = approximation_note(sum, arguments_.tolerance, report);
    if (!text.empty()) job_.notes.push_back(text);
  }

  /// The first half of the progress.
  FreeFilm solved_film() {
    FreeFilm film(Device(), job_.film, job_.medium, {nx(), ny(), arguments_.twist});
    const FilmReport report = film.solve(real(), virtuals(), options(0, 0.5));
    note("the traction", report.approximation);
    describe_film(report, job_);
    return film;
  }

 private:
  static std::vector<double> all_segments(Job& job, const Arguments& arguments) {
    if (arguments.extension > 0) cut_and_extend(job, arguments.extension);
    std::vector<double> values = job.segments.values;
    values.insert(values.end(), job.virtual_segments.values.begin(),
                  job.virtual_segments.values.end());
    return values;
  }

  Span<Real, 2> rows(std::size_t first, std::size_t count) const {
    return {all().data() + 9 * first, {static_cast<std::int64_t>(count), 9}, all().reach()};
  }

  Job& job_;
  const Arguments& arguments_;
  Runtime runtime_;
  ProgressLine progress_;
  DeviceArray<Real> segments_;
};

template <class Real>
std::vector<double> stress_in(Job& job, const Arguments& arguments, const StressRequest& request) {
  Run<Real> run(job, arguments, "stress");
  const DeviceArray<Real> points(request.points);
  const DeviceArray<Real> stress(2 * request.points.size());
  Approximation report = detail::far_field::no_parts;
  if (!arguments.has_image_stress()) {
    report = segment_stress(Device(), points.rows_of(3), run.all(), job.medium, stress.rows_of(6),
                            run.options_without_film());
  } else if (request.planes.empty()) {
    report = run.solved_film().stress(request.part, points.rows_of(3), stress.rows_of(6),
                                      run.options(0.5, 1));
  } else {
    FreeFilm film = run.solved_film();
    const double share = 0.5 / static_cast<double>(request.planes.size());
    Real* next = stress.flat().data();
    double done = 0.5;
    for (const double z : request.planes) {
      const Span<Real, 3> plane(next, {run.nx(), run.ny(), 6}, {6, 6 * run.nx(), 1},
                                stress.flat().reach());
      detail::far_field::add_part(
          report, film.stress_on_plane(request.part, z, plane, run.options(done, done + share)),
          request.planes.size());
      next += plane.size();
      done += share;
    }
  }
  if (request.part == FilmStress::total) run.note("the stress", report);
  return stress.to_host();
}

template <class Real>
std::vector<double> traction_in(Job& job, const Arguments& arguments) {
  Run<Real> run(job, arguments, "traction");
  const DeviceArray<Real> tractions(arguments.grid[0] * arguments.grid[1] * 6);
  run.note("the traction",
           film_tractions(Device(), job.film, run.real(), run.virtuals(), job.medium,
                          tractions.face(run.nx(), run.ny(), 0),
                          tractions.face(run.nx(), run.ny(), 3), run.options(0, 1)));
  return tractions.to_host();
}

template <class Real>
std::vector<double> forces_in(Job& job, const Arguments& arguments) {
  Run<Real> run(job, arguments, "forces");
  const bool in_film = arguments.has_image_stress();
  const DeviceArray<Real> forces(6 * (in_film ? run.real() : run.all()).extent(0));
  if (in_film) {
    run.solved_film().forces(job.applied, forces.rows_of(6), run.options(0.5, 1));
  } else {
    segment_forces(Device(), run.all(), job.medium, job.applied, forces.rows_of(6),
                   run.options_without_film());
  }
  std::vector<double> values = forces.to_host();
  values.resize(6 * job.segments.count());
  return values;
}

}  // namespace

std::vector<double> solve_stress(Job& job, const Arguments& arguments,
                                 const StressRequest& request) {
  return arguments.precision == Precision::Float ? stress_in<float>(job, arguments, request)
                                                 : stress_in<double>(job, arguments, request);
}

std::vector<double> solve_traction(Job& job, const Arguments& arguments) {
  return arguments.precision == Precision::Float ? traction_in<float>(job, arguments)
                                                 : traction_in<double>(job, arguments);
}

std::vector<double> solve_forces(Job& job, const Arguments& arguments) {
  return arguments.precision == Precision::Float ? forces_in<float>(job, arguments)
                                                 : forces_in<double>(job, arguments);
}

}  // namespace pairfold::cli::dislocations
