#include "beamform_output.hpp"
#include "beamform_plot.hpp"
#include "cli/arguments/option_values.hpp"
#include "cli/commands.hpp"
#include "cli/world.hpp"
#include "ensembles.hpp"
#include "frame_stream.hpp"
#include "operations/jobs/beamforming/recording_records.hpp"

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
  io::RecordingFiles files;
  Path output, plot;
  GridFlags grid;
  std::optional<double> frame, block, flow_range;
  std::vector<double> frames;
  std::optional<Flags> flags;

  bool draws() const { return !plot.empty(); }
  bool writes() const { return !output.empty() || !draws(); }
  std::string result() const { return flags->has("result") ? flags->text("result") : "image"; }
  bool maps_flow() const { return io::is_one_of(result(), {"velocity", "power"}); }
};

double frame_count(const std::string& text) {
  const double count = finite_number(text);
  expect(count >= 1 && count <= 1e9 && count == std::floor(count), "a whole number from 1 to 1e9");
  return count;
}

double decibel_range(const std::string& text) {
  const double range = finite_number(text);
  expect(range > 0 && range <= 300, "decibels above 0, up to 300");
  return range;
}

FrameRange chosen_frames(const BeamformArguments& arguments, const io::RecordingFile& file) {
  const std::vector<double> ends =
      arguments.frame ? std::vector{*arguments.frame} : arguments.frames;
  if (ends.empty()) return {0, file.frames()};
  for (const double frame : ends) {
    if (frame >= 0 && frame < static_cast<double>(file.frames()) && frame == std::floor(frame))
      continue;
    throw Error((arguments.frame ? "--frame is " : "--frames has ") + io::format_number(frame) +
                ", but the data has " + io::counted(file.frames(), "frame") + ", counted from 0");
  }
  if (ends.back() < ends[0]) throw Error("--frames must give the first frame and then the last");
  return {static_cast<std::size_t>(ends[0]), static_cast<std::size_t>(ends.back() - ends[0]) + 1};
}

/// A picture alone needs only one plane of a volume.
GridFlags grid_to_beamform(const BeamformArguments& arguments) {
  GridFlags grid = arguments.grid;
  const double middle = grid.y.at(grid.y.count / 2);
  if (!arguments.writes()) grid.y = {middle, middle, 1};
  return grid;
}

operations::Field acquisition_field(const Acquisition& acquisition) {
  return {"acquisition",
          std::vector<Record>{operations::record_of(acquisition, operations::Language::command)}};
}

/// One run of the command: a recording, its grid, and the plan that leads from one to the other.
class Imaging {
 public:
  explicit Imaging(const BeamformArguments& arguments)
      : arguments_(arguments),
        flags_(*arguments.flags),
        file_(arguments.files),
        frames_(chosen_frames(arguments, file_)),
        acquisition_(acquisition_field(file_.acquisition)),
        grid_(grid_to_beamform(arguments), acquisition_, flags_.number("analytic", 1) == 0, run_,
              flags_) {
    for (const std::string& note : file_.notes) run_.note(note);
    run_.name("data", arguments.files.data.string());
    // 16-bit samples have kernels of their own. Others are widened as they are read.
    type_ = file_.type();
    if (type_ != io::SampleType::int16 && flags_.text("precision") != "float")
      type_ = io::SampleType::float64;
    const std::size_t pixels = pixels_on(grid_.beamformed_axes());
    const std::size_t largest = std::max(pixels, pixels_on(grid_.output_axes()));
    block_ = arguments.block ? static_cast<std::size_t>(*arguments.block)
                             : frames_in_block(file_, type_, largest);
    if (std::min(block_, frames_.count) >
        io::max_values / std::max(largest, file_.frame_values())) {
      throw Error("--block is over the limit of " + io::counted(io::max_values, "value"));
    }
  }

