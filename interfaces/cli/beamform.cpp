#include "beamform.hpp"

#include "option_values.hpp"

#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/plot.hpp>
#include <pairfold/io/write_table.hpp>

#include <iostream>
#include <memory>

namespace pairfold::cli {
namespace ultrasound {
namespace {

void keep_frame(std::size_t frame, Recording& recording) {
  const std::size_t frames = recording.frames();
  if (frame >= frames) {
    throw Error("--frame is " + std::to_string(frame) + ", but the data has " +
                io::detail::counted(frames, "frame") + ", counted from 0");
  }
  for (std::vector<double>* part : {&recording.data.values, &recording.data.imaginary}) {
    for (std::size_t i = 0; i < part->size() / frames; ++i)
      (*part)[i] = (*part)[i * frames + frame];
    part->resize(part->size() / frames);
  }
  recording.data.shape[3] = 1;
  recording.has_frame_axis = false;
}

std::vector<std::string> split_at_colons(const std::string& text, std::size_t count,
                                         const std::string& form) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == ':') {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  if (parts.size() != count) throw Error("expected " + form);
  return parts;
}

GridAxis grid_axis(const std::string& text) {
  const auto parts = split_at_colons(text, 3, "FROM:TO:COUNT in metres, as in -0.01:0.01:201");
  const GridAxis axis{finite_number(parts[0]), finite_number(parts[1]),
                      static_cast<std::size_t>(whole_number(1, max_grid_points)(parts[2]))};
  if ((axis.count == 1) != (axis.from == axis.to)) {
    throw Error("expected two different ends, or equal ones and a count of 1");
  }
  return axis;
}

Band band_in_hertz(const std::string& text) {
  const auto parts = split_at_colons(text, 2, "LOW:HIGH in hertz, as in 4e6:6e6");
  return {non_negative_number(parts[0]), non_negative_number(parts[1])};
}

/// For an enumeration whose values are in the order of the names.
template <class Choice>
auto one_named(const std::vector<std::string>& names) {
  return [names](const std::string& text) {
    const auto found = std::find(names.begin(), names.end(), text);
    if (found != names.end()) return static_cast<Choice>(found - names.begin());
    std::string list = names.front();
    for (std::size_t i = 1; i < names.size(); ++i) {
      list.append(i + 1 < names.size() ? ", " : " or ").append(names[i]);
    }
    throw Error("expected " + list);
  };
}

void check_request(const Arguments& arguments) {
  io::check_table_path(arguments.output);
  if (arguments.x.count * arguments.z.count > max_grid_points) {
    throw Error("--x and --z give over " + std::to_string(max_grid_points) + " pixels");
  }
  if (arguments.settings.interpolation != Interpolation::fourier &&
      (arguments.settings.band || arguments.settings.tolerance > 0)) {
    throw Error("--band and --tolerance need --method fourier");
  }
  if (arguments.plot.empty()) return;
  if (arguments.x.count == 1 || arguments.z.count == 1) {
    throw Error("--plot needs at least 2 pixels along --x and along --z");
  }
  io::check_plot_path(arguments.plot);
}

std::string megahertz(double hertz) { return io::format_number(hertz / 1e6, 3) + " MHz"; }

void run(const Arguments& arguments) {
  check_request(arguments);
  Recording recording =
      io::read_recording({arguments.data, arguments.parameters, arguments.variable},
                         arguments.precision == Precision::Float);
  if (arguments.frame) keep_frame(*arguments.frame, recording);
  if (arguments.x.count * arguments.z.count * recording.frames() > io::max_values) {
    throw Error("the pixels of all frames are over the limit of " + std::to_string(io::max_values) +
                "; choose one with --frame");
  }
  BeamformingSettings settings = arguments.settings;
  settings.f_number = arguments.f_number.value_or(recording.f_number.value_or(1));

  const Sampling& sampling = recording.acquisition.sampling;
  const bool fourier = settings.interpolation == Interpolation::fourier;
  const bool bandpass = !recording.is_iq() && sampling.is_bandpass();
  if (bandpass) {
    recording.notes.push_back(
        "the RF is bandpass-sampled (fs " + megahertz(sampling.sampling_frequency) + ", fc " +
        megahertz(sampling.centre_frequency) + "), so " +
        (fourier ? "its spectrum is taken at the true frequencies" : "it is demodulated to IQ"));
  }
  Outputs outputs = solve(recording, arguments, settings,
                          recording.is_iq() || fourier || bandpass || arguments.demodulate);
  if (!World::leads()) return;
  const auto is_zero = [](double value) { return value == 0; };
  const auto is_lowest = [&](double level) { return level <= -arguments.dynamic_range; };
  const std::vector<double>& values = outputs.result.values;
  if (arguments.result == Result::decibels ? std::all_of(values.begin(), values.end(), is_lowest)
                                           : std::all_of(values.begin(), values.end(), is_zero)) {
    recording.notes.emplace_back(
        "warning: the image is empty; --x, --z and the parameters are in metres, seconds and "
        "hertz");
  }
  write_outputs(arguments, std::move(outputs));
  for (const std::string& note : recording.notes) std::cerr << "pairfold: " << note << '\n';
}

void add_inputs(const Command& command, Arguments& arguments) {
  command
      .option("DATA", "", store(arguments.data, file_name),
              "RF or IQ as [sample, channel, wave, frame], in a .npy or .mat file")
      .required();
  command.option("--params", "FILE.json", store(arguments.parameters, file_name),
                 "The acquisition; it overrides the param struct of a .mat file");
  command.option("--variable", "NAME", store(arguments.variable, file_name),
                 "The data's name in a .mat file (default: RF, IQ or its one large array)");
  command.option("--frame", "N", store(arguments.frame, whole_number(0, io::max_values)),
                 "Take only this frame, counted from 0");
  command.option("--x", "FROM:TO:COUNT", store(arguments.x, grid_axis), "Across, in metres")
      .required();
  command.option("--z", "FROM:TO:COUNT", store(arguments.z, grid_axis), "Depth, in metres")
      .required();
  command.option("--y", "V", store(arguments.y, finite_number),
                 "The plane of the image, in metres (default: 0)");
}

void add_settings(const Command& command, Arguments& arguments) {
  BeamformingSettings& settings = arguments.settings;
  command.option("--f-number", "F", store(arguments.f_number, non_negative_number),
                 "Depth over aperture; 0 takes all elements (default: the file's, or 1)");
  command.option("--method", "nearest|linear|cubic|fourier",
                 store(settings.interpolation,
                       one_named<Interpolation>({"nearest", "linear", "cubic", "fourier"})),
                 "Interpolation between samples (default: linear)");
  command.option("--window", "boxcar|hann|tukey",
                 store(settings.window, one_named<Window>({"boxcar", "hann", "tukey"})),
                 "Weights across the aperture (default: boxcar)");
  command.option("--taper", "V", store(settings.taper, non_negative_number),
                 "The share of a Tukey window that slopes (default: 0.5)");
  command.option("--band", "LOW:HIGH", store(settings.band, band_in_hertz),
                 "For fourier: the frequencies to keep, in hertz");
  command.option("--tolerance", "T", store(settings.tolerance, non_negative_number),
                 "For fourier: the relative error of each term (default: 0, exact)");
  command.flag("--demodulate", arguments.demodulate, "Turn RF into IQ first, for a complex image");
}

void add_outputs(const Command& command, Arguments& arguments) {
  command.option("--result", "image|envelope|db",
                 store(arguments.result, one_named<Result>({"image", "envelope", "db"})),
                 "What to write (default: image)");
  command.option("--plot", "FILE.png", store(arguments.plot, file_name),
                 "Draw the first frame in B-mode; without -o, write nothing else");
  command.option("--dynamic-range", "DB", store(arguments.dynamic_range, positive_number),
                 "Of --plot and --result db (default: 40)");
  add_common_options(command, arguments);
}

}  // namespace
}  // namespace ultrasound

void add_beamform(const Command& program) {
  const auto arguments = std::make_shared<ultrasound::Arguments>();
  const Command command =
      program.subcommand("beamform", "An ultrasound image from channel data (delay-and-sum)");
  ultrasound::add_inputs(command, *arguments);
  ultrasound::add_settings(command, *arguments);
  ultrasound::add_outputs(command, *arguments);
  command.footer(
      "Output: an array [z, x] or [z, x, frame].\n"
      "Example: pairfold beamform scan.mat --x -0.0125:0.0125:251 --z 0.01:0.035:251 --plot b.png");
  command.on_run([arguments] { ultrasound::run(*arguments); });
}

}  // namespace pairfold::cli
