#include "dislocation_input.hpp"

#include "cli/arguments/option_values.hpp"
#include "operations/records.hpp"

#include <pairfold/dislocation.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/paradis.hpp>

#include <algorithm>
#include <cmath>

namespace pairfold::cli::dislocations {
namespace {

/// ParaDiS takes tantalum's constants where a .ctrl file has none.
constexpr double tantalum_mu = 6.488424e10;
constexpr double tantalum_nu = 0.3327533;

void fill_in_medium(Run& run, Arguments& arguments, const io::ParadisControl& control) {
  Flags& flags = *arguments.flags;
  const auto fill = [&](const std::string& option, const std::string& key,
                        const std::optional<double>& stated,
                        const std::optional<double>& fallback) {
    if (flags.has(option)) return;
    if (arguments.control.empty())
      throw Error(flags.spell(option) + " is required, unless --ctrl gives it");
    const std::string lack = arguments.control.string() + " does not set " + key;
    if (!stated && !fallback) throw Error(lack + ", so " + flags.spell(option) + " is required");
    if (!stated) {
      run.warn(lack + "; ParaDiS's default of " + io::format_number(*fallback) +
               ", for tantalum, is used");
    }
    flags.set(option, operations::scalar(stated ? *stated : *fallback));
  };
  fill("mu", "shearModulus", control.mu, tantalum_mu);
  fill("nu", "pois", control.nu, tantalum_nu);
  fill("core", "rc", control.core, {});
}

/// `in_file` is the applied stress of a restart file.
void fill_in_loading(Arguments& arguments, const io::ParadisControl& control,
                     const std::optional<UniformStress>& in_file) {
  Flags& flags = *arguments.flags;
  const bool has_control = !arguments.control.empty();
  const UniformStress applied =
      has_control ? control.applied_stress : in_file.value_or(UniformStress{});
  if (!flags.has("applied"))
    flags.set("applied", operations::array_of(std::vector<double>(applied.begin(), applied.end())));
  if (flags.has("core_energy") || !has_control) return;
  // ParaDiS's default adds the elastic energy between a radius of 0.1 and the core's.
  const double between =
      flags.number("mu") / (16 * std::atan(1.0)) * std::log(flags.number("core") / 0.1);
  flags.set("core_energy",
            operations::scalar(control.core_energy.value_or(std::max(between, 0.0))));
}

/// With no images, a film's sizes are not periods.
io::Periods given_periods(const Flags& flags) {
  if (flags.number("images", 1) == 0) return {};
  return {flags.number("size_x"), flags.number("size_y"), flags.number("size_z")};
}

std::array<double, 3> shift_vector(const std::string& text) {
  const std::vector<double> shift = number_list(text, "DX,DY,DZ", 3);
  return {shift[0], shift[1], shift[2]};
}

}  // namespace

void add_options(const Command& command, Arguments& arguments, Names operations,
                 const std::string& plot_help) {
  command
      .input("SEGMENTS", arguments.segments,
             "A ParaDiS .data file, an ExaDiS restart file, a table of x1 y1 z1 x2 y2 z2 bx by bz, "
             "or DDLab's n0 n1 bx by "
             "bz x1 y1 z1 x2 y2 z2")
      .required();
  command.input("--nodes", arguments.nodes,
                "A table of x y z. SEGMENTS is then a table of links, n0 n1 bx by bz");
  command.input("--virtual", arguments.virtual_segments,
                "More segments, which continue the lines outside the film");
  command.input("--ctrl", arguments.control,
                "A ParaDiS .ctrl file, for the boundaries and whichever of --mu, --nu and --core "
                "is not given");
  command.option("--shift", "DX,DY,DZ", store(arguments.shift, shift_vector),
                 "Move all segments by this much first");
  command.flag("--no-unwrap", arguments.no_unwrap,
               "Join a file's nodes as they stand. Without --ctrl, its box does not repeat");
  operations.emplace_back("cut_to_film");
  const Flags& flags = arguments.flags.emplace(command, operations);
  flags["--extend"].needs(flags["--half-thickness"]);
  command.plot(arguments.plot, plot_help);
  command.result(arguments.output, io::check_table_or_vtk_path, ".csv, .npy, .mat or .vtk");
}

void make_film_optional(const Command& command, Arguments& arguments) {
  const Flags& flags = *arguments.flags;
  const Flag& thickness = flags["--half-thickness"];
  thickness.needs(flags["--size"]).needs(flags["--grid"]);
  flags["--grid"].needs(thickness);
  const Flag uncorrected =
      command
          .flag("--no-image-stress", arguments.no_image_stress, "Leave the traction on the faces")
          .needs(thickness);
  flags["--size-z"].excludes(thickness);
  flags["--twist"].needs(thickness).excludes(uncorrected);
}

bool is_in_film(const Flags& flags, double z) {
  return std::abs(z) <= flags.number("half_thickness") * (1 + film_face_margin);
}

Network::Network(Run& run, Arguments& arguments) {
  const io::ParadisControl control = arguments.control.empty()
                                         ? io::ParadisControl{}
                                         : io::read_paradis_control(arguments.control);
  fill_in_medium(run, arguments, control);
  if (!arguments.no_unwrap || !arguments.control.empty()) periodic_ = control.periodic;
  const io::PeriodicAxes unwrapped = arguments.no_unwrap ? io::PeriodicAxes{} : periodic_;
  io::Network first =
      arguments.nodes.empty()
          ? io::read_network(arguments.segments, unwrapped)
          : io::read_nodes_and_links(
                arguments.nodes, arguments.segments,
                arguments.no_unwrap ? io::Periods{} : given_periods(*arguments.flags));
  if (arguments.no_unwrap && !first.nodes)
    throw Error(
        "--no-unwrap has an effect only on a ParaDiS .data file, or another that lists nodes");
  if (!arguments.no_unwrap) periodic_ = first.periodic;
  fill_in_loading(arguments, control, first.applied_stress);
  box_ = first.box;
  nodes_ = std::move(first.nodes);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t at = axis; nodes_ && at < nodes_->positions.size(); at += 3)
      nodes_->positions[at] += arguments.shift.at(axis);
    if (!box_) continue;
    box_->low.at(axis) += arguments.shift.at(axis);
    box_->high.at(axis) += arguments.shift.at(axis);
  }
  add_file(run, first, arguments, real_);
  if (!arguments.virtual_segments.empty()) {
    io::Network second = io::read_network(arguments.virtual_segments, unwrapped);
    second.segments = io::in_unit_of(std::move(second.segments), file());
    add_file(run, second, arguments, virtual_);
  }
  run.name("shift", "--shift");

  const Flags& flags = *arguments.flags;
  const bool repeats_in_z = box_ && periodic_[2] && flags.number("images", 1) != 0;
  if (flags.has("length") || (arguments.has_film() && repeats_in_z)) cut(run, flags);
}