  void form_images() {
    const std::string name = arguments_.result();
    if (grid_.converts && name == "image" && arguments_.writes()) {
      throw Error(
          "an image's phase turns too quickly for scan conversion; give --result envelope "
          "or db, or only --x and --z");
    }
    if (!arguments_.writes()) frames_.count = 1;
    const bool has_axis = file_.has_frame_axis && !arguments_.frame;
    ImageFile output(
        arguments_.output,
        {name, grid_.output_axes(), grid_.output_apex(), has_axis ? "frame" : "", frames_.count},
        frames_.count > block_);
    const Names for_plot =
        arguments_.draws() && name != "db" ? Names{"dynamic_range", "reference"} : Names{};
    FrameStream stream(file_, type_, frames_, block_, frames_.count);
    while (stream.done() < frames_.count) {
      const Array data = next_block(stream);
      if (!arguments_.writes()) break;
      const Record result = beamform(data, {}, for_plot);
      const double fill = name == "db" ? -number_in(result, "dynamic_range") : 0;
      add(output, grid_.shaped(field_in(result, "image")), fill);
    }
    finish(output);
  }

  void form_flow_maps() {
    const std::string name = arguments_.result();
    check_flow_flags(flags_, file_);
    const std::size_t length =
        ensemble_frames(flags_, file_, frames_, pixels_on(grid_.beamformed_axes()));
    const bool has_axis = flags_.has("ensemble") || length < frames_.count;
    const std::size_t maps = arguments_.writes() ? frames_.count / length : 1;
    if (arguments_.writes() && maps * length < frames_.count) {
      run_.note("the maps leave out the last " + io::counted(frames_.count % length, "frame"));
    }
    frames_.count = maps * length;
    ImageFile output(
        arguments_.output,
        {name, grid_.output_axes(), grid_.output_apex(), has_axis ? "ensemble" : "", maps},
        maps > 1);
    // Power needs fewer frames than a velocity, which "doppler" finds whenever there is a rate.
    Acquisition scan = file_.acquisition;
    if (name == "power") scan.frame_rate = 0;
    const operations::Field acquisition = acquisition_field(scan);

    Names left_out = left_out_of_images();
    if (arguments_.draws()) left_out.insert(left_out.end(), {"dynamic_range", "reference"});
    Ensemble ensemble(length);
    FrameStream stream(file_, type_, frames_, block_, length);
    while (stream.done() < frames_.count) {
      if (!ensemble.add(field_in(beamform(next_block(stream), {}, left_out), "image"))) continue;
      const Record flow =
          run_.repeat("doppler", flags_, {{"image", grid_.shaped(ensemble.images())}, acquisition},
                      {"ensemble"});
      if (arguments_.draws() && stream.done() == length) {
        overlay_flow(picture_, grid_, field_in(flow, "power"),
                     name == "velocity" ? &field_in(flow, name) : nullptr, arguments_.flow_range);
      }
      if (arguments_.writes()) add(output, grid_.shaped(field_in(flow, name)), 0);
    }
    finish(output);
  }

 private:
  /// The flags that do not concern the images from which a picture or a map of flow is made.
  Names left_out_of_images() const {
    if (arguments_.maps_flow())
      return {"result", "clutter_filter", "clutter_rank", "lag", "smoothing", "ensemble"};
    return arguments_.writes() ? Names{"result", "analytic"} : Names{};
  }

  /// The first block also brings about the plan, and the picture of its first frame.
  Array next_block(FrameStream& stream) {
    const std::size_t before = stream.done();
    Array data = stream.next();
    const auto total = static_cast<double>(frames_.count);
    run_.stage(static_cast<double>(before) / total, static_cast<double>(stream.done()) / total);
    if (before > 0) return data;
    plan_ = field_in(
        run_.perform("BeamformingPlan", flags_, {acquisition_, {"pixels", grid_.pixels()}}),
        "handle");
    if (!arguments_.draws()) return data;
    Array first = data;
    first.extents.back() = 1;
    const Record levels = beamform(first, {{"result", "db"}}, left_out_of_images());
    picture_ =
        b_mode_map(arguments_.files.data.filename().string(), grid_,
                   grid_.shaped(field_in(levels, "image")), number_in(levels, "dynamic_range"));
    return data;
  }

