#include "satellites.hpp"

#include <pairfold/io/atmosphere.hpp>
#include <pairfold/io/earth_orientation.hpp>

#include "gravity.hpp"
#include "orbit_records.hpp"
#include "sky.hpp"

namespace pairfold::operations {
namespace {

constexpr const char* with_epoch = "with an `epoch`";

/// In m^2/kg. The lightest sails have about 100, and more is usually the reciprocal.
constexpr Range area_to_mass{0, 200};

void store_atmosphere(Arguments& given, const std::string& name, Satellites& satellites) {
  Atmosphere& air = satellites.atmosphere.emplace();
  if (given.has_text(name)) {
    io::DensityTable table = io::read_atmosphere(given.text(name));
    air.heights = std::move(table.heights);
    air.densities = std::move(table.densities);
    air.bulge_densities = std::move(table.bulge_densities);
    return;
  }
  Arguments& table = given.record(name);
  air.heights = table.numbers("heights");
  air.densities = table.numbers("densities", air.heights.size());
  table.read("bulge_densities", air.bulge_densities);
}

/// It catches a matrix of deviations or of correlations, and one triangle alone.
std::vector<double> covariances_in(Arguments& given, const std::string& name) {
  const Array& array = given.array(name);
  given.require_real_on_host(name, array);
  const std::size_t rank = array.extents.size();
  if (rank < 2 || rank > 3 || array.extents[rank - 1] != 6 || array.extents[rank - 2] != 6) {
    given.refuse(name, "is " + shape_text(array) + " but must be 6 x 6, or N x 6 x 6");
  }
  std::vector<double> all = doubles_of(array);
  for (std::size_t at = 0; at < all.size(); ++at) {
    const double* matrix = &all[at - at % 36];
    const std::size_t i = at % 36 / 6;
    const std::size_t j = at % 6;
    const double bound = std::sqrt(matrix[7 * i]) * std::sqrt(matrix[7 * j]);
    const char* fault = nullptr;
    if (std::abs(all[at]) > 1.001 * bound) fault = "has a correlation above 1";
    if (std::abs(all[at] - matrix[6 * j + i]) > 1e-6 * bound) fault = "is not symmetric";
    if (i == j && all[at] < 0) fault = "has a negative variance";
    if (!std::isfinite(all[at])) fault = "is not finite";
    if (fault == nullptr) continue;
    given.refuse(name,
                 fault + (" at " + std::string(io::state_component(i))) + ", " +
                     io::state_component(j) +
                     (all.size() > 36 ? " in matrix number " + std::to_string(at / 36 + 1) : ""));
  }
  for (std::size_t at = 0; at < all.size(); ++at) {
    const std::size_t mirror = at - at % 36 + at % 6 * 6 + at % 36 / 6;
    if (mirror < at) all[mirror] = all[at];
  }
  return all;
}

void add_burns(Arguments& given, const std::string& name, Satellites& satellites) {
  for (const io::Burn& burn : burns_in(given, name, satellites.epoch)) {
    satellites.burns.push_back(
        {burn.time, burn.duration, burn.delta_v, static_cast<Burn::Frame>(burn.frame)});
  }
}

/// The file's times count from its own epoch, so no other can replace that.
void adopt_epoch(Request& request, Arguments& stated, Satellites& satellites) {
  const bool awaits = stated.has("awaits_epoch") && stated.number("awaits_epoch") != 0;
  const std::optional<io::Date> own = epoch_in(stated);
  if (satellites.epoch && (own ? std::abs(*own - *satellites.epoch) > 1e-8 : awaits)) {
    request.refuse("epoch",
                   "must be given to read_states too, since it changes what the file means");
  }
  if (own) satellites.epoch = own;
}

void adopt_spacecraft(Request& request, Arguments& stated, Satellites& satellites) {
  for (const auto& [name, values] :
       {std::pair("drag", &satellites.drag), std::pair("radiation", &satellites.radiation)}) {
    if (!stated.has(name)) continue;
    stated.array(name);  // so that it counts as read
    if (!satellites.epoch) {
      request.judge(Verdict::uncertain(std::string("the file's ") + name + " has an effect only " +
                                       with_epoch));
    } else if (!request.has(name) &&
               stated.has_valid({name, Option::Type::numbers, "", area_to_mass})) {
      *values = stated.numbers(name);
    }
  }
  if (stated.has("covariance")) {
    std::vector<double> covariance = covariances_in(stated, "covariance");
    if (!request.has("covariance")) satellites.covariance = std::move(covariance);
  }
  if (stated.has("burns")) add_burns(stated, "burns", satellites);
}

/// UTC starts in 1960, and ERFA's series for the Sun and the Moon end in 2100.
void require_real_span(const Request& request, const io::Date& epoch, Interval span) {
  constexpr double most_years = 30;
  const double years = (span.to - span.from) / (365.25 * io::seconds_per_day);
  if (!(years <= most_years)) {
    request.fail("the run spans " + io::format_number(years, 4) + " years, over the limit of " +
                 io::format_number(most_years) + " with an `epoch`");
  }
  if (std::min(span.from, 0.0) < io::parse_date("1960-01-01").value() - epoch ||
      std::max(span.to, 0.0) > io::parse_date("2100-01-01").value() - epoch) {
    request.fail("a run with an `epoch` must stay within the years 1960 to 2099");
  }
}

/// For zeros alone, the force is left out.
Span<const double, 1> on_device(Request& request, const std::vector<double>& coefficients) {
  if (std::all_of(coefficients.begin(), coefficients.end(), [](double c) { return c == 0; }))
    return {};
  return request.arena().upload(coefficients);
}

}  // namespace

const OptionTable<Satellites>& satellites_table() {
  using S = Satellites;
  static const auto table =
      OptionTable<S>()
          .custom({"epoch", Option::Type::text,
                   "The date of t = 0, in UTC. With it, states are in the GCRF, the Earth has its "
                   "true orientation, and the Sun and the Moon pull"},
                  [](Arguments& given, const auto&, S& s) { s.epoch = epoch_in(given); })
          .form("DATE")
          .otherwise("that of the states, if their file gives one")
          .custom({"eop", Option::Type::text,
                   "The IERS's table of the Earth's orientation, such as finals2000A"},
                  [](Arguments& given, const auto& name, S& s) {
                    s.eop = given.text(name);
                    if (s.eop.empty()) given.refuse(name, "is empty");
                  })
          .own_flag("--eop")
          .form("FILE")
          .otherwise("UT1 is UTC, and the pole is the model's")
          .only(with_epoch, {})
          .add("sun", &S::sun, "The Sun pulls")
          .only(with_epoch, {})
          .add("moon", &S::moon, "The Moon pulls")
          .only(with_epoch, {})
          .custom({"drag", Option::Type::numbers, "C_D A / m in m^2/kg, once or for each member",
                   area_to_mass},
                  [](Arguments& given, const auto& name, S& s) { s.drag = given.numbers(name); })
          .otherwise("the file's, or no drag")
          .only(with_epoch, {})
          .object("atmosphere", "Atmosphere or a file", "The air's density at each height",
                  store_atmosphere)
          .own_flag("--atmosphere")
          .otherwise("Harris-Priester")
          .only("with `drag`", {})
          .add("bulge_exponent", &S::bulge_exponent, {2, 6},
               "Of the air's daily bulge: 2 for low inclinations, and 6 for polar ones")
          .only("with `drag`, in an atmosphere that has a bulge", {})
          .custom(
              {"radiation", Option::Type::numbers,
               "C_R A / m in m^2/kg for the pressure of sunlight, once or for each member",
               area_to_mass},
              [](Arguments& given, const auto& name, S& s) { s.radiation = given.numbers(name); })
          .otherwise("the file's, or no pressure")
          .only(with_epoch, {})
          // They are read once the epoch is settled.
          .object("burns", "a list of Burn, or a file",
                  "Changes of velocity that every member makes, beside those of an OPM",
                  [](Arguments&, const auto&, S&) {})
          .own_flag("--burns")
          .add("transitions", &S::transitions,
               "Also give each state's derivative by the start, a 6 x 6 matrix")
          .object("covariance", "6 x 6, or N x 6 x 6", "Of the start, to be carried along",
                  [](Arguments& given, const auto& name, S& s) {
                    s.covariance = covariances_in(given, name);
                  })
          .own_flag("--covariance")
          .otherwise("the file's, if it has one");
  return table;
}

Satellites satellites_in(Request& request, Arguments* stated, std::int64_t members) {
  Satellites satellites = satellites_table().read(request);
  if (stated != nullptr) {
    adopt_epoch(request, *stated, satellites);
    adopt_spacecraft(request, *stated, satellites);
  }
  if (request.has("burns")) add_burns(request, "burns", satellites);

  const auto& air = satellites.atmosphere;
  for (const Option& option : satellites_table().options()) {
    if (option.condition.empty() || !request.has(option.name)) continue;
    const bool lacks_bulge = option.name == "bulge_exponent" && air && air->bulge_densities.empty();
    if (option.condition == with_epoch ? !satellites.epoch
                                       : satellites.drag.empty() || lacks_bulge) {
      request.refuse(option.name, "has an effect only " + option.condition);
    }
  }
  for (const auto& [name, count] : {std::pair("drag", satellites.drag.size()),
                                    std::pair("radiation", satellites.radiation.size()),
                                    std::pair("covariance", satellites.covariance.size() / 36)}) {
    if (count == 1 || count == static_cast<std::size_t>(members) ||
        (count == 0 && !request.has(name)))
      continue;
    request.refuse(name, "is for " + std::to_string(count) +
                             " members, but must be for 1 or for all " + std::to_string(members));
  }
  return satellites;
}

OrbitForces forces_of(Request& request, const Satellites& satellites, const Gravity& gravity,
                      Interval span) {
  OrbitForces forces;
  forces.burns = satellites.burns;
  for (const Burn& burn : forces.burns) {
    const std::string which = "the burn at t = " + io::format_number(burn.time);
    constexpr double most_speed = 15;  // km/s, which is more than any stage has
    if (is_earth(gravity.mu) &&
        std::hypot(burn.delta_v[0], burn.delta_v[1], burn.delta_v[2]) > most_speed) {
      request.fail(which + " is over 15 km/s; if it is in m/s, give km/s");
    }
    if (burn.time >= span.to || burn.time + burn.duration < span.from) {
      request.note(which + " is outside the run");
    }
  }
  if (!satellites.epoch) return forces;

  require_real_earth(request, gravity);
  require_real_span(request, *satellites.epoch, span);
  std::optional<io::EarthOrientation> table;
  if (!satellites.eop.empty()) table.emplace(satellites.eop);
  add_sky(forces, *satellites.epoch, span, table ? &*table : nullptr, satellites.sun,
          satellites.moon);
  forces.drag = on_device(request, satellites.drag);
  forces.radiation = on_device(request, satellites.radiation);
  if (satellites.atmosphere) forces.atmosphere = *satellites.atmosphere;
  forces.atmosphere.bulge_exponent = satellites.bulge_exponent;
  return forces;
}

}  // namespace pairfold::operations
