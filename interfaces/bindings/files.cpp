#include <pairfold/io/geometry.hpp>
#include <pairfold/io/point_cloud.hpp>
#include <pairfold/io/spectrum.hpp>

#include "operations.hpp"

namespace pairfold::bindings {
namespace {

void set_table(Request& request, const io::Table& table) {
  request.set("names", table.names());
  request.set("values", rows_of(table.values(), table.columns()));
}

void load_spectrum(Request& request) {
  const auto columns =
      request.has("columns") ? request.texts("columns") : std::vector<std::string>{};
  set_table(request, io::read_spectrum(request.text("path"), columns));
}

void load_network(Request& request) {
  std::array<double, 3> periodic{1, 1, 1};
  request.read("periodic", periodic);
  const io::Network network = io::read_network(
      request.text("path"), {periodic[0] != 0, periodic[1] != 0, periodic[2] != 0});
  request.set("segments", rows_of(network.segments.values(), 9));
  std::vector<double> box;
  if (network.box) {
    box.assign(network.box->low.begin(), network.box->low.end());
    box.insert(box.end(), network.box->high.begin(), network.box->high.end());
  }
  request.set("box", rows_of(box, 3));
  request.set("warnings", network.warnings);
}

}  // namespace

Operations file_operations() {
  return {
      {"read_table", [](Request& r) { set_table(r, io::read_table(r.text("path"))); }},
      {"read_point_cloud", [](Request& r) { set_table(r, io::read_point_cloud(r.text("path"))); }},
      {"read_spectrum", load_spectrum},
      {"read_network", load_network}};
}

}  // namespace pairfold::bindings
