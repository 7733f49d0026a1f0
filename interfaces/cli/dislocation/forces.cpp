#include "cli/commands.hpp"
#include "dislocation_output.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/geometry.hpp>
#include <pairfold/io/write_table.hpp>

#include <cmath>
#include <limits>
#include <memory>

namespace pairfold::cli {
namespace dislocations {
namespace {

/// Each segment, with a stroke from its middle for the sum of its two forces.
std::vector<io::Panel> force_panels(const Segments& segments, const std::vector<double>& forces) {
  const auto total = [&](std::size_t j, std::size_t d) {
    return forces[6 * j + d] + forces[6 * j + d + 3];
  };
  double lengths = 0;
  double sizes = 0;
  for (std::size_t j = 0; j < segments.count(); ++j) {
    const double* x = segments.row(j);
    lengths += std::hypot(x[3] - x[0], x[4] - x[1], x[5] - x[2]);
    sizes += std::hypot(total(j, 0), total(j, 1), total(j, 2));
  }
  const double scale = sizes > 0 ? lengths / sizes : 0;

  std::vector<io::Panel> panels;
  for (const auto& [u, v] : {std::array<std::size_t, 2>{0, 1}, {0, 2}, {1, 2}}) {
    constexpr double gap = std::numeric_limits<double>::quiet_NaN();
    io::Series lines{"segments", {}, {}};
    io::Series strokes{"force on each, to one scale", {}, {}};
    for (std::size_t j = 0; j < segments.count(); ++j) {
      const double* x = segments.row(j);
      const auto add = [&](std::vector<double>& line, std::vector<double>& stroke, std::size_t d) {
        const double middle = (x[d] + x[d + 3]) / 2;
        line.insert(line.end(), {x[d], x[d + 3], gap});
        stroke.insert(stroke.end(), {middle, middle + scale * total(j, d), gap});
      };
      add(lines.x, strokes.x, u);
      add(lines.y, strokes.y, v);
    }
    panels.push_back({std::string("Seen along ") + "xyz" [3 - u - v],
                      { "xyz"[u] },
                      {"xyz"[v]},
                      {lines, strokes},
                      true});
  }
  return panels;
}

void write_node_forces(const Path& output, const std::vector<double>& positions,
                       const std::vector<double>& forces) {
  if (io::is_vtk(output))
    return io::write_vtk_cells(output, io::VtkCell::point, positions, {{"force", 3, forces}});
  std::vector<double> rows;
  for (std::size_t at = 0; at < forces.size(); at += 3) {
    rows.insert(rows.end(), {positions[at], positions[at + 1], positions[at + 2], forces[at],
                             forces[at + 1], forces[at + 2]});
  }
  io::write_table(output, {{"x", "y", "z", "fx", "fy", "fz"}, std::move(rows)});
}

/// The segments that `--subset` names, or all.
Segments chosen_segments(const Flags& flags, const Segments& all) {
  if (!flags.has("subset")) return all;
  Segments chosen;
  for (const double row : flags.numbers("subset")) {
    if (row != std::floor(row) || row < 0 || row >= static_cast<double>(all.count())) {
      throw Error("--subset must have whole numbers from 0 to " + std::to_string(all.count() - 1));
    }
    chosen.add(all.row(static_cast<std::size_t>(row)), all.origins[static_cast<std::size_t>(row)]);
  }
  return chosen;
}

void write_forces(const Arguments& arguments, const Segments& segments,
                  const std::vector<double>& forces) {
  if (!io::is_vtk(arguments.output)) {
    return io::write_table(arguments.output,
                           side_by_side(io::segment_names(), segments.values,
                                        {"fx1", "fy1", "fz1", "fx2", "fy2", "fz2"}, forces));
  }
  std::vector<double> ends;
  std::vector<double> burgers;
  for (std::size_t j = 0; j < segments.count(); ++j) {
    ends.insert(ends.end(), segments.row(j), segments.row(j) + 6);
    burgers.insert(burgers.end(), segments.row(j) + 6, segments.row(j) + 9);
  }
  io::write_vtk_cells(arguments.output, io::VtkCell::line, ends, {{"force", 3, forces}},
                      {{"burgers", 3, burgers}});
}

void run_forces(Arguments& arguments) {
  const Flags& flags = *arguments.flags;
  if (!arguments.has_image_stress())
    flags.require_used({"segment_forces", "cut_to_film"}, {"nx", "ny"});
  Run run("forces");
  Network network(run, arguments);
  if (flags.number("core") == 0)
    throw Error("--core must be above 0, or the self force is infinite");
  const Segments& segments = network.real();
  for (std::size_t j = 0; arguments.has_image_stress() && j < segments.count(); ++j) {
    const double* x = segments.row(j);
    if (is_in_film(flags, x[2]) && is_in_film(flags, x[5])) continue;
    throw Error(network.where(segments, j) +
                ": this segment leaves the film; --extend would cut it at the face");
  }

  const Segments chosen = chosen_segments(flags, segments);
  const Record results =
      arguments.has_image_stress()
          ? run.perform("FreeFilm/forces", flags, {network.solved_film(run, flags)})
          : run.perform("segment_forces", flags, network.in_medium(run));
  std::vector<double> forces = values_in(results, "forces");
  forces.resize(6 * chosen.count());
  io::Nodes nodes;
  std::vector<double> sums;
  if (arguments.by_node) {
    nodes = network.nodes(flags);
    const auto count = static_cast<std::int64_t>(chosen.count());
    const Record given{
        {"forces", operations::view_of_rows(forces, 6)},
        {"links", operations::array_of(nodes.links, {count, 2})},
        {"count", operations::scalar(static_cast<std::int64_t>(nodes.positions.size() / 3))}};
    sums = values_in(run.perform("node_forces", flags, given), "sums");
  }
  run.finish([&] {
    if (!arguments.plot.empty()) io::write_plot(arguments.plot, force_panels(chosen, forces));
    if (arguments.by_node) return write_node_forces(arguments.output, nodes.positions, sums);
    write_forces(arguments, chosen, forces);
  });
}

}  // namespace
}  // namespace dislocations

void add_forces(const Command& program) {
  const auto arguments = std::make_shared<dislocations::Arguments>();
  const Command command =
      program.subcommand("forces", "Peach-Koehler forces on the ends of dislocation segments");
  add_options(command, *arguments, {"segment_forces", "FreeFilm", "FreeFilm/solve"},
              "Draw the segments and their forces");
  make_film_optional(command, *arguments);
  command
      .flag("--by-node", arguments->by_node,
            "Add up the forces at each node, and write x, y, z, fx, fy, fz")
      .excludes((*arguments->flags)["--subset"]);
  command.footer(
      "Output: x1, y1, z1, x2, y2, z2, bx, by, bz, fx1, fy1, fz1, fx2, fy2, fz2.\n"
      "Example: pairfold forces network.data --ctrl network.ctrl -o forces.vtk");
  command.on_run([arguments] { dislocations::run_forces(*arguments); });
}

}  // namespace pairfold::cli
