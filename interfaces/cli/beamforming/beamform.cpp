#include "beamform_output.hpp"
#include "cli/arguments/option_values.hpp"
#include "cli/commands.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include <pairfold/io/write_table.hpp>

#include <cmath>
#include <memory>

namespace pairfold::cli {
namespace {

struct BeamformArguments {
  Path data, parameters, output, plot;
  std::string variable;
  ImageGrid grid;
  double y = 0;
  std::optional<double> frame;
  std::optional<Flags> flags;
};

/// As `read_recording` gives it.
struct ChannelFrames {
  Array data;
  std::size_t frame_axis;

  std::int64_t count() const { return data.extents.size() > frame_axis ? data.extents.back() : 1; }

  Array frame(std::int64_t number) const {
    Array one = data;
    if (one.extents.size() == frame_axis) return one;
    one.data = static_cast<char*>(one.data) + number * one.strides.back() * bytes_of(one.type);
    one.extents.pop_back();
    one.strides.pop_back();
    return one;
  }
};

void check_grid(const BeamformArguments& arguments) {
  const auto& [x, z] = arguments.grid;
  if (x.count * z.count > max_grid_points) {
    throw Error("--x and --z give over " + std::to_string(max_grid_points) + " pixels");
  }
  if (!arguments.plot.empty() && (x.count == 1 || z.count == 1)) {
    throw Error("--plot needs at least 2 pixels along --x and along --z");
  }
}

ChannelFrames chosen_frames(const BeamformArguments& arguments, const Record& recording) {
  const auto& waves = field_in<std::vector<Record>>(record_in(recording, "acquisition"), "waves");
  ChannelFrames frames{field_in(recording, "data"), waves.size() > 1 ? 3U : 2U};
  if (const auto frame = arguments.frame) {
    if (*frame < 0 || *frame >= static_cast<double>(frames.count()) ||
        *frame != std::floor(*frame)) {
      throw Error("--frame is " + io::format_number(*frame) + ", but the data has " +
                  io::counted(frames.count(), "frame") + ", counted from 0");
    }
    frames.data = frames.frame(static_cast<std::int64_t>(*frame));
  }
  return frames;
}

void run_beamform(const BeamformArguments& arguments) {
  const Flags& flags = *arguments.flags;
  const bool draws = !arguments.plot.empty();
  const bool writes = !arguments.output.empty() || !draws;
  check_grid(arguments);
  if (!writes && flags.has("result")) throw Error("--result has no effect on --plot without -o");

  Run run("beamform");
  Record files{{"path", arguments.data.string()}};
  if (!arguments.parameters.empty()) files.push_back({"parameters", arguments.parameters.string()});
  if (!arguments.variable.empty()) files.push_back({"variable", arguments.variable});
  const Record recording = run.perform("read_recording", flags, files);
  const ChannelFrames frames = chosen_frames(arguments, recording);
  const ImageGrid& grid = arguments.grid;
  if (writes && grid.x.count * grid.z.count * frames.count() > io::max_values) {
    throw Error("the pixels of all frames are over the limit of " + std::to_string(io::max_values) +
                "; choose one with --frame");
  }
  run.name("data", arguments.data.string());
  for (const char* axis : {"x", "z"}) run.name(axis, std::string("--") + axis);
  const auto on_grid = [&](const Array& data) {
    return Record{{"data", data},
                  {"acquisition", *operations::find_field(recording, "acquisition")},
                  {"x", operations::array_of(coordinates_of(grid.x))},
                  {"y", operations::scalar(arguments.y)},
                  {"z", operations::array_of(coordinates_of(grid.z))}};
  };

  const std::string name = flags.has("result") ? flags.text("result") : "image";
  const Names for_plot = draws && name != "db" ? Names{"dynamic_range", "reference"} : Names{};
  const Record image =
      writes ? run.perform("beamform", flags, on_grid(frames.data), for_plot) : Record{};
  Record picture = on_grid(frames.frame(0));
  picture.push_back({"result", "db"});
  if (draws) {
    picture = writes ? run.repeat("beamform", flags, picture, {"result", "analytic"})
                     : run.perform("beamform", flags, picture);
  }
  run.finish([&] {
    if (draws) {
      io::write_maps(arguments.plot, {b_mode_map(arguments.data.filename().string(), grid,
                                                 values_in(picture, "image"),
                                                 number_in(picture, "dynamic_range"))});
    }
    if (writes) write_image(arguments.output, grid, name, field_in(image, "image"));
  });
}

}  // namespace

void add_beamform(const Command& program) {
  const auto arguments = std::make_shared<BeamformArguments>();
  const Command command =
      program.subcommand("beamform", "An ultrasound image from channel data (delay-and-sum)");
  command
      .input("DATA", arguments->data,
             "RF or IQ as [sample, channel, wave, frame], in a .npy or .mat file")
      .required();
  command.input("--params", arguments->parameters,
                "The acquisition as JSON; it overrides the param struct of a .mat file");
  command.option("--variable", "NAME", store(arguments->variable, file_name),
                 "The data's name in a .mat file (default: RF, IQ or its one large array)");
  command.option("--frame", "N", store(arguments->frame, finite_number),
                 "Take only this frame, counted from 0");
  command.option("--x", "FROM:TO:COUNT", store(arguments->grid.x, even_axis), "Across, in metres")
      .required();
  command.option("--z", "FROM:TO:COUNT", store(arguments->grid.z, even_axis), "Depth, in metres")
      .required();
  command.option("--y", "V", store(arguments->y, finite_number),
                 "The plane of the image, in metres (default: 0)");
  arguments->flags.emplace(command, Names{"beamform"});
  command.plot(arguments->plot,
               "Draw the first frame in B-mode, and without -o write nothing else");
  command.result(arguments->output, io::check_table_path, ".csv, .npy or .mat");
  command.footer(
      "Output: an array [z, x] or [z, x, frame].\n"
      "Example: pairfold beamform scan.mat --x -0.0125:0.0125:251 --z 0.01:0.035:251 --plot b.png");
  command.on_run([arguments] { run_beamform(*arguments); });
}

}  // namespace pairfold::cli
