#include "propagate_input.hpp"

#include "cli/arguments/option_values.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

namespace pairfold::cli {

double TimeOrDate::after(const std::optional<io::Date>& epoch, const std::string& flag) const {
  if (!date) return seconds;
  if (!epoch) throw Error(flag + " is a date, so the run needs --epoch");
  return io::seconds_between(*epoch, *date);
}

TimeOrDate time_or_date(const std::string& text) {
  if (io::parse_number(text)) return {finite_number(text)};
  const std::optional<io::Date> date = io::parse_date(text);
  expect(date.has_value(), "a finite number of seconds, or a date such as 2023-05-16T20:00:00");
  return {0, date};
}

Record burn_record(const std::string& text) {
  const std::vector<std::string> parts = split(text, ',');
  expect(parts.size() == 5 || parts.size() == 6, burn_form);
  expect(io::burn_frame_named(parts[1]).has_value(), "a FRAME of inertial, rtn or vnb");
  const TimeOrDate time = time_or_date(parts[0]);
  const double duration = parts.size() == 6 ? finite_number(parts[5]) : 0;
  expect(duration >= 0, "a DURATION of at least 0");
  return {
      {"time", time.date ? operations::Value(parts[0]) : operations::scalar(time.seconds)},
      {"frame", parts[1]},
      {"delta_v", operations::array_of<double>(
                      {finite_number(parts[2]), finite_number(parts[3]), finite_number(parts[4])})},
      {"duration", operations::scalar(duration)}};
}

OrbitInputs read_orbit_inputs(Run& run, const Path& states, const Path& gravity, const Flags& field,
                              const std::string& epoch) {
  const std::optional<io::Date> given = io::parse_date(epoch);
  const char* const operation = gravity.empty() ? "gravity" : "read_gravity_field";
  field.require_used({operation}, {});
  Record body;
  const auto mu_at = [&](const std::optional<io::Date>& date) {
    for (const char* name : {"rotation_rate", "rotation_angle"}) {
      if (!date || !field.has(name)) continue;
      throw Error(
          field.spell(name) +
          " has no effect in a run with an epoch, where the Earth has its true orientation");
    }
    Record file;
    if (!gravity.empty()) file.push_back({"path", gravity.string()});
    if (!gravity.empty() && date) file.push_back({"epoch", io::format_date(*date)});
    body = run.perform(operation, field, file);
    return number_in(body, "mu");
  };
  OrbitInputs inputs{io::read_states(states, mu_at, given), {}};
  if (!gravity.empty() || !field.given_to(operation).empty()) inputs.gravity = std::move(body);
  if (inputs.gravity && inputs.states.epoch && gravity.empty() && !field.has("j")) {
    run.note("the Earth is a sphere, since there is neither --gravity nor --zonal");
  }
  if (inputs.states.converted)
    run.note(states.string() + ": the states are converted to km and km/s");
  for (const std::string& note : inputs.states.notes) run.note(note);
  for (const std::string& warning : inputs.states.warnings) run.warn(warning);
  return inputs;
}

}  // namespace pairfold::cli
