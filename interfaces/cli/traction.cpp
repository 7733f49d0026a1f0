#include "dislocation_output.hpp"
#include "dislocation_solver.hpp"
#include "tolerance.hpp"

#include <pairfold/io/write_table.hpp>

#include <memory>

namespace pairfold::cli {
namespace dislocations {
namespace {

void write_tractions(const Arguments& arguments, const std::vector<double>& tractions) {
  const Names names{"top_x", "top_y", "top_z", "bottom_x", "bottom_y", "bottom_z"};
  const auto [x, y] = grid_axes(arguments);
  if (!arguments.plot.empty()) {
    io::write_maps(arguments.plot, six_maps(names, map_axis("x", x), map_axis("y", y), tractions));
  }
  if (io::is_vtk(arguments.output)) {
    std::vector<double> upwards = columns_of(tractions, 3, 3);
    const std::vector<double> top = columns_of(tractions, 0, 3);
    upwards.insert(upwards.end(), top.begin(), top.end());
    const io::EvenAxis z{-arguments.half_thickness, arguments.half_thickness, 2};
    return io::write_vtk_grid(arguments.output, {x, y, z}, {{"traction", 3, std::move(upwards)}});
  }
  std::vector<double> nodes;
  for (std::size_t j = 0; j < y.count; ++j) {
    for (std::size_t i = 0; i < x.count; ++i) {
      nodes.insert(nodes.end(), {static_cast<double>(i), static_cast<double>(j)});
    }
  }
  io::write_table(arguments.output, side_by_side({"i", "j"}, nodes, names, tractions));
}

void run_traction(const Arguments& arguments) {
  if (!arguments.plot.empty() && std::min(arguments.grid[0], arguments.grid[1]) < 2) {
    throw Error("--plot needs a --grid of at least 2,2");
  }
  Job job = prepare_job(arguments, FilmUse::tractions);
  const std::vector<double> tractions = solve_traction(job, arguments);
  if (!World::leads()) return;
  require_finite(tractions, job, arguments.precision,
                 [&](std::size_t) { return arguments.segments.string() + ": the traction"; });
  write_tractions(arguments, tractions);
  print_messages(job);
}

}  // namespace
}  // namespace dislocations

void add_traction(const Command& program) {
  const auto arguments = std::make_shared<dislocations::Arguments>();
  const Command command =
      program.subcommand("traction", "Traction of dislocation segments on the faces of a film");
  add_options(command, *arguments, dislocations::FilmUse::tractions, "Draw both faces");
  add_tolerance(command, arguments->tolerance, "the largest component");
  command.footer(
      "Output: i, j, top_x, top_y, top_z, bottom_x, bottom_y, bottom_z, with i fastest\n"
      "and each component's mean removed.\n"
      "Example: pairfold traction segments.csv --size 400,300 --grid 64,48 \\\n"
      "           --half-thickness 50 --mu 1 --nu 0.305 --core 2 -o traction.npy");
  command.on_run([arguments] { dislocations::run_traction(*arguments); });
}

}  // namespace pairfold::cli
