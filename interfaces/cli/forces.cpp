#include "dislocation_output.hpp"
#include "dislocation_solver.hpp"

#include <pairfold/io/geometry.hpp>
#include <pairfold/io/write_table.hpp>

#include <limits>
#include <memory>

namespace pairfold::cli {
namespace dislocations {
namespace {

struct ForceArguments : Arguments {
  std::optional<UniformStress> applied;
};

UniformStress stress_components(const std::string& text) {
  const std::vector<double> s = number_list(text, ',', 6, "six stresses: xx,yy,zz,xy,yz,xz");
  return {s[0], s[1], s[2], s[3], s[4], s[5]};
}

/// Each segment, with a stroke from its middle for the sum of its two forces.
std::vector<io::Panel> force_panels(const Segments& segments, const std::vector<double>& forces) {
  const auto total = [&](std::size_t j, std::size_t d) {
    return forces[6 * j + d] + forces[6 * j + d + 3];
  };
  double lengths = 0;
  double sizes = 0;
  for (std::size_t j = 0; j < segments.count(); ++j) {
    lengths += length_of(segments.row(j));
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

void write_forces(const Arguments& arguments, const Segments& segments,
                  const std::vector<double>& forces) {
  if (!arguments.plot.empty()) io::write_plot(arguments.plot, force_panels(segments, forces));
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

void run_forces(const ForceArguments& arguments) {
  Job job = prepare_job(arguments, FilmUse::image_stress);
  if (job.medium.core == 0) throw Error("--core must be above 0, or the self force is infinite");
  job.applied = arguments.applied.value_or(job.applied);
  const bool must_fit = arguments.has_image_stress() && arguments.extension == 0;
  for (std::size_t j = 0; must_fit && j < job.segments.count(); ++j) {
    const double* x = job.segments.row(j);
    if (is_in_film(x[2], job.film) && is_in_film(x[5], job.film)) continue;
    throw Error(job.where(j) + ": this segment leaves the film; --extend would cut it at the face");
  }

  const std::vector<double> forces = solve_forces(job, arguments);
  if (!World::leads()) return;
  require_finite(forces, job, arguments.precision,
                 [&](std::size_t j) { return job.where(j) + ": the force on this segment"; });
  write_forces(arguments, job.segments, forces);
  print_messages(job);
}

}  // namespace
}  // namespace dislocations

void add_forces(const Command& program) {
  const auto arguments = std::make_shared<dislocations::ForceArguments>();
  const Command command =
      program.subcommand("forces", "Peach-Koehler forces on the ends of dislocation segments");
  command.option("--applied", "XX,YY,ZZ,XY,YZ,XZ",
                 store(arguments->applied, dislocations::stress_components),
                 "A uniform stress to add (default: appliedStress of --ctrl, or none)");
  add_options(command, *arguments, dislocations::FilmUse::image_stress,
              "Draw the segments and their forces");
  command.footer(
      "Output: x1, y1, z1, x2, y2, z2, bx, by, bz, fx1, fy1, fz1, fx2, fy2, fz2.\n"
      "Example: pairfold forces network.data --ctrl network.ctrl -o forces.vtk");
  command.on_run([arguments] { dislocations::run_forces(*arguments); });
}

}  // namespace pairfold::cli
