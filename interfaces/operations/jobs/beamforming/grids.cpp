#include "acquisition.hpp"
#include "grid_choice.hpp"
#include "operations/operations.hpp"

namespace pairfold::operations {
namespace {

void require_grid_size(Request& request, double values) {
  constexpr double most = 1 << 28;
  if (values > most) request.fail("the grid gives over " + io::format_number(most) + " values");
}

std::vector<double> finite_axis(Arguments& given, const std::string& name,
                                std::optional<std::size_t> count = {}) {
  std::vector<double> values = given.numbers(name, count);
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (values.empty() || !std::all_of(values.begin(), values.end(), is_finite)) {
    given.refuse(name, "must have numbers, all of them finite");
  }
  return values;
}

std::vector<double> polar_axis(Arguments& given, const std::string& name) {
  std::vector<double> values = finite_axis(given, name);
  if (std::adjacent_find(values.begin(), values.end(), std::greater_equal<>()) != values.end()) {
    given.refuse(name, "must rise");
  }
  if (name == "ranges" && values[0] < 0) given.refuse(name, "must not be negative");
  if (name == "angles" && std::max(-values[0], values.back()) > 3.1416) {
    given.refuse(name, "must be in radians, within pi");
  }
  return values;
}

std::array<double, 2> apex_in(Arguments& given, const std::array<double, 2>& otherwise) {
  if (!given.has("apex")) return otherwise;
  const std::vector<double> apex = finite_axis(given, "apex", 2);
  return {apex[0], apex[1]};
}

Sector sector_in(Arguments& given) {
  return {polar_axis(given, "ranges"), polar_axis(given, "angles"), apex_in(given, {})};
}

void choose_grid(Request& request) {
  const Acquisition acquisition = acquisition_in(request.record("acquisition"));
  const std::vector<Point3>& positions = acquisition.probe.positions;
  const auto is_finite = [](const Point3& x) { return std::isfinite(x[0] + x[1] + x[2]); };
  if (positions.empty() || !std::all_of(positions.begin(), positions.end(), is_finite) ||
      acquisition.waves.empty() || !(acquisition.sound_speed > 0)) {
    request.refuse("acquisition", "needs finite elements, a wave, and a speed of sound above 0");
  }
  const GridChoice choice(acquisition);
  if (!choice.has_depth()) {
    request.fail(
        "no grid can be chosen, since the records cover less than a wavelength of depth; "
        "times are in seconds and frequencies in hertz");
  }
  GridAxes axes = choice.rectangle();
  if (choice.needs_sector() || request.has("ranges") || request.has("angles") ||
      request.has("apex")) {
    Sector sector = choice.sector(apex_in(request, choice.apex()));
    if (request.has("ranges")) sector.ranges = polar_axis(request, "ranges");
    if (request.has("angles")) sector.angles = polar_axis(request, "angles");
    axes = choice.rectangle_around(sector);
    request.set("sector", std::vector<Record>{
                              {{"ranges", array_of(sector.ranges)},
                               {"angles", array_of(sector.angles)},
                               {"apex", array_of<double>({sector.apex[0], sector.apex[1]})}}});
  }
  request.set("x", array_of(axes.x));
  request.set("z", array_of(axes.z));
}

/// In the order of the language's arrays, so that an image reshapes to [range, angle].
void list_sector_pixels(Request& request) {
  const auto [ranges, angles, apex] = sector_in(request.record("sector"));
  require_grid_size(request,
                    static_cast<double>(ranges.size()) * static_cast<double>(angles.size()));
  const bool range_fastest = request.language() == Language::matlab;
  std::vector<double> pixels(2 * ranges.size() * angles.size());
  for (std::size_t r = 0; r < ranges.size(); ++r) {
    for (std::size_t a = 0; a < angles.size(); ++a) {
      const std::size_t pixel = range_fastest ? a * ranges.size() + r : r * angles.size() + a;
      pixels[2 * pixel] = apex[0] + ranges[r] * std::sin(angles[a]);
      pixels[2 * pixel + 1] = apex[1] + ranges[r] * std::cos(angles[a]);
    }
  }
  request.set("pixels", rows_of(std::move(pixels), 2));
}

/// A place on a rising axis: `share` of the way from one point to the next.
struct AxisPlace {
  std::size_t point;
  double share;
};

std::optional<AxisPlace> place_on(const std::vector<double>& axis, double value) {
  const double slack = 1e-9 * (axis.back() - axis[0]);  // for a pixel on the edge
  if (value < axis[0] - slack || value > axis.back() + slack) return {};
  const std::size_t point =
      std::upper_bound(axis.begin() + 1, axis.end() - 1, value) - axis.begin() - 1;
  return AxisPlace{point, (value - axis[point]) / (axis[point + 1] - axis[point])};
}

void convert_scan(Request& request) {
  const auto [ranges, angles, apex] = sector_in(request.record("sector"));
  const std::vector<double> x = finite_axis(request, "x");
  const std::vector<double> z = finite_axis(request, "z");
  const double fill = request.has("fill") ? request.number("fill") : 0;
  const Array& image = request.array("image");
  if (is_complex(image.type)) {
    request.refuse(
        "image",
        "is complex, and its phase turns too quickly to be interpolated; convert its envelope");
  }
  request.require_real_on_host("image", image);
  std::vector<std::int64_t> extents = image.extents;
  if (ranges.size() < 2 || angles.size() < 2)
    request.fail("scan conversion needs at least 2 ranges and 2 angles");
  if (extents.size() < 2 || static_cast<std::size_t>(extents[0]) != ranges.size() ||
      static_cast<std::size_t>(extents[1]) != angles.size()) {
    request.refuse("image", "is " + shape_text(image) + " but must start with the sector's " +
                                std::to_string(ranges.size()) + " ranges and " +
                                std::to_string(angles.size()) + " angles");
  }
  const std::size_t planes = image.size() / (extents[0] * extents[1]);
  require_grid_size(request, static_cast<double>(x.size()) * static_cast<double>(z.size()) *
                                 std::max<std::size_t>(planes, 1));
  const std::vector<double> polar = doubles_of(image);
  std::vector<double> raster(z.size() * x.size() * planes, fill);
  for (std::size_t pixel = 0; pixel < z.size() * x.size(); ++pixel) {
    const double across = x[pixel % x.size()] - apex[0];
    const double down = z[pixel / x.size()] - apex[1];
    const auto range = place_on(ranges, std::hypot(across, down));
    const auto angle = place_on(angles, std::atan2(across, down));
    for (std::size_t p = 0; range && angle && p < planes; ++p) {
      const auto along_arc = [&, arc = angles.size()](std::size_t r) {
        const double* const left = &polar[(r * arc + angle->point) * planes + p];
        return left[0] + angle->share * (left[planes] - left[0]);
      };
      const double inner = along_arc(range->point);
      raster[pixel * planes + p] = inner + range->share * (along_arc(range->point + 1) - inner);
    }
  }
  extents[0] = static_cast<std::int64_t>(z.size());
  extents[1] = static_cast<std::int64_t>(x.size());
  request.set("image", array_of(std::move(raster), extents));
}

}  // namespace

Operations grid_operations() {
  return {{"image_grid", {choose_grid}},
          {"sector_pixels", {list_sector_pixels}},
          {"scan_convert", {convert_scan}}};
}

}  // namespace pairfold::operations