void Network::add_file(Run& run, io::Network& network, const Arguments& arguments, Segments& into) {
  for (const std::string& warning : network.warnings) run.warn(warning);
  const io::Table& table = files_.emplace_back(std::move(network.segments));
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::array<double, 9> segment{};
    for (std::size_t c = 0; c < 9; ++c) {
      segment.at(c) = table(row, c) + (c < 6 ? arguments.shift.at(c % 3) : 0);
    }
    into.add(segment.data(), {files_.size() - 1, row});
  }
}

/// Drops the segments that are all outside, which would only cost time.
void Network::cut(Run& run, const Flags& flags) {
  const Record results =
      run.perform("cut_to_film", flags, with_cell({argument(run, "segments", real_)}));
  const std::vector<double> inside = values_in(results, "inside");
  const std::vector<double> rows = box_ ? values_in(results, "origins") : std::vector<double>{};
  Segments kept;
  for (std::size_t j = 0; j < inside.size() / 9; ++j) {
    const double* segment = &inside[9 * j];
    if (std::equal(segment, segment + 3, segment + 3)) continue;
    kept.add(segment, real_.origins[box_ ? static_cast<std::size_t>(rows[j]) : j]);
  }
  if (kept.count() == 0) throw Error(file().file().string() + ": no segment lies in the film");
  real_ = std::move(kept);
  periodic_[2] = false;
  nodes_.reset();

  // Continuations come in the order of their segments.
  const std::vector<double> outside = values_in(results, "virtual_segments");
  const auto made = static_cast<std::size_t>(number_in(results, "count"));
  for (std::size_t j = 0, owner = 0; j < made; ++j) {
    const double* next = &outside[9 * j];
    const auto joins = [&](const double* segment) {
      return std::equal(next, next + 3, segment + 3) || std::equal(segment, segment + 3, next + 3);
    };
    while (owner + 1 < real_.count() && !joins(real_.row(owner))) ++owner;
    virtual_.add(next, real_.origins[owner]);
  }
}

io::Nodes Network::nodes(const Flags& flags) const {
  if (nodes_) return *nodes_;
  io::Periods periods = given_periods(flags);
  for (std::size_t axis = 0; box_ && axis < 3; ++axis) {
    if (periodic_.at(axis)) periods.at(axis) = box_->high.at(axis) - box_->low.at(axis);
  }
  return io::nodes_where_ends_meet(real_.values, periods);
}

std::string Network::where(const Segments& segments, std::size_t row) const {
  const Segments::Origin origin = segments.origins[row];
  return files_[origin.file].where(origin.row);
}

operations::Field Network::argument(Run& run, const char* name, const Segments& segments) const {
  run.name(name, file().file().string(),
           [this, &segments](std::size_t row) { return where(segments, row); });
  return {name, operations::view_of_rows(segments.values, 9)};
}

Record Network::with_cell(Record arguments) const {
  if (box_)
    arguments.push_back({"cell", std::vector<Record>{operations::cell_of(*box_, periodic_)}});
  return arguments;
}

Record Network::in_film(Run& run) const {
  return with_cell({argument(run, "segments", real_), argument(run, "virtual_segments", virtual_)});
}

Record Network::in_medium(Run& run) {
  all_ = real_;
  for (std::size_t j = 0; j < virtual_.count(); ++j) all_.add(virtual_.row(j), virtual_.origins[j]);
  return with_cell({argument(run, "segments", all_)});
}

operations::Field Network::solved_film(Run& run, const Flags& flags) const {
  operations::Field handle{"handle", field_in(run.perform("FreeFilm", flags, {}), "handle")};
  Record arguments = in_film(run);
  arguments.push_back(handle);
  run.stage(0, 0.5);
  run.perform("FreeFilm/solve", flags, arguments);
  run.stage(0.5, 1);
  return handle;
}

}  // namespace pairfold::cli::dislocations
