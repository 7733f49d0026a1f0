#include "gravity.hpp"
#include "operations/operations.hpp"
#include "orbit_records.hpp"

namespace pairfold::operations {
namespace {

void load_states(Request& request) {
  const double mu = request.has("mu") ? request.number("mu") : earth_mu;
  const io::States states = io::read_states(request.text("path"), mu, epoch_in(request));
  request.set("states", rows_of(states.table.values(), 6));
  for (Field& field : statement_of(states)) request.set(field.name, std::move(field.value));
  for (const std::string& warning : states.warnings) request.judge(Verdict::uncertain(warning));
}

void load_oem(Request& request) {
  std::vector<Record> objects;
  for (io::Ephemeris& track : io::read_oem(request.text("path"))) {
    const auto matrices = static_cast<std::int64_t>(track.covariance_times.size());
    objects.push_back({{"id", track.id},
                       {"name", track.name},
                       {"epoch", io::format_date(track.epoch)},
                       {"times", array_of(std::move(track.times))},
                       {"states", rows_of(std::move(track.states), 6)},
                       {"covariance_times", array_of(std::move(track.covariance_times))},
                       {"covariances", array_of(std::move(track.covariances), {matrices, 6, 6})}});
  }
  request.set("objects", std::move(objects));
}

void save_oem(Request& request) {
  const std::string& path = request.text("path");
  if (path.empty()) request.refuse("path", "is empty");
  for (const std::string& warning : io::write_oem(path, ephemerides_in(request)))
    request.judge(Verdict::uncertain(warning));
  // The ends stand in for samples that are not there.
  for (const char* name : {"states", "samples", "covariances", "sample_covariances"}) {
    if (request.has(name)) request.array(name);
  }
}

}  // namespace

Operations orbit_file_operations() {
  return {{"read_states", {load_states}}, {"read_oem", {load_oem}}, {"write_oem", {save_oem}}};
}

}  // namespace pairfold::operations
