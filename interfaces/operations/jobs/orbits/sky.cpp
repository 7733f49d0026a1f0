#include "operations/jobs/orbits/sky.hpp"

#include <erfa.h>
#include <erfam.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include <pairfold/error.hpp>

namespace pairfold::operations {
namespace {

// In km^3/s^2, from JPL's DE440.
constexpr double sun_gm = 132'712'440'041.279419;
constexpr double moon_gm = 4'902.800118;

/// Pieces are counted from the epoch, so a longer run only adds more of them.
constexpr double sky_piece = 4 * io::seconds_per_day;

/// ERFA's series at a number of seconds after an epoch.
class Sky {
 public:
  Sky(const io::Date& epoch, const io::EarthOrientation* table) : epoch_(epoch), table_(table) {
    double utc1 = 0;
    double utc2 = 0;
    double ut1 = 0;
    double ut2 = 0;
    eraTaiutc(epoch.tai1, epoch.tai2, &utc1, &utc2);
    eraUtcut1(utc1, utc2, 0, &ut1, &ut2);
    unmeasured_.ut1_minus_tai = ((ut1 - epoch.tai1) + (ut2 - epoch.tai2)) * io::seconds_per_day;
  }

  /// The components of OrbitForces::orientation.
  std::vector<double> orientation(double t) const {
    constexpr double spin = ERFA_D2PI * 1.00273781191135448 / io::seconds_per_day;
    const io::EarthOrientation::Parameters measured = measured_at(t);
    double x = 0;
    double y = 0;
    double s = 0;
    eraXys06a(epoch_.tai1, tt_at(t), &x, &y, &s);
    const double angle = eraEra00(epoch_.tai1, epoch_.tai2) + spin * (t + measured.ut1_minus_tai);
    // The IERS tilts about y and then about x, which is the shortest tilt and a slight twist.
    const double twist = eraSp00(epoch_.tai1, tt_at(t)) - measured.xp * measured.yp / 2;
    return {x + measured.dx, y + measured.dy, angle - s + twist, std::sin(measured.xp),
            -std::sin(measured.yp) * std::cos(measured.xp)};
  }

  std::vector<double> sun(double t) const {
    double from_sun[2][3];
    double from_barycentre[2][3];
    eraEpv00(epoch_.tai1, tt_at(t), from_sun, from_barycentre);
    return in_km(from_sun[0], -1);
  }

  std::vector<double> moon(double t) const {
    double state[2][3];
    eraMoon98(epoch_.tai1, tt_at(t), state);
    return in_km(state[0], 1);
  }

 private:
  /// The second part of the Julian date. It serves as TDB too, which is within 2 ms.
  double tt_at(double t) const { return epoch_.tai2 + (t + ERFA_TTMTAI) / io::seconds_per_day; }

  /// The last piece may reach past a table that covers the run.
  io::EarthOrientation::Parameters measured_at(double t) const {
    if (table_ == nullptr) return unmeasured_;
    return table_->at(epoch_ + std::clamp(t, table_->first() - epoch_, table_->last() - epoch_));
  }

  static std::vector<double> in_km(const double* au, double sign) {
    const double scale = sign * ERFA_DAU / 1000;
    return {scale * au[0], scale * au[1], scale * au[2]};
  }

  io::Date epoch_;
  const io::EarthOrientation* table_;
  io::EarthOrientation::Parameters unmeasured_;
};

}  // namespace

void add_sky(OrbitForces& forces, const io::Date& epoch, Interval seconds,
             const io::EarthOrientation* table, bool sun_pulls, bool moon_pulls) {
  for (const double t : {seconds.from, seconds.to}) {
    if (!(std::abs(t) <= 2 * ERFA_DJC * io::seconds_per_day)) {
      throw Error("a run must stay within 200 years of its epoch");
    }
    if (table != nullptr) table->at(epoch + t);  // which refuses a date that it does not cover
  }
  const double first = std::floor(std::min(seconds.from, seconds.to) / sky_piece);
  const double last = std::ceil(std::max(seconds.from, seconds.to) / sky_piece);
  const Interval covered{first * sky_piece, std::max(last, first + 1) * sky_piece};

  const Sky sky(epoch, table);
  const auto fit = [&](int degree, std::vector<double> (Sky::*series)(double) const) {
    return ChebyshevTable::fit(covered, sky_piece, degree,
                               [&](double t) { return (sky.*series)(t); });
  };
  forces.orientation = fit(7, &Sky::orientation);
  forces.sun = fit(6, &Sky::sun);
  if (sun_pulls) forces.third_bodies.push_back({sun_gm, *forces.sun});
  if (moon_pulls) forces.third_bodies.push_back({moon_gm, fit(9, &Sky::moon)});
}

}  // namespace pairfold::operations
