#include "acquisition_from.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <algorithm>

namespace pairfold::io {
namespace {

double f_number_from(const Parameters& parameters) {
  // For a matrix array MUST has one along x and one along y.
  const std::vector<double> values = parameters.list("f_number");
  if (values.size() > 2 || values.front() != values.back()) {
    parameters.refuse("f_number", "must be one number");
  }
  if (values[0] < 0 || values[0] > 100) parameters.refuse("f_number", "must be from 0 to 100");
  return values[0];
}

/// Where only the data says how many elements there are, nothing else would show swapped axes.
void check_axes(const Parameters& parameters, const std::vector<std::size_t>& shape) {
  for (const char* name : {"n_elements", "element_positions", "elements", "tx_delays"}) {
    if (parameters.has(name)) return;
  }
  if (shape[1] <= shape[0] || (shape[1] <= 256 && shape[1] < 2 * shape[0])) return;
  parameters.refuse("pitch",
                    "needs \"n_elements\" to confirm that the data of shape " + shape_text(shape) +
                        " has more channels than samples; its axes must be [sample, channel]");
}

/// With receiving apertures, the channels no longer count the elements.
std::size_t count_elements_in(const Parameters& parameters, const Acquisition& stated,
                              std::size_t channels) {
  if (!parameters.has("rx_elements")) {
    return stated.probe.positions.empty() ? channels : stated.probe.positions.size();
  }
  if (parameters.has("element_positions")) return parameters.points("element_positions").size();
  if (!parameters.has("n_elements") && !stated.probe.positions.empty()) {
    return stated.probe.positions.size();
  }
  const double count = parameters.positive("n_elements");
  if (count != std::floor(count) || count > most_probe_elements) {
    parameters.refuse("n_elements",
                      "must be a whole number up to " + std::to_string(most_probe_elements));
  }
  return static_cast<std::size_t>(count);
}

void set_receivers(const Parameters& parameters, std::size_t channels, const std::string& mismatch,
                   Acquisition& acquisition) {
  const auto rows = parameters.rows("rx_elements", {channels}, mismatch, true);
  if (rows.size() != 1 && rows.size() != acquisition.waves.size()) {
    parameters.refuse("rx_elements", "must have one row, or one for each wave");
  }
  const std::size_t elements = acquisition.probe.positions.size();
  for (std::size_t v = 0; v < acquisition.waves.size(); ++v) {
    std::vector<std::int64_t>& receivers = acquisition.waves[v].receivers;
    receivers.clear();
    for (const double given : rows[v % rows.size()]) {
      const double element = std::isnan(given) ? -1 : given;
      if (element < -1 || element >= elements || element != std::floor(element)) {
        parameters.refuse("rx_elements", "has " + format_number(element) + ", but the probe has " +
                                             counted(elements, "element") + ", counted from 0");
      }
      receivers.push_back(static_cast<std::int64_t>(element));
    }
  }
}

/// From the last file that gives it in any form.
double frame_rate_from(const Parameters& parameters, std::size_t waves, double stated) {
  std::string source;
  double rate = stated;
  for (const std::string name : {"prf", "prp", "frame_rate"}) {
    if (!parameters.has_rate(name)) continue;
    const double value = parameters.positive(name);
    const double found = name == "frame_rate" ? value : (name == "prf" ? value : 1 / value) / waves;
    if (source.empty() || parameters.file_of(name) > parameters.file_of(source)) {
      source = name;
      rate = found;
    } else if (parameters.file_of(name) == parameters.file_of(source) &&
               !(std::abs(found - rate) <= 1e-3 * found)) {
      if (!parameters.is_from_toolbox(name)) {
        parameters.refuse(name, "and \"" + source + "\" give different frame rates for " +
                                    counted(waves, "wave") + "; keep one");
      }
      rate = 0;
    }
  }
  return rate;
}

}  // namespace

void check_shape(const std::filesystem::path& path, const std::vector<std::size_t>& shape) {
  const auto refuse = [&](const std::string& problem) {
    fail(path, "the data has shape " + shape_text(shape) + problem);
  };
  if (shape.size() < 2 || shape.size() > 4 || std::count(shape.begin(), shape.end(), 0) > 0) {
    refuse(" but must be [sample, channel], and then waves or frames");
  }
  if (shape[0] > most_record_samples || shape[1] > most_probe_elements ||
      shape[0] * shape[1] > most_record_values) {
    refuse(", over the limit of " + counted(most_record_samples, "sample") + ", " +
           counted(most_probe_elements, "channel") + " or " + counted(most_record_values, "value") +
           " for a wave");
  }
}

void check_waves(const std::filesystem::path& path, const std::vector<std::size_t>& shape,
                 std::size_t waves) {
  if (waves != (shape.size() > 2 ? shape[2] : 1)) {
    fail(path, "the data has shape " + shape_text(shape) + ", but the parameters have " +
                   counted(waves, "wave") + " for its third axis");
  }
  if (waves > max_values / (shape[0] * shape[1])) {
    fail(path, "one frame is over the limit of " + counted(max_values, "value"));
  }
}

void require_metres(const Parameters& parameters, const std::string& name, double length,
                    double probe_size) {
  if (parameters.has_unit(name) || length < std::max(1.0, 50 * probe_size) || length >= 1000)
    return;
  parameters.refuse(name, "gives a length of " + format_number(length, 3) + " m for a probe of " +
                              format_number(probe_size, 3) + " m; state the unit, as in \"" + name +
                              "_mm\" or \"" + name + "_m\"");
}

Acquisition acquisition_from(const Parameters& parameters, const std::vector<std::size_t>& shape,
                             const StatedAcquisition& stated) {
  if (parameters.number("version", 1) != 1) {
    parameters.refuse("version", "must be 1, the only one that this pairfold reads");
  }
  for (const char* name : {"rx_angle", "rx_delay", "passive", "tx_freq_sweep"}) {
    if (!parameters.has(name)) continue;
    for (const double value : parameters.list(name)) {
      if (value != 0) parameters.refuse(name, "is not supported, unless it is 0");
    }
  }
  Acquisition acquisition = stated.acquisition;
  const auto require = [&](const char* name, double& value) {
    if (parameters.has(name) || !(value > 0)) value = parameters.positive(name);
  };
  Sampling& sampling = acquisition.sampling;
  require("fs", sampling.sampling_frequency);
  require("fc", sampling.centre_frequency);
  sampling.start_time = parameters.number("t0", sampling.start_time);
  if (parameters.has("bandwidth")) {
    const double percent = parameters.positive("bandwidth");
    if (percent < 1 || percent >= 200) {
      parameters.refuse("bandwidth", "must be in percent of fc, from 1 to below 200");
    }
    sampling.bandwidth = percent / 100 * sampling.centre_frequency;
  }
  require("c", acquisition.sound_speed);
  acquisition.pulse_delay = parameters.number("pulse_delay", acquisition.pulse_delay);
  if (parameters.has("f_number")) acquisition.f_number = f_number_from(parameters);
  acquisition.samples = static_cast<std::int64_t>(shape[0]);

  const std::string channels = "the data of shape " + shape_text(shape) + " has " +
                               std::to_string(shape[1]) + " channels, as [sample, channel]";
  const std::size_t elements = count_elements_in(parameters, stated.acquisition, shape[1]);
  const std::string mismatch =
      elements == shape[1] ? channels : "the probe has " + counted(elements, "element");
  acquisition.probe =
      probe_from(parameters, elements, mismatch,
                 acquisition.sound_speed / sampling.centre_frequency, stated.acquisition.probe);
  if (stated.acquisition.probe.positions.empty()) check_axes(parameters, shape);
  acquisition.waves = waves_from(parameters, acquisition, mismatch, stated);
  if (parameters.has("rx_elements")) set_receivers(parameters, shape[1], channels, acquisition);
  acquisition.frame_rate =
      frame_rate_from(parameters, acquisition.waves.size(), acquisition.frame_rate);
  return acquisition;
}

}  // namespace pairfold::io
