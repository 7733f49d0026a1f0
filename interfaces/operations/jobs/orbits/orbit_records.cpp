#include "orbit_records.hpp"

#include <numeric>

#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include "operations/arguments.hpp"
#include "operations/arrays.hpp"

namespace pairfold::operations {
namespace {

constexpr const char* date_example = "a date such as 2023-05-16T20:00:00";

io::Burn burn_in(Arguments& given, const std::optional<io::Date>& epoch) {
  io::Burn burn;
  if (given.has_text("time")) {
    burn.time = seconds_in(given, "time", given.text("time"), epoch);
  } else {
    given.has_valid({"time", Option::Type::number, ""});
    burn.time = given.number("time");
  }
  if (given.has_valid({"duration", Option::Type::number, "", non_negative})) {
    burn.duration = given.number("duration");
  }
  given.has_valid({"delta_v", Option::Type::numbers, ""});
  std::copy_n(given.numbers("delta_v", 3).begin(), 3, burn.delta_v.begin());
  const std::optional<io::Burn::Frame> frame = io::burn_frame_named(given.text("frame"));
  if (!frame)
    given.refuse("frame",
                 "is " + io::in_quotes(given.text("frame")) + " but must be inertial, rtn or vnb");
  burn.frame = *frame;
  return burn;
}

/// Row-major, and empty if the argument is not given.
std::vector<double> values_of_size(Arguments& given, const std::string& name, std::size_t size) {
  if (!given.has(name)) return {};
  const Array& array = given.array(name);
  given.require_real_on_host(name, array);
  if (static_cast<std::size_t>(array.size()) != size) {
    given.refuse(name, "is " + shape_text(array) + ", which does not fit the other results");
  }
  return doubles_of(array);
}

std::vector<std::string> labels_of(Arguments& given, const std::string& name,
                                   std::vector<std::string> otherwise) {
  if (!given.has(name)) return otherwise;
  std::vector<std::string> labels = given.texts(name);
  if (labels.size() != otherwise.size()) given.refuse(name, "must have a text for each member");
  return labels;
}

/// Adds the next state of a track, unless the member did not get there.
void extend(io::Ephemeris& track, double time, const double* state, const double* covariance) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!std::all_of(state, state + 6, is_finite)) return;
  if (!track.times.empty() && time - track.times.back() < 1e-9) return;  // one date
  track.times.push_back(time);
  track.states.insert(track.states.end(), state, state + 6);
  if (covariance == nullptr || !std::all_of(covariance, covariance + 36, is_finite)) return;
  track.covariance_times.push_back(time);
  track.covariances.insert(track.covariances.end(), covariance, covariance + 36);
}

}  // namespace

std::optional<io::Date> epoch_in(Arguments& given) {
  if (!given.has("epoch")) return {};
  const std::string& text = given.text("epoch");
  const std::optional<io::Date> date = io::parse_date(text);
  if (!date) given.refuse("epoch", "is " + io::in_quotes(text) + " but must be " + date_example);
  return date;
}

double seconds_in(const Arguments& given, const std::string& name, const std::string& text,
                  const std::optional<io::Date>& epoch) {
  const std::optional<double> number = io::parse_number(text);
  if (number && std::isfinite(*number)) return *number;
  const std::optional<io::Date> date = io::parse_date(text);
  if (!date)
    given.refuse(name,
                 "has " + io::in_quotes(text) + ", which is neither seconds nor " + date_example);
  if (!epoch) given.refuse(name, "has a date, so the run needs an `epoch`");
  return io::seconds_between(*epoch, *date);
}

Record statement_of(const io::States& states) {
  Record record;
  if (states.epoch) record.push_back({"epoch", io::format_date(*states.epoch)});
  if (states.awaits_epoch) record.push_back({"awaits_epoch", scalar(true)});
  if (!states.ids.empty()) record.push_back({"ids", states.ids});
  if (!states.names.empty()) record.push_back({"names", states.names});
  for (const auto& [name, values] :
       {std::pair("times", &states.times), std::pair("drag", &states.drag),
        std::pair("radiation", &states.radiation)}) {
    if (!values->empty()) record.push_back({name, array_of(*values)});
  }
  if (!states.covariances.empty()) {
    const auto members = static_cast<std::int64_t>(states.table.rows());
    record.push_back({"covariance", array_of(states.covariances, {members, 6, 6})});
  }
  std::vector<Record> burns;
  for (const io::Burn& burn : states.burns) {
    burns.push_back({{"time", scalar(burn.time)},
                     {"delta_v", array_of(std::vector(burn.delta_v.begin(), burn.delta_v.end()))},
                     {"frame", io::burn_frame_names.at(static_cast<std::size_t>(burn.frame))},
                     {"duration", scalar(burn.duration)}});
  }
  if (!burns.empty()) record.push_back({"burns", std::move(burns)});
  return record;
}

std::vector<io::Burn> burns_in(Arguments& given, const std::string& name,
                               const std::optional<io::Date>& epoch) {
  if (given.has_text(name)) return io::read_burns(given.text(name), epoch);
  std::vector<io::Burn> burns;
  // An empty list of Python's has no type.
  if (given.has_array(name) && given.array(name).size() == 0) return burns;
  for (Arguments* one : given.records(name)) burns.push_back(burn_in(*one, epoch));
  return burns;
}

std::vector<io::Ephemeris> ephemerides_in(Arguments& results) {
  const std::optional<io::Date> epoch = epoch_in(results);
  if (!epoch) results.fail("an OEM has dates, so the run needs an `epoch`");
  const std::vector<double> reached = results.numbers("time");
  std::vector<double> times;
  results.read("sample_times", times);
  std::vector<double> breaks;
  results.read("burn_times", breaks);
  const bool sampled = !times.empty();
  const std::size_t members = reached.size();
  const std::size_t count = sampled ? times.size() : 1;
  const std::string states_name = sampled ? "samples" : "states";
  if (!results.has(states_name)) results.refuse(states_name, "is missing");
  const std::vector<double> states = values_of_size(results, states_name, members * count * 6);
  const std::vector<double> covariances =
      values_of_size(results, sampled ? "sample_covariances" : "covariances", members * count * 36);
  const std::vector<double>& used = sampled ? times : reached;
  if (!std::all_of(used.begin(), used.end(), [](double time) { return std::abs(time) < 1e11; })) {
    results.fail("a time of the results is no date");
  }

  std::vector<std::string> numbers(members);
  for (std::size_t n = 0; n < members; ++n) numbers[n] = std::to_string(n + 1);
  const std::vector<std::string> ids = labels_of(results, "ids", numbers);
  const std::vector<std::string> names = labels_of(results, "names", ids);
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (sampled)
    std::sort(order.begin(), order.end(),
              [&](std::size_t p, std::size_t q) { return times[p] < times[q]; });

  std::vector<io::Ephemeris> tracks;
  for (std::size_t n = 0; n < members; ++n) {
    io::Ephemeris& track = tracks.emplace_back(io::Ephemeris{ids[n], names[n], *epoch});
    track.breaks = breaks;
    for (const std::size_t k : order) {
      const std::size_t at = n * count + k;
      extend(track, sampled ? times[k] : reached[n], &states[6 * at],
             covariances.empty() ? nullptr : &covariances[36 * at]);
    }
  }
  return tracks;
}

std::vector<io::Ephemeris> ephemerides_in(const Record& results) {
  const Caller caller;
  Arguments given({}, results, caller);
  return ephemerides_in(given);
}

}  // namespace pairfold::operations
