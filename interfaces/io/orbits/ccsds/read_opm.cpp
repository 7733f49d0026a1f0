#include "message.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>

#include <cmath>

namespace pairfold::io::detail {
namespace {

constexpr std::array opm_components{"X", "Y", "Z", "X_DOT", "Y_DOT", "Z_DOT"};

std::string covariance_keyword(std::size_t row, std::size_t column) {
  return std::string("C") + opm_components.at(row) + '_' + opm_components.at(column);
}

/// A misspelt keyword would otherwise drop a force without a word.
bool is_opm_keyword(const std::string& keyword) {
  for (std::size_t i = 0; i < 6; ++i) {
    if (keyword == opm_components.at(i)) return true;
    for (std::size_t j = 0; j <= i; ++j) {
      if (keyword == covariance_keyword(i, j)) return true;
    }
  }
  return starts_with(keyword, "USER_DEFINED_") ||
         is_one_of(keyword, {"CCSDS_OPM_VERS", "CLASSIFICATION", "CREATION_DATE", "ORIGINATOR",
                             "MESSAGE_ID", "OBJECT_NAME", "OBJECT_ID", "CENTER_NAME", "REF_FRAME",
                             "REF_FRAME_EPOCH", "TIME_SYSTEM", "EPOCH", "COV_REF_FRAME"}) ||
         is_one_of(keyword, {"SEMI_MAJOR_AXIS", "ECCENTRICITY", "INCLINATION", "RA_OF_ASC_NODE",
                             "ARG_OF_PERICENTER", "TRUE_ANOMALY", "MEAN_ANOMALY", "GM", "MASS",
                             "SOLAR_RAD_AREA", "SOLAR_RAD_COEFF", "DRAG_AREA", "DRAG_COEFF"});
}

/// C A / m for DRAG or SOLAR_RAD, or nothing.
std::vector<double> opm_coefficient(const Keywords& opm, const std::string& force, States& states) {
  const std::string area = force + "_AREA";
  const std::string coefficient = force + "_COEFF";
  double product = 1;
  for (const std::string& keyword : {area, coefficient}) {
    if (opm.has(keyword)) product *= opm.number(keyword, keyword == area ? "m**2" : "");
    if (product < 0) opm.refuse(keyword, "must not be negative");
  }
  if (product == 0 || (!opm.has(area) && !opm.has(coefficient))) return {};
  if (!opm.has(area) || !opm.has(coefficient) || !opm.has("MASS")) {
    states.warnings.push_back(states.table.file().string() +
                              ": a force is left out, as it needs all of " + area + ", " +
                              coefficient + " and MASS");
    return {};
  }
  const double mass = opm.number("MASS", "kg");
  if (mass < 1e-60) opm.refuse("MASS", "must be above 0");
  return {product / mass};
}

std::vector<double> opm_covariance(const Keywords& opm, const Metadata& about,
                                   const double* state) {
  bool any = false;
  for (std::size_t i = 0; i < 36; ++i) any = any || opm.has(covariance_keyword(i / 6, i % 6));
  if (!any) return {};
  constexpr std::array units{"km**2", "km**2/s", "km**2/s**2"};
  std::vector<double> matrix(36);
  for (std::size_t i = 0; i < 6; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      matrix[6 * i + j] = matrix[6 * j + i] =
          opm.number(covariance_keyword(i, j), units.at(i / 3 + j / 3));
    }
  }
  rotate_covariance(opm.covariance_axes(about.axes, state), matrix.data());
  return matrix;
}

Burn opm_burn(const Keywords& manoeuvre, const Metadata& about, const Date& epoch) {
  Burn burn{seconds_between(epoch, manoeuvre.date("MAN_EPOCH_IGNITION", about.scale)),
            manoeuvre.number("MAN_DURATION", "s")};
  if (burn.duration < 0) manoeuvre.refuse("MAN_DURATION", "must not be negative");
  auto& dv = burn.delta_v;
  for (int i = 0; i < 3; ++i)
    dv.at(i) = manoeuvre.number("MAN_DV_" + std::to_string(i + 1), "km/s");
  const std::string frame = lower_case(manoeuvre.text("MAN_REF_FRAME"));
  if (frame == "tnw") {
    burn.frame = Burn::Frame::vnb;
    dv = {dv[0], dv[2], -dv[1]};
  } else if (const auto named = burn_frame_named(frame)) {
    burn.frame = *named;
  } else {
    rotate_vector(manoeuvre.axes("MAN_REF_FRAME"), dv.data());
  }
  return burn;
}

}  // namespace

States parse_opm(std::string_view text, const std::filesystem::path& path,
                 const std::optional<Date>& epoch) {
  Keywords opm(path);
  std::vector<Keywords> manoeuvres;
  for (const Line& line : message_lines(text, path)) {
    const std::string keyword = keyword_of(line);
    if (is_one_of(keyword, {"META_START", "META_STOP"})) continue;  // some programs add them
    if (keyword == "MAN_EPOCH_IGNITION") manoeuvres.emplace_back(path);
    const bool in_manoeuvre = starts_with(keyword, "MAN_") && !manoeuvres.empty();
    (in_manoeuvre ? manoeuvres.back() : opm).add(line);
    if (in_manoeuvre || is_opm_keyword(keyword)) continue;
    fail(path, line.number, in_quotes(keyword) + " is not a keyword that an OPM can have here");
  }

  const Metadata about(opm);
  std::vector<double> state(6);
  for (std::size_t i = 0; i < 6; ++i)
    state[i] = opm.number(opm_components.at(i), i < 3 ? "km" : "km/s");
  rotate_state(about.axes, state.data());
  const Date date = opm.date("EPOCH", about.scale);
  States states{Table(std::vector<std::string>(6), state, {path, {opm.at("X").number}, {}})};
  states.states_units = true;
  states.epoch = epoch.value_or(date);
  states.times = {seconds_between(*states.epoch, date)};
  states.ids = {about.id};
  states.names = {about.name};
  states.drag = opm_coefficient(opm, "DRAG", states);
  states.radiation = opm_coefficient(opm, "SOLAR_RAD", states);
  states.covariances = opm_covariance(opm, about, state.data());
  if (about.axes != no_rotation) {
    states.notes.push_back(path.string() + ": the state is turned from EME2000 into the GCRF");
  }

  double spent = 0;
  for (const Keywords& manoeuvre : manoeuvres) {
    states.burns.push_back(opm_burn(manoeuvre, about, *states.epoch));
    if (manoeuvre.has("MAN_DELTA_MASS"))
      spent += std::abs(manoeuvre.number("MAN_DELTA_MASS", "kg"));
  }
  if (!(states.drag.empty() && states.radiation.empty()) &&
      spent > 0.01 * opm.number("MASS", "kg")) {
    states.warnings.push_back(path.string() +
                              ": the manoeuvres spend over 1% of the mass, but drag "
                              "and sunlight go by the mass at the start");
  }
  return states;
}

}  // namespace pairfold::io::detail
