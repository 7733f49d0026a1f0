#include "acquisition_from.hpp"

#include <pairfold/io/number.hpp>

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

}  // namespace

void require_metres(const Parameters& parameters, const std::string& name, double length,
                    double probe_size) {
  if (parameters.has_unit(name) || length < std::max(1.0, 50 * probe_size) || length >= 1000)
    return;
  parameters.refuse(name, "gives a length of " + format_number(length, 3) + " m for a probe of " +
                              format_number(probe_size, 3) + " m; state the unit, as in \"" + name +
                              "_mm\" or \"" + name + "_m\"");
}

Acquisition acquisition_from(const Parameters& parameters, const std::vector<std::size_t>& shape) {
  if (parameters.number("version", 1) != 1) {
    parameters.refuse("version", "must be 1, the only one that this pairfold reads");
  }
  for (const char* name : {"rx_angle", "rx_delay", "passive", "tx_freq_sweep"}) {
    if (!parameters.has(name)) continue;
    for (const double value : parameters.list(name)) {
      if (value != 0) parameters.refuse(name, "is not supported, unless it is 0");
    }
  }
  Acquisition acquisition;
  Sampling& sampling = acquisition.sampling;
  sampling.sampling_frequency = parameters.positive("fs");
  sampling.centre_frequency = parameters.positive("fc");
  sampling.start_time = parameters.number("t0", 0);
  if (parameters.has("bandwidth")) {
    const double percent = parameters.positive("bandwidth");
    if (percent < 1 || percent >= 200) {
      parameters.refuse("bandwidth", "must be in percent of fc, from 1 to below 200");
    }
    sampling.bandwidth = percent / 100 * sampling.centre_frequency;
  }
  acquisition.sound_speed = parameters.positive("c");
  acquisition.pulse_delay = parameters.number("pulse_delay", 0);
  if (parameters.has("f_number")) acquisition.f_number = f_number_from(parameters);
  acquisition.samples = static_cast<std::int64_t>(shape[0]);

  const std::string mismatch = "the data of shape " + shape_text(shape) + " has " +
                               std::to_string(shape[1]) + " channels, as [sample, channel]";
  acquisition.probe = probe_from(parameters, shape[1], mismatch,
                                 acquisition.sound_speed / sampling.centre_frequency);
  check_axes(parameters, shape);
  acquisition.waves = waves_from(parameters, acquisition, mismatch);
  return acquisition;
}

}  // namespace pairfold::io
