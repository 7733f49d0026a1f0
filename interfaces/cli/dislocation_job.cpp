#include "dislocation_job.hpp"

#include <pairfold/io/number.hpp>
#include <pairfold/io/paradis.hpp>
#include <pairfold/io/plot.hpp>

namespace pairfold::cli::dislocations {
namespace {

/// ParaDiS takes tantalum's constants where a .ctrl file has none.
constexpr double tantalum_mu = 6.488424e10;
constexpr double tantalum_nu = 0.3327533;

void choose_medium(const Arguments& arguments, const io::ParadisControl& control, Job& job) {
  const auto choose = [&](const std::string& option, const std::optional<double>& given,
                          const std::string& name, const std::optional<double>& stated,
                          const std::optional<double>& fallback) {
    if (given || stated) return given ? *given : *stated;
    if (arguments.control.empty()) throw Error(option + " is required, unless --ctrl gives it");
    const std::string lack = arguments.control.string() + " does not set " + name;
    if (!fallback) throw Error(lack + ", so " + option + " is required");
    job.warnings.push_back(lack + "; ParaDiS's default of " + io::format_number(*fallback) +
                           ", for tantalum, is used");
    return *fallback;
  };
  job.medium = {choose("--mu", arguments.mu, "shearModulus", control.mu, tantalum_mu),
                choose("--nu", arguments.nu, "pois", control.nu, tantalum_nu),
                choose("--core", arguments.core, "rc", control.core, {})};
  require_in_range(arguments.precision, "--mu", job.medium.mu);
  require_in_range(arguments.precision, "--core", job.medium.core);
}

std::array<double, 9> moved(const double* segment, const std::array<double, 3>& shift) {
  std::array<double, 9> result{};
  for (std::size_t c = 0; c < 9; ++c) result.at(c) = segment[c] + (c < 6 ? shift.at(c % 3) : 0);
  return result;
}

std::optional<io::Box> add_file(const std::filesystem::path& path, const Arguments& arguments,
                                const io::PeriodicAxes& periodic, Job& job) {
  io::Network network = io::read_network(path, periodic);
  require_in_range(arguments.precision, network.segments);
  job.warnings.insert(job.warnings.end(), network.warnings.begin(), network.warnings.end());
  const bool is_virtual = !job.files.empty();
  const std::vector<double>& values = network.segments.values();
  for (std::size_t row = 0; row < network.segments.rows(); ++row) {
    (is_virtual ? job.virtual_segments : job.segments)
        .add(moved(&values[9 * row], arguments.shift).data(), {row, is_virtual});
  }
  job.files.push_back(std::move(network.segments));
  return network.box;
}

/// What leaves a periodic box through its top comes in at its bottom. A film cut from the box needs
/// both parts, or lines would stop short of its faces.
void add_reentering_parts(Segments& segments, double low, double high) {
  for (std::size_t j = 0, count = segments.count(); j < count; ++j) {
    const auto [bottom, top] = std::minmax({segments.row(j)[2], segments.row(j)[5]});
    if (top <= high && bottom >= low) continue;
    const double shift = top > high ? low - high : high - low;
    segments.add(moved(segments.row(j), {0, 0, shift}).data(), segments.origins[j]);
  }
}

void check_placement(const std::optional<io::Box>& box, Job& job) {
  const Film& film = job.film;
  if (film.images > 0 && box) {
    const double x = box->high[0] - box->low[0];
    const double y = box->high[1] - box->low[1];
    if (std::max(std::abs(film.size_x / x - 1), std::abs(film.size_y / y - 1)) > 1e-6) {
      job.warnings.push_back("--size differs from the file's box, which is " +
                             io::format_number(x) + ',' + io::format_number(y) +
                             "; lines that cross its sides will not join");
    }
  }
  if (film.images == 0 && film.half_thickness > 0 && box &&
      std::min(box->low[0], box->low[1]) < 0) {
    job.warnings.push_back("the file's box starts at " + io::format_number(box->low[0]) + ',' +
                           io::format_number(box->low[1]) +
                           " but the film at 0,0; give --shift or --images");
  }
}

/// The images' weights assume that the outer rings are far away, compared with a segment's length.
void check_lengths(const Arguments& arguments, Job& job) {
  if (job.film.images == 0) return;
  const double limit =
      std::max(job.film.size_x, job.film.size_y) * std::max(1.5, job.film.images / 4.0);
  const std::string fault = " is too long for the periodic images to converge; ";
  if (arguments.extension > limit) {
    job.warnings.push_back("--extend" + fault + "the cell's size is enough");
  }
  const std::size_t real = job.segments.count();
  for (std::size_t j = arguments.extension > 0 ? real : 0; j < real + job.virtual_segments.count();
       ++j) {
    if (length_of(j < real ? job.segments.row(j) : job.virtual_segments.row(j - real)) <= limit)
      continue;
    job.warnings.push_back(job.where(j) + ": this segment" + fault + "give one period of a line");
    return;
  }
}

void check_continuations(const Arguments& arguments, Job& job) {
  if (arguments.extension > 0 || job.virtual_segments.count() > 0) return;
  for (std::size_t j = 0; j < job.segments.count(); ++j) {
    const double* x = job.segments.row(j);
    const double height = std::max(std::abs(x[2]), std::abs(x[5]));
    if (height < job.film.half_thickness * (1 - film_face_margin)) continue;
    job.warnings.push_back(job.where(j) +
                           ": this segment reaches a face; unless the file continues its line far "
                           "outside, give --extend");
    return;
  }
}

}  // namespace

std::string Job::where(std::size_t segment) const {
  const Segments::Origin origin = segment < segments.count()
                                      ? segments.origins[segment]
                                      : virtual_segments.origins[segment - segments.count()];
  return files[origin.in_virtual_file ? 1 : 0].where(origin.row);
}

Job prepare_job(const Arguments& arguments, FilmUse use) {
  io::check_table_or_vtk_path(arguments.output);
  if (!arguments.plot.empty()) io::check_plot_path(arguments.plot);
  const Precision precision = arguments.precision;
  require_in_range(precision, "--size", std::max(arguments.size[0], arguments.size[1]));
  require_in_range(precision, "--half-thickness", arguments.half_thickness);
  require_in_range(precision, "--extend", arguments.extension);
  for (const double shift : arguments.shift) require_in_range(precision, "--shift", shift);

  const bool frees_faces = use == FilmUse::image_stress;
  Job job;
  job.film = {arguments.size[0], arguments.size[1], arguments.half_thickness,
              arguments.size[0] > 0 ? arguments.images.value_or(frees_faces ? 4 : 0) : 0};
  const io::ParadisControl control = arguments.control.empty()
                                         ? io::ParadisControl{}
                                         : io::read_paradis_control(arguments.control);
  choose_medium(arguments, control, job);
  job.applied = control.applied_stress;

  const io::PeriodicAxes periodic = arguments.no_unwrap ? io::PeriodicAxes{} : control.periodic;
  std::optional<io::Box> box = add_file(arguments.segments, arguments, periodic, job);
  if (!arguments.virtual_segments.empty()) {
    add_file(arguments.virtual_segments, arguments, periodic, job);
  }
  for (std::size_t axis = 0; box && axis < 3; ++axis) {
    box->low.at(axis) += arguments.shift.at(axis);
    box->high.at(axis) += arguments.shift.at(axis);
  }
  if (box && periodic[2] && arguments.extension > 0) {
    const double reach = job.film.half_thickness * (1 - film_face_margin);
    if (box->low[2] > -reach || box->high[2] < reach) {
      throw Error(arguments.segments.string() + ": its box spans z from " +
                  io::format_number(box->low[2]) + " to " + io::format_number(box->high[2]) +
                  ", so its lines would end inside the film; change --half-thickness or --shift");
    }
    add_reentering_parts(job.segments, box->low[2], box->high[2]);
  }
  check_placement(box, job);
  check_lengths(arguments, job);
  if (frees_faces && arguments.has_image_stress()) check_continuations(arguments, job);
  return job;
}

}  // namespace pairfold::cli::dislocations
