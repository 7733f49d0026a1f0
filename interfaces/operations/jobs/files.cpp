#include <pairfold/io/geometry.hpp>
#include <pairfold/io/point_cloud.hpp>

#include "operations/mesh_record.hpp"
#include "operations/operations.hpp"
#include "operations/records.hpp"

namespace pairfold::operations {
namespace {

void set_table(Request& request, const io::Table& table) {
  request.set("names", table.names());
  request.set("values", rows_of(table.values(), table.columns()));
}

void load_network(Request& request) {
  std::array<double, 3> given{1, 1, 1};
  request.read("periodic", given);
  const io::PeriodicAxes periodic{given[0] != 0, given[1] != 0, given[2] != 0};
  io::Periods periods{};
  if (request.has("period") && !request.has("nodes"))
    request.refuse("period", "has an effect only with `nodes`");
  request.read("period", periods);
  if (*std::min_element(periods.begin(), periods.end()) < 0)
    request.refuse("period", "must not be negative");
  io::Network network =
      request.has("nodes")
          ? io::read_nodes_and_links(request.text("nodes"), request.text("path"), periods)
          : io::read_network(request.text("path"), periodic);
  request.set("segments", rows_of(network.segments.values(), 9));
  if (network.box)
    request.set("cell", std::vector<Record>{cell_of(*network.box, network.periodic)});
  io::Nodes nodes = network.nodes ? std::move(*network.nodes)
                                  : io::nodes_where_ends_meet(network.segments.values());
  request.set("nodes", rows_of(std::move(nodes.positions), 3));
  request.set("links", array_of(std::move(nodes.links),
                                {static_cast<std::int64_t>(network.segments.rows()), 2}));
  request.set("warnings", network.warnings);
  for (const std::string& warning : network.warnings) request.judge(Verdict::uncertain(warning));
}

void load_mesh(Request& request) {
  const io::Mesh mesh = io::read_mesh(request.text("path"));
  request.set("mesh", std::vector<Record>{record_of(mesh, request.language())});
}

void save_mesh(Request& request) {
  const io::Mesh mesh = mesh_in(request.record("mesh"));
  const std::string& path = request.text("path");
  if (path.empty()) request.refuse("path", "is empty");
  request.require_all_read();
  for (const std::string& note : io::write_mesh(path, mesh))
    request.judge(Verdict::uncertain(note));
}

}  // namespace

Operations file_operations() {
  return {{"read_table", {[](Request& r) { set_table(r, io::read_table(r.text("path"))); }}},
          {"read_point_cloud",
           {[](Request& r) { set_table(r, io::read_point_cloud(r.text("path"))); }}},
          {"read_mesh", {load_mesh}},
          {"write_mesh", {save_mesh}},
          {"read_network", {load_network}}};
}

}  // namespace pairfold::operations
