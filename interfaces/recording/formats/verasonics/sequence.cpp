// From the list of events to what lies where in each buffer.
#include "workspace.hpp"

#include <pairfold/io/text.hpp>

#include <tuple>

namespace pairfold::io::verasonics {
namespace {

/// Either half may be null.
struct Turn {
  Shot::Pair pair;
  double gap = NAN;
};

std::vector<Turn> turns_in_events(const Workspace& workspace) {
  const Fields& top = workspace.top;
  const auto controls = top.has("SeqControl") ? top.structs("SeqControl") : std::vector<Fields>();
  std::vector<Turn> turns;
  bool branches = false;
  for (const Fields& event : top.structs("Event")) {
    const auto one_of = [&](const char* field, const std::vector<Fields>& all) {
      return event.number(field, 0) == 0 ? nullptr : &all[event.index(field, all.size())];
    };
    const Shot::Pair pair{one_of("tx", workspace.transmits), one_of("rcv", workspace.receives)};
    if (pair.transmit != nullptr || pair.receive != nullptr) turns.push_back({pair});
    if (controls.empty() || !event.has("seqControl")) continue;
    for (const double number : event.list("seqControl")) {
      if (number == 0) continue;
      const Fields& control = controls[event.index("seqControl", number, controls.size())];
      const std::string command = control.has("command") ? control.text("command") : "";
      branches = branches || is_one_of(command, {"loopTst", "call", "cBranch"});
      if (command == "timeToNextAcq" && !turns.empty())
        turns.back().gap = 1e-6 * control.number("argument");
    }
  }
  // Then the list is not the order in which they ran.
  if (branches) {
    for (Turn& turn : turns) turn.gap = NAN;
  }
  return turns;
}

/// Without events, the order is plain only if there is one TX, or one for each Receive of a frame.
std::vector<Turn> turns_in_order(const Workspace& workspace) {
  const std::vector<Fields>& transmits = workspace.transmits;
  std::map<std::pair<double, double>, std::size_t> counts;
  std::vector<Turn> turns;
  for (const Fields& receive : workspace.receives) {
    const std::size_t place = counts[{receive.number("bufnum"), receive.number("framenum")}]++;
    turns.push_back({{&transmits[place % transmits.size()], &receive}});
  }
  for (const auto& frame : counts) {
    if (transmits.size() == 1 || frame.second == transmits.size()) continue;
    workspace.top.refuse("Event", "is missing, so it is not known which TX goes with each Receive");
  }
  return turns;
}

void name_series(std::vector<Series>& all) {
  std::map<std::size_t, std::size_t> totals;
  std::map<std::size_t, std::size_t> seen;
  for (const Series& series : all) ++totals[series.buffer];
  for (Series& series : all) {
    series.name = "RcvData{" + std::to_string(series.buffer + 1) + '}';
    if (totals[series.buffer] > 1) series.name += ':' + std::to_string(++seen[series.buffer]);
  }
}

}  // namespace

Sequence sequence_of(const Workspace& workspace) {
  constexpr std::size_t most = std::size_t{1} << 31;
  Sequence sequence;
  std::map<std::array<std::size_t, 3>, Shot> shots;  // by buffer, frame and row
  for (const auto& [pair, gap] :
       workspace.top.has("Event") ? turns_in_events(workspace) : turns_in_order(workspace)) {
    sequence.gaps.push_back(gap);
    if (pair.transmit == nullptr || pair.receive == nullptr) continue;
    const Fields& receive = *pair.receive;
    const std::size_t row = receive.index("startSample", most);
    Shot& shot = shots[{receive.index("bufnum", most), receive.index("framenum", most), row}];
    const bool accumulates = receive.number("mode", 0) == 1;
    if (!accumulates || shot.pairs.empty()) shot = {{}, row, sequence.gaps.size() - 1};
    shot.pairs.push_back(pair);
  }
  if (shots.empty()) workspace.top.refuse("Event", "has no event that transmits and receives");

  std::map<std::tuple<std::size_t, std::size_t, std::string, double, double>, std::size_t> kinds;
  for (auto& [place, shot] : shots) {
    const Fields& receive = *shot.pairs[0].receive;
    const std::size_t last_row = receive.index("endSample", most);
    if (last_row <= shot.first_row) receive.refuse("endSample", "must be above startSample");
    const std::size_t rows = last_row + 1 - shot.first_row;
    const auto [kind, is_new] = kinds.insert(
        {{place[0], rows, receive.text("sampleMode"), receive.positive("decimSampleRate"),
          workspace.pulse_frequency(*shot.pairs[0].transmit)},
         kinds.size()});
    if (is_new) sequence.series.push_back({{}, place[0], rows, {}});
    sequence.series[kind->second].frames[place[1]].push_back(std::move(shot));
  }
  name_series(sequence.series);
  return sequence;
}

}  // namespace pairfold::io::verasonics
