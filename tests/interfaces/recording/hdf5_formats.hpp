// PICMUS, UFF, zea and pybf, each written as its makers do, with echoes on its own clock.
#pragma once

#include "hdf5_writer.hpp"
#include "scatterers.hpp"

namespace pairfold::test {

inline const std::vector<double> angles{-0.12, 0, 0.1};
inline constexpr double first_sample = 4.13e-6;

class Hdf5Formats : public Recordings {
 protected:
  /// [wave, channel, sample] at 20 MHz. IQ is mixed on the clock of the samples.
  static void save_records(const Hdf5Writer& file, const std::string& name,
                           const std::vector<Arrival>& waves, bool is_iq, bool has_parts,
                           double mixer = carrier) {
    const io::Shape shape{waves.size(), 16, 240};
    const auto part = [&](bool imaginary) {
      return tabulated(shape, [&](const io::Shape& at) {
        const double time = first_sample + at[2] / 2e7;
        const auto echo = echo_at(waves[at[0]], element_at(at[1]), time);
        const auto value = is_iq ? echo * std::polar(1.0, -2 * M_PI * mixer * time) : echo.real();
        return imaginary ? value.imag() : value.real();
      });
    };
    file.remove(name);
    file.array(has_parts ? name + "/real" : name, shape, part(false));
    if (has_parts) file.array(name + "/imag", shape, part(true));
  }

  static std::vector<Arrival> plane_arrivals() {
    return {plane_arrival(angles[0]), plane_arrival(angles[1]), plane_arrival(angles[2])};
  }

  static std::vector<double> geometry(std::size_t rows) {
    return tabulated({rows, 16},
                     [](const io::Shape& at) { return at[0] == 0 ? element_at(at[1])[0] : 0; });
  }

  const std::string picmus = "US/US_DATASET0000/";

  void save_picmus(bool is_iq, const std::vector<Arrival>& waves = plane_arrivals()) const {
    const Hdf5Writer file(path("a.h5"));
    save_records(file, picmus + "data", waves, is_iq, true);
    file.array(picmus + "probe_geometry", {3, 16}, geometry(3));
    file.list(picmus + "angles", angles);
    for (const auto& [name, value] : {std::pair("sound_speed", speed),
                                      {"sampling_frequency", 2e7},
                                      {"initial_time", first_sample},
                                      {"modulation_frequency", is_iq ? carrier : 0},
                                      {"PRF", 3000}}) {
      file.list(picmus + name, {value});
    }
  }

  struct UffWave {
    double wavefront, distance, azimuth, delay;
    Arrival arrival;  // on the clock of the record
  };

  void save_uff(const std::vector<UffWave>& waves, bool is_iq = false,
                const std::string& group = "channel_data") const {
    const Hdf5Writer file(path("a.uff"));
    file.remove(group);
    std::vector<Arrival> arrivals;
    for (const UffWave& wave : waves) {
      arrivals.push_back(wave.arrival);
      const std::string number =
          waves.size() > 1 ? "sequence_000" + std::to_string(arrivals.size()) + '/' : "";
      for (const auto& [name, value] : {std::pair("wavefront", wave.wavefront),
                                        {"delay", wave.delay},
                                        {"source/distance", wave.distance},
                                        {"source/azimuth", wave.azimuth}}) {
        file.array(std::string(group).append("/sequence/").append(number).append(name), {1, 1},
                   {value});
      }
    }
    save_records(file, group + "/data", arrivals, is_iq, is_iq, demodulation);
    file.attribute(group, "class", "uff.channel_data");
    file.array(group + "/probe/geometry", {7, 16}, geometry(7));
    for (const auto& [name, value] : {std::pair("/sound_speed", speed),
                                      {"/sampling_frequency", 2e7},
                                      {"/initial_time", first_sample},
                                      {"/modulation_frequency", is_iq ? demodulation : 0},
                                      {"/pulse/center_frequency", carrier},
                                      {"/PRF", 1000}}) {
      file.number(group + name, value);
    }
  }

  static UffWave uff_plane(double angle, double delay) {
    return {0, INFINITY, angle, delay, plane_arrival(angle, -delay)};
  }

  /// Four frames that grow stronger, of waves that each start their record at another time. With
  /// fewer than 16 channels, each wave's are two elements further on.
  void save_zea(const std::string& track, std::size_t parts, double peak,
                std::size_t channels = 16) const {
    std::filesystem::remove(path("a.h5"));
    const Hdf5Writer file(path("a.h5"));
    const std::vector<double> starts{4.13e-6, 3e-6, 4.52e-6};
    const auto lead = [](std::size_t v) {
      return 7.5 * 3e-4 * std::abs(std::sin(angles[v])) / speed;
    };
    const auto element = [&](std::size_t v, std::size_t k) {
      return channels < 16 ? 2 * v + k : k;
    };
    const io::Shape shape{4, 3, 260, channels, parts};
    file.array(track + "data/raw_data", shape,
               tabulated(shape,
                         [&](const io::Shape& at) {
                           const std::size_t v = at[1];
                           auto echo =
                               echo_at(plane_arrival(angles[v], lead(v) + peak),
                                       element_at(element(v, at[3])), starts[v] + at[2] / 2e7);
                           if (parts == 2)
                             echo *= std::polar(1.0, -2 * M_PI * demodulation * at[2] / 2e7);
                           return (at[0] + 1) * (at[4] == 0 ? echo.real() : echo.imag());
                         }),
               H5T_NATIVE_INT16);
    const std::string scan = track + "scan/";
    file.array((track.empty() ? scan : "probe/") + "probe_geometry", {16, 3},
               tabulated({16, 3}, [](const io::Shape& at) { return element_at(at[0])[at[1]]; }));
    file.array(scan + "t0_delays", {3, 16}, tabulated({3, 16}, [&](const io::Shape& at) {
                 return plane_arrival(angles[at[0]], lead(at[0]))(element_at(at[1]));
               }));
    file.list(scan + "initial_times", starts);
    file.array(scan + "time_to_next_transmit", {4, 3}, std::vector(12, 1e-4));
    file.number(scan + "sampling_frequency", 2e7);
    file.number(scan + "center_frequency", carrier);
    file.number(scan + "demodulation_frequency", demodulation);
    file.number(scan + "sound_speed", speed);
    if (channels == 16) return;
    file.array(scan + "rx_aperture_indices", {3, channels},
               tabulated({3, channels}, [&](const io::Shape& at) { return element(at[0], at[1]); }),
               H5T_NATIVE_INT32);
  }

  const std::string first_track = "tracks/track_0/";
  double demodulation = carrier;
};

}  // namespace pairfold::test
