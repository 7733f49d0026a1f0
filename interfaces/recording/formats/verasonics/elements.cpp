// The probe, and which of its elements fire and receive.
#include "workspace.hpp"

#include <pairfold/io/text.hpp>

#include <numeric>

namespace pairfold::io::verasonics {
namespace {

/// The channel of each element from 1, or 0 where a multiplexer leaves it out. The names that end
/// in ES count the connector's signals, which an adapter may wire to other channels.
std::vector<double> channels_of(const Fields& trans, const Fields& user, std::size_t elements) {
  const bool is_switched = trans.has("HVMux");
  const Fields owner = is_switched ? trans.structs("HVMux")[0] : trans;
  std::string name = is_switched ? "Aperture" : "Connector";
  if (!owner.has(name) && owner.has(name + "ES")) name += "ES";
  std::vector<double> channels(elements);
  std::iota(channels.begin(), channels.end(), 1);
  if (!is_switched && !owner.has(name)) return channels;
  const NpyArray& table = owner.array(name);
  if ((is_switched ? table.shape[0] : table.values.size()) != elements) {
    owner.refuse(name, "must have a row for each of " + counted(elements, "element"));
  }
  const std::size_t apertures = table.values.size() / elements;
  const std::size_t aperture = apertures > 1 ? user.index("aperture", apertures) : 0;
  for (std::size_t e = 0; e < elements; ++e) channels[e] = table.values[e * apertures + aperture];
  return channels;
}

/// A field has a value for each element, or only for those that are connected. The others get 0.
std::vector<double> by_element(const Fields& user, const std::string& field,
                               const std::vector<double>& channels) {
  const std::vector<double>& given = user.list(field);
  const std::size_t connected = channels.size() - std::count(channels.begin(), channels.end(), 0);
  if (given.size() != channels.size() && given.size() != connected) {
    user.refuse(field, "has " + counted(given.size(), "value") + ", but the aperture has " +
                           counted(connected, "element"));
  }
  std::vector<double> values(channels.size());
  for (std::size_t e = 0, next = 0; e < channels.size(); ++e) {
    if (channels[e] != 0) values[e] = given[given.size() == channels.size() ? e : next++];
  }
  return values;
}

bool is_silent(const Fields& user) {
  const std::vector<double>& weights = user.list("Apod");
  return std::all_of(weights.begin(), weights.end(), [](double weight) { return weight == 0; });
}

Record record_of_pair(const Workspace& workspace, const Shot::Pair& pair, std::size_t elements,
                      std::size_t columns) {
  const auto& [transmit, receive] = pair;
  std::vector<double> channels = channels_of(workspace.trans, *transmit, elements);
  std::vector<double> times = by_element(*transmit, "Delay", channels);
  for (double& time : times) time /= workspace.frequency;
  const std::optional<Wave> wave = weighted_firing(times, by_element(*transmit, "Apod", channels));
  if (!wave) transmit->refuse("Apod", "fires no element, or as many with each sign");
  Record record{*wave, {}};
  record.wave.delay =
      (workspace.waveform_of(*transmit).number("peak") - 2 * receive->number("startDepth")) /
      workspace.frequency;

  channels = channels_of(workspace.trans, *receive, elements);
  const std::vector<double> weights = by_element(*receive, "Apod", channels);
  std::set<std::size_t> taken;
  for (std::size_t e = 0; e < elements; ++e) {
    if (weights[e] == 0) continue;
    record.columns.push_back(workspace.trans.index(
        workspace.trans.has("HVMux") ? "HVMux.Aperture" : "Connector", channels[e], columns));
    record.wave.receivers.push_back(static_cast<std::int64_t>(e));
    if (!taken.insert(record.columns.back()).second) {
      receive->refuse("Apod", "adds up two elements on one channel, which cannot be beamformed");
    }
  }
  if (taken.empty()) receive->refuse("Apod", "receives on no element");
  return record;
}

}  // namespace

Probe probe_of(const Workspace& workspace) {
  const Fields& trans = workspace.trans;
  if (trans.number("type", 0) > 2) {
    trans.refuse("type",
                 "is that of an annular or row-column array, whose elements are not points");
  }
  const NpyArray& rows = trans.array("ElementPos");
  const std::size_t width = rows.shape.size() == 2 ? rows.shape[1] : 0;
  if (width < 3) trans.refuse("ElementPos", "must have columns of x, y and z");
  const double unit = workspace.unit();
  Probe probe;
  for (std::size_t first = 0; first < rows.values.size(); first += width) {
    const double* const row = &rows.values[first];
    probe.positions.push_back({unit * row[0], unit * row[1], unit * row[2]});
    probe.normals.push_back(direction_of(width > 3 ? row[3] : 0, width > 4 ? row[4] : 0));
  }
  probe.element_width = unit * std::max(trans.number("elementWidth", 0), 0.0);
  return probe;
}

bool Record::repeats(const Record& other) const {
  const auto is_same = [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  return columns == other.columns && wave.receivers == other.wave.receivers &&
         wave.delay == other.wave.delay &&
         std::equal(wave.times.begin(), wave.times.end(), other.wave.times.begin(), is_same);
}

Record record_of(const Workspace& workspace, const Shot& shot, std::size_t elements,
                 std::size_t columns) {
  std::optional<Record> first;
  for (const Shot::Pair& pair : shot.pairs) {
    // Sequences clear the rows with a silent acquisition, before they add to them.
    const bool is_needed = !first && &pair == &shot.pairs.back();
    if (!is_needed && (is_silent(*pair.transmit) || is_silent(*pair.receive))) continue;
    Record record = record_of_pair(workspace, pair, elements, columns);
    if (!first) first = record;
    record.wave.delay = first->wave.delay;  // An inverted pulse peaks at about the same time.
    if (!record.repeats(*first))
      pair.receive->refuse("mode", "adds up the echoes of different waves");
  }
  return first.value();
}

}  // namespace pairfold::io::verasonics
