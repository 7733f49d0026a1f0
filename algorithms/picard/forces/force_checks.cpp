#include "force_checks.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "sunlight.hpp"

namespace pairfold::orbits {
namespace {

using detail::Call;

constexpr std::size_t longest_list = 1'000'000;

void require_size(const Call& call, const std::string& name, std::size_t size, bool valid,
                  const char* rule) {
  call.require(("the size of " + name).c_str(), static_cast<double>(size), valid, rule);
}

/// A bound on the length of the vector of some of a table's components, from |T_k| <= 1.
double most_length(const ChebyshevTable& table, int first, int count) {
  const std::size_t terms = table.degree + 1;
  double most = 0;
  for (std::size_t at = 0; at < table.coefficients.size(); at += terms * table.components) {
    double sum = 0;
    for (std::size_t k = 0; k < terms; ++k) {
      double length = 0;
      for (int c = first; c < first + count; ++c) {
        length = std::hypot(length, table.coefficients[at + c * terms + k]);
      }
      sum += length;
    }
    most = std::max(most, sum);
  }
  return most;
}

void require_table(const Call& call, const std::string& name, const ChebyshevTable& table,
                   int components, Interval covered) {
  const auto require = [&](const char* member, double value, bool valid, const std::string& rule) {
    call.require((name + member).c_str(), value, valid, rule.c_str());
  };
  require(".components", table.components, table.components == components,
          std::to_string(components));
  require(".degree", table.degree, table.degree >= 0 && table.degree <= 64, "from 0 to 64");
  const std::size_t size = table.coefficients.size();
  const std::size_t piece = static_cast<std::size_t>(components) * (table.degree + 1);
  require_size(call, name + ".coefficients", size,
               size > 0 && size % piece == 0 && size / piece <= detail::most_items,
               "components (degree + 1) for each of one or more pieces");
  const std::string value = "a value in " + name + ".coefficients";
  for (const double c : table.coefficients) call.require(value.c_str(), c, true, "");
  const auto [from, to] = table.interval;
  require(
      ".interval.from", from, from <= covered.from,
      "at most " + detail::number_text(covered.from, 15) + ", to cover the run and its samples");
  require(".interval.to", to, to >= covered.to,
          "at least " + detail::number_text(covered.to, 15) + ", to cover the run and its samples");
  require(".interval.to", to, to > from, "after its start");
}

void require_densities(const Call& call, const std::string& name,
                       const std::vector<double>& densities, std::size_t count) {
  require_size(call, name, densities.size(), densities.size() == count, "that of the heights");
  const std::string value = "a value in " + name;
  for (const double density : densities)
    call.require(value.c_str(), density, density > 0, "above 0");
  call.require(("the last value in " + name).c_str(), densities.back(),
               densities.back() <= densities[count - 2],
               "at most the one before it, since the highest layer goes on upward");
}

void require_atmosphere(const Call& call, const OrbitForces& forces) {
  const Atmosphere& air = forces.atmosphere;
  const std::size_t count = air.heights.size();
  require_size(call, "forces.atmosphere.heights", count, count >= 2 && count <= longest_list,
               "from 2 to 1e6");
  for (std::size_t n = 0; n < count; ++n) {
    call.require("a value in forces.atmosphere.heights", air.heights[n],
                 n == 0 || air.heights[n] > air.heights[n - 1], "above the one before it");
  }
  require_densities(call, "forces.atmosphere.densities", air.densities, count);
  call.require("forces.atmosphere.equatorial_radius", air.equatorial_radius,
               air.equatorial_radius > 0, "above 0");
  call.require("forces.atmosphere.flattening", air.flattening,
               air.flattening >= 0 && air.flattening <= 0.1, "from 0 to 0.1");
  call.require("forces.atmosphere.rotation_rate", air.rotation_rate, true, "");
  if (air.bulge_densities.empty()) return;
  require_densities(call, "forces.atmosphere.bulge_densities", air.bulge_densities, count);
  call.require("forces.atmosphere.bulge_exponent", air.bulge_exponent, air.bulge_exponent > 0,
               "above 0");
  if (!forces.sun) call.fail("drag in an atmosphere with bulge_densities needs forces.sun");
}

void require_burn(const Call& call, const std::string& name, const Burn& burn) {
  call.require((name + ".time").c_str(), burn.time, true, "");
  const double end = burn.time + burn.duration;
  call.require((name + ".duration").c_str(), burn.duration,
               burn.duration == 0 || (end > burn.time && std::isfinite(end)),
               "0, or long enough to end after its time");
  const std::string value = "a value in " + name + ".delta_v";
  for (const double change : burn.delta_v) call.require(value.c_str(), change, true, "");
  call.require((name + ".frame").c_str(), static_cast<int>(burn.frame),
               burn.frame >= Burn::Frame::inertial && burn.frame <= Burn::Frame::vnb,
               "inertial, rtn or vnb");
}

}  // namespace

void require_forces(const Call& call, const Gravity& gravity, const OrbitForces& forces,
                    Interval interval, const std::vector<double>& sample_times) {
  call.require("interval.from", interval.from, true, "");
  call.require("interval.to", interval.to, true, "");
  Interval covered{std::min(interval.from, interval.to), std::max(interval.from, interval.to)};
  for (const double time : sample_times) {
    if (!std::isfinite(time)) continue;  // the integrator refuses it
    covered = {std::min(covered.from, time), std::max(covered.to, time)};
  }

  if (forces.orientation) {
    require_table(call, "forces.orientation", *forces.orientation, 5, covered);
    for (const int first : {0, 3}) {
      const double sine = most_length(*forces.orientation, first, 2);
      call.require("a bound on the sine of a tilt in forces.orientation", sine, sine < 1,
                   "below 1");
    }
  }
  if (forces.sun) {
    require_table(call, "forces.sun", *forces.sun, 3, covered);
    const double distance = most_length(*forces.sun, 0, 3);
    call.require("the distance of forces.sun", distance, distance > sun_radius,
                 "in km, and above the Sun's radius");
  }
  for (std::size_t n = 0; n < forces.third_bodies.size(); ++n) {
    const std::string name = "forces.third_bodies[" + std::to_string(n) + ']';
    const ThirdBody& body = forces.third_bodies[n];
    call.require((name + ".mu").c_str(), body.mu, body.mu > 0, "above 0");
    require_table(call, name + ".position", body.position, 3, covered);
  }
  if (!detail::left_out(forces.drag)) require_atmosphere(call, forces);
  if (!detail::left_out(forces.radiation)) {
    if (!forces.sun) call.fail("forces.radiation needs forces.sun");
    call.require("gravity.radius", gravity.radius, gravity.radius > 0, "above 0, to cast a shadow");
  }
  require_size(call, "forces.burns", forces.burns.size(), forces.burns.size() <= longest_list,
               "at most 1e6");
  for (std::size_t n = 0; n < forces.burns.size(); ++n) {
    require_burn(call, "forces.burns[" + std::to_string(n) + ']', forces.burns[n]);
  }
}

}  // namespace pairfold::orbits
