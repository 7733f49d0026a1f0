#include "acquisition_from.hpp"

#include <pairfold/io/number.hpp>

#include <algorithm>
#include <cmath>

namespace pairfold::io {
namespace {

/// A pitch or a width. In millimetres it would be a thousand wavelengths.
double element_size(const Parameters& parameters, const std::string& name, double wavelength) {
  const double size = parameters.positive(name);
  if (size > 100 * wavelength) {
    parameters.refuse(name, "is " + format_number(size) + " m, but the wavelength c / fc is " +
                                format_number(wavelength, 3) +
                                " m; lengths are in metres, and c in metres a second");
  }
  return size;
}

/// Stated, or the pitch less the kerf; 0 if neither.
double element_width(const Parameters& parameters, double wavelength) {
  const bool stated = parameters.has("element_width");
  const double width = stated ? element_size(parameters, "element_width", wavelength) : 0;
  if (!parameters.has("kerf") || !parameters.has("pitch")) return width;
  if (stated && parameters.file_of("element_width") > parameters.file_of("kerf")) return width;
  const double pitch = element_size(parameters, "pitch", wavelength);
  const double kerf = parameters.number("kerf");
  if (kerf < 0 || kerf >= pitch) parameters.refuse("kerf", "must be from 0 to below the pitch");
  if (stated && parameters.file_of("element_width") == parameters.file_of("kerf") &&
      parameters.file_of("pitch") == parameters.file_of("kerf") &&
      std::abs(width + kerf - pitch) > 0.01 * pitch) {
    parameters.refuse("kerf", "and the elements' width must add up to the pitch");
  }
  return pitch - kerf;
}

Probe regular_probe(const Parameters& parameters, std::int64_t count, double wavelength) {
  if (!parameters.has("pitch")) parameters.missing(R"("pitch" or "element_positions")");
  const double pitch = element_size(parameters, "pitch", wavelength);
  if (!parameters.has("radius") || std::isinf(parameters.positive("radius"))) {
    return Probe::linear(count, pitch);
  }
  const double radius = parameters.positive("radius");
  require_metres(parameters, "radius", radius, pitch * static_cast<double>(count));
  return Probe::convex(count, pitch, radius);
}

/// Beside the elements' own positions, a pitch and a radius are checks on them.
void check_regular_sizes(const Parameters& parameters, const std::vector<Point3>& x) {
  const auto check = [&](const char* name, double found) {
    if (!parameters.has(name)) return;
    const double stated = parameters.positive(name);
    // A flat array's radius is infinite, and rounding makes it only very large.
    const bool flat = std::min(stated, found) > 1;
    if (flat || !(std::abs(found / stated - 1) > 0.02)) return;
    parameters.refuse(name, "is " + format_number(stated) + ", but the elements' positions give " +
                                format_number(found, 4));
  };
  const Point3& first = x.front();
  const Point3& middle = x[x.size() / 2];
  check("pitch", x.size() > 1 ? length_between(first, x[1]) : NAN);
  const double a = length_between(first, middle);
  const double b = length_between(middle, x.back());
  const double c = length_between(first, x.back());
  const double heron = (a + b + c) * (b + c - a) * (a + c - b) * (a + b - c);
  check("radius", a * b * c / std::sqrt(std::max(heron, 0.0)));
}

}  // namespace

Probe probe_from(const Parameters& parameters, std::size_t elements, const std::string& mismatch,
                 double wavelength, const Probe& stated) {
  const auto count = static_cast<std::int64_t>(elements);
  const auto per_element = [&](const std::string& name) {
    std::vector<Point3> points = parameters.points(name);
    if (points.size() != elements) {
      parameters.refuse(name, "has " + std::to_string(points.size()) + " rows, but " + mismatch);
    }
    return points;
  };
  if (const double given = parameters.number("n_elements", count); given != count) {
    parameters.refuse("n_elements", "is " + format_number(given) + ", but " + mismatch);
  }

  Probe probe;
  if (parameters.has("element_positions")) {
    probe.positions = per_element("element_positions");
    if (parameters.has("element_normals")) probe.normals = per_element("element_normals");
  } else if (parameters.has("elements")) {
    const auto rows = parameters.rows("elements", {elements}, mismatch);
    if (rows.size() != 2) parameters.refuse("elements", "must have a row of x and a row of y");
    for (std::size_t e = 0; e < elements; ++e)
      probe.positions.push_back({rows[0][e], rows[1][e], 0});
  } else if (parameters.has("pitch") || stated.positions.size() != elements) {
    probe = regular_probe(parameters, count, wavelength);
  } else {
    probe = stated;
  }
  if (parameters.has("element_positions") || parameters.has("elements")) {
    check_regular_sizes(parameters, probe.positions);
  }
  if (const double width = element_width(parameters, wavelength); width > 0)
    probe.element_width = width;
  return probe;
}

}  // namespace pairfold::io