  /// The verdict follows from the plan, so only the first call's is kept.
  Record beamform(const Array& data, Record arguments, const Names& left_out) {
    arguments.insert(arguments.end(), {{"handle", plan_}, {"data", data}});
    if (!flags_.has("precision")) arguments.push_back({"precision", "double"});
    const std::string operation = "BeamformingPlan/beamform";
    return std::exchange(is_judged_, true) ? run_.repeat(operation, flags_, arguments, left_out)
                                           : run_.perform(operation, flags_, arguments, left_out);
  }

  void add(ImageFile& output, const Array& images, double fill) {
    if (World::leads()) output.add(grid_.converts ? grid_.on_raster(images, fill) : images);
  }

  void finish(ImageFile& output) {
    run_.finish([&] {
      if (arguments_.draws()) io::write_maps(arguments_.plot, {picture_});
      if (arguments_.writes()) output.commit();
    });
  }

  const BeamformArguments& arguments_;
  const Flags& flags_;
  Run run_{"beamform"};
  io::RecordingFile file_;
  FrameRange frames_;
  operations::Field acquisition_;
  ImageGrid grid_;
  io::SampleType type_;
  std::size_t block_;
  Array plan_;
  bool is_judged_ = false;
  io::Map picture_;
};

void run_beamform(const BeamformArguments& arguments) {
  arguments.grid.check(arguments.draws());
  if (!arguments.writes() && arguments.flags->has("result") && !arguments.maps_flow()) {
    throw Error("--result has no effect on --plot without -o");
  }
  if (arguments.flow_range && !(arguments.draws() && arguments.maps_flow())) {
    throw Error("--flow-range has an effect only on --plot, with the --result velocity or power");
  }
  Imaging imaging(arguments);
  arguments.maps_flow() ? imaging.form_flow_maps() : imaging.form_images();
}

}  // namespace

void add_beamform(const Command& program) {
  const auto arguments = std::make_shared<BeamformArguments>();
  const Command command =
      program.subcommand("beamform", "An ultrasound image from channel data (delay-and-sum)");
  command
      .input("DATA", arguments->files.data,
             "A file of PICMUS, UFF, zea, pybf, Verasonics or MUST, or an array of RF or IQ as "
             "[sample, channel, wave, frame]")
      .required();
  command.input("--params", arguments->files.parameters,
                "The acquisition as JSON; it overrides what the file says");
  command.option("--variable", "NAME", store(arguments->files.variable, file_name),
                 "The data's name in a .mat or HDF5 file (default: its one recording)");
  const Flag frame = command.option("--frame", "N", store(arguments->frame, finite_number),
                                    "Take only this frame, counted from 0");
  const auto frame_ends = [](const std::string& text) {
    return number_list(text, "FIRST:LAST", 2);
  };
  command
      .option("--frames", "FIRST:LAST", store(arguments->frames, frame_ends),
              "Take only these frames")
      .excludes(frame);
  command.option("--block", "N", store(arguments->block, frame_count),
                 "The frames that are read and beamformed at a time (default: as fit in 64 MiB)");
  arguments->grid.add_to(command);
  arguments->flags.emplace(command, Names{"beamform"});
  command.plot(arguments->plot,
               "Draw the first frame in B-mode, under any flow, and without -o write nothing else");
  command.option(
      "--flow-range", "DB", store(arguments->flow_range, decibel_range),
      "How far below the strongest flow --plot shows it (default: 15, and above the noise)");
  command.result(arguments->output, io::check_table_path, ".csv, .npy or .mat");
  command.footer(
      "Output: an array [z, x] or [range, angle], then y for a volume, then the frames.\n"
      "Example: pairfold beamform scan.uff --plot b.png");
  command.on_run([arguments] { run_beamform(*arguments); });
}

}  // namespace pairfold::cli
