#include "cli/commands.hpp"
#include "dislocation_output.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/write_table.hpp>

#include <algorithm>
#include <memory>

namespace pairfold::cli {
namespace dislocations {
namespace {

void write_tractions(const Arguments& arguments, const Record& results) {
  const Names names{"top_x", "top_y", "top_z", "bottom_x", "bottom_y", "bottom_z"};
  const auto [x, y] = grid_axes(*arguments.flags);
  const std::vector<double> faces[2] = {along_x_first(field_in(results, "top")),
                                        along_x_first(field_in(results, "bottom"))};
  const std::size_t nodes = x.count * y.count;
  const auto copy_node = [&](std::size_t node, double* values) {
    std::copy_n(&faces[1][3 * node], 3, std::copy_n(&faces[0][3 * node], 3, values));
  };
  if (!arguments.plot.empty()) {
    std::vector<double> tractions(6 * nodes);
    for (std::size_t node = 0; node < nodes; ++node) copy_node(node, &tractions[6 * node]);
    io::write_maps(arguments.plot, six_maps(names, map_axis("x", x), map_axis("y", y), tractions));
  }
  if (io::is_vtk(arguments.output)) {
    std::vector<double> upwards = faces[1];
    upwards.insert(upwards.end(), faces[0].begin(), faces[0].end());
    const double h = arguments.flags->number("half_thickness");
    const io::EvenAxis z{-h, h, 2};
    return io::write_vtk_grid(arguments.output, {x, y, z}, {{"traction", 3, std::move(upwards)}});
  }
  std::vector<double> rows(8 * nodes);
  for (std::size_t j = 0, node = 0; j < y.count; ++j) {
    for (std::size_t i = 0; i < x.count; ++i, ++node) {
      rows[8 * node] = static_cast<double>(i);
      rows[8 * node + 1] = static_cast<double>(j);
      copy_node(node, &rows[8 * node + 2]);
    }
  }
  Names all{"i", "j"};
  all.insert(all.end(), names.begin(), names.end());
  io::write_table(arguments.output, {std::move(all), std::move(rows)});
}

void run_traction(Arguments& arguments) {
  const Flags& flags = *arguments.flags;
  if (!arguments.plot.empty() && std::min(flags.number("nx"), flags.number("ny")) < 2) {
    throw Error("--plot needs a --grid of at least 2,2");
  }
  Run run("traction");
  const Network network(run, arguments);
  const Record results = run.perform("film_tractions", flags, network.in_film(run));
  run.finish([&] { write_tractions(arguments, results); });
}

}  // namespace
}  // namespace dislocations

void add_traction(const Command& program) {
  const auto arguments = std::make_shared<dislocations::Arguments>();
  const Command command =
      program.subcommand("traction", "Traction of dislocation segments on the faces of a film");
  add_options(command, *arguments, {"film_tractions"}, "Draw both faces");
  for (const char* flag : {"--size", "--grid", "--half-thickness"})
    (*arguments->flags)[flag].required();
  command.footer(
      "Output: i, j, top_x, top_y, top_z, bottom_x, bottom_y, bottom_z, with i fastest\n"
      "and each component's mean removed.\n"
      "Example: pairfold traction segments.csv --size 400,300 --grid 64,48 \\\n"
      "           --half-thickness 50 --mu 1 --nu 0.305 --core 2 -o traction.npy");
  command.on_run([arguments] { dislocations::run_traction(*arguments); });
}

}  // namespace pairfold::cli
