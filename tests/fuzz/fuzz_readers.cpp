// libFuzzer's entry points, for the reader that --reader=NAME picks. A reader must give a sound
// result or an Error of one line. Each input becomes a file in the working folder.
#include <recording/acquisition_from.hpp>
#include <recording/recording.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/atmosphere.hpp>
#include <pairfold/io/earth_orientation.hpp>
#include <pairfold/io/ephemeris.hpp>
#include <pairfold/io/gravity_field.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/mesh.hpp>
#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/normals.hpp>
#include <pairfold/io/paradis.hpp>
#include <pairfold/io/spectrum.hpp>
#include <pairfold/io/transform_file.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <numeric>

#include "../../core/formula/language/expression.hpp"

namespace {

namespace io = pairfold::io;
using Path = std::filesystem::path;

void require(bool satisfied, const char* promise) {
  if (satisfied) return;
  std::cerr << "Broken promise: " << promise << '\n';
  std::abort();
}

template <class Read>
void try_reading(const Read& read) {
  try {
    read();
  } catch (const pairfold::Error& error) {
    const std::string_view message = error.what();
    require(message.find_first_of("\r\n") == std::string_view::npos, "a message is one line");
    require(message.size() < 2000, "a message is short");
  }
}

void check(const std::vector<double>& values) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  require(std::all_of(values.begin(), values.end(), is_finite), "numbers are finite");
}

void check(const io::Table& table) {
  require(table.rows() > 0 && table.line(table.rows() - 1) > 0, "a table has rows, on lines");
  check(table.values());
}

void check(const io::NpyArray& array) {
  const std::size_t count =
      std::accumulate(array.shape.begin(), array.shape.end(), std::size_t{1}, std::multiplies<>());
  require(array.values.size() == count, "an array's values fill its shape");
  require(array.imaginary.empty() || array.imaginary.size() == count, "so do its imaginary parts");
}

void check(const std::vector<io::NamedArray>& members) {
  for (const io::NamedArray& member : members) {
    if (member.array) check(*member.array);
  }
}

void check(const io::Mesh& mesh) {
  const std::vector<double>& values = mesh.points.values();
  const auto is_infinite = [](double value) { return std::isinf(value); };
  require(!values.empty() && std::none_of(values.begin(), values.end(), is_infinite),
          "a mesh has points, and none is infinite");
  for (const io::Property& property : mesh.properties) {
    require(property.rows() == mesh.points.rows(), "a property has a row for each point");
  }
  for (const io::Property& property : mesh.face_properties) {
    require(property.rows() == mesh.faces.rows(), "a face's property has a row for each face");
  }
}

/// The file's size picks a format to write it in, so that the writers meet odd meshes too.
void mesh(const Path& path) {
  constexpr const char* outputs[] = {"a.ply", "a.pcd", "a.obj", "a.stl",
                                     "a.off", "a.las", "a.xyz", "a.pts"};
  const Path output = outputs[std::filesystem::file_size(path) % std::size(outputs)];
  io::Mesh read = io::read_mesh(path);
  check(read);
  io::set_normals(read, io::normals_of(read).vectors);
  std::filesystem::remove(output);
  io::write_mesh(output, read);
  check(io::read_mesh(output));
}

void table(const Path& path) {
  try_reading([&] { check(io::read_mesh(path)); });
  try_reading([&] { check(io::in_unit_of(io::read_points(path), io::Table({"x_nm"}, {}))); });
  check(io::read_network(path).segments);
}

io::Date some_epoch() { return io::parse_date("2020-01-01T06:00").value(); }

void check(const std::vector<io::Burn>& burns) {
  for (const auto& [time, duration, delta_v, frame] : burns) {
    check({time, duration, delta_v[0], delta_v[1], delta_v[2]});
    require(duration >= 0, "no duration is negative");
  }
}

void check(const io::States& read) {
  check(read.table);
  check(read.burns);
  for (const auto* values : {&read.times, &read.drag, &read.radiation, &read.covariances})
    check(*values);
  require(read.table.columns() == 6, "a state has six values");
  for (const std::size_t size :
       {read.times.size(), read.ids.size(), read.names.size(), read.drag.size(),
        read.radiation.size(), read.covariances.size() / 36}) {
    require(size == 0 || size == read.table.rows(), "what one state has, all have");
  }
}

void states(const Path& path) {
  try_reading([&] { require(io::read_covariance(path).size() == 36, "a covariance is 6 x 6"); });
  try_reading([&] { check(io::read_states(path, 398600, some_epoch())); });
  check(io::read_states(path, 398600));
}

void oem(const Path& path) {
  try_reading([&] { states(path); });
  const io::Ephemeris track = io::read_oem(path).at(0);
  check(track.states);
  require(std::is_sorted(track.times.begin(), track.times.end()), "times never fall");
  std::filesystem::remove("a.oem");
  io::write_oem("a.oem", {track});
  require(io::read_oem("a.oem").at(0).times.size() == track.times.size(), "all states come back");
}

void eop(const Path& path) {
  const io::EarthOrientation table(path);
  for (const io::Date& date : {table.first(), table.first() + 0.5, table.last()}) {
    const auto [ut1_minus_tai, xp, yp, dx, dy] = table.at(date);
    check({ut1_minus_tai, xp, yp, dx, dy});
  }
}

void atmosphere(const Path& path) {
  const io::DensityTable air = io::read_atmosphere(path);
  check(air.densities);
  check(air.bulge_densities);
  require(std::is_sorted(air.heights.begin(), air.heights.end()), "heights rise");
}

void burns(const Path& path) { check(io::read_burns(path, some_epoch())); }

void recording(const Path& path) {
  io::RecordingFile file({path});
  require(file.acquisition.waves.size() == file.shape[2], "the data has each wave");
  require(static_cast<std::size_t>(file.acquisition.channels()) == file.shape[1],
          "the data has each channel");
  const io::FrameBlock last = file.read(file.frames() - 1, 1, file.type());
  require(last.size == file.frame_values(), "a block of one frame has its values");
  if (file.frames() > io::max_values / file.frame_values()) return;
  const io::FrameBlock all = file.read(0, file.frames(), io::SampleType::float64);
  std::size_t last_place = 0;
  for (std::size_t axis = 0; axis < all.extents.size(); ++axis) {
    last_place += (all.extents[axis] - 1) * all.strides[axis];
  }
  require(last_place + 1 == all.size, "a block's strides span its values");
  const auto* const numbers = static_cast<const double*>(all.values.get());
  check(std::vector<double>(numbers, numbers + all.size * (all.is_iq ? 2 : 1)));
}

void npy(const Path& path) {
  try_reading([&] {
    const auto array = io::open_npy(path);
    const std::vector<double> expected = io::read_npy(path).values;
    std::vector<double> values(expected.size() * (array->is_complex ? 2 : 1));
    array->read(io::Shape(array->shape.size()), array->shape, io::SampleType::float64,
                values.data());
    require(values.empty() || values[0] == expected[0] || std::isnan(values[0]),
            "both readers agree");
  });
  check(io::read_npy(path));
  check(io::read_table(path));
}

void json(const Path& path) { check(io::read_json_arrays(path)); }

void mat(const Path& path) {
  for (const io::MatVariable& variable : io::list_mat(path)) {
    try_reading([&] { check(io::read_mat_array(path, variable.name)); });
    try_reading([&] { check(io::read_mat_struct(path, variable.name)); });
  }
  recording(path);
}

void check(const io::Spectrum& spectrum) {
  check(spectrum.table);
  require(spectrum.table.columns() >= 2, "a spectrum has an axis and values");
  if (spectrum.anchor) check({spectrum.anchor->x, spectrum.anchor->value});
}

void spectrum(const Path& path) {
  try_reading([&] { check(io::read_spectrum(path)); });
  try_reading([&] { check(io::read_spectrum(path, {}, io::Quantity::transmittance)); });
  try_reading([&] { check(io::read_axis(path, io::Unit{"cm-1"})); });
  try_reading([&] { check(io::read_spectrum(path, {}, io::Quantity::atr)); });
  try_reading([&] {
    for (const auto index :
         io::read_index(path, {2, 3.5}, io::Unit{"um", pairfold::AxisUnit::um})) {
      check({index.real(), index.imag()});
    }
  });
  check(io::read_spectrum(path, {"1", "n"}));
}

void jcamp(const Path& path) {
  try_reading([&] { check(io::read_spectrum(path)); });
  check(io::read_spectrum(path, {"1", "3"}));
}

void gravity(const Path& path) {
  for (const std::optional<io::Date>& epoch : {std::optional<io::Date>(), {some_epoch()}}) {
    try_reading([&] {
      const io::GravityField field = io::read_gravity_field(path, {}, 150, epoch);
      check(field.c);
      check(field.s);
    });
  }
}

void paradis_data(const Path& path) { check(io::read_network(path).segments); }

/// The one file serves as both tables.
void nodes_and_links(const Path& path) {
  check(io::read_nodes_and_links(path, path, {10, 0, 20}).segments);
}

void paradis_control(const Path& path) {
  const io::ParadisControl control = io::read_paradis_control(path);
  check({control.mu.value_or(0), control.nu.value_or(0), control.core.value_or(0)});
}

void transform(const Path& path) {
  const pairfold::Transform read = io::read_transform(path);
  const std::size_t dimensions = read.translation.size();
  require(read.matrix.size() == dimensions * dimensions, "a transform's matrix is square");
  require(read.centres.size() == read.coefficients.size(), "each centre has its coefficients");
  require(read.anchors.size() == read.offsets.size(), "each anchor has its offset");
  for (const auto* part : {&read.matrix, &read.translation, &read.centres, &read.coefficients,
                           &read.anchors, &read.offsets}) {
    check(*part);
  }
}

void parameters(const Path& path) {
  constexpr std::size_t channels = 2;
  io::Parameters given;
  std::vector<io::JsonNote> notes;
  given.add(path, io::read_json_arrays(path, &notes));
  for (const io::JsonNote& note : notes) {
    given.set_text(note.member.name, note.text);
    given.refuse_note(path, note);
  }
  const pairfold::Acquisition acquisition = io::acquisition_from(given, {8, channels});
  require(!acquisition.waves.empty(), "there is a wave");
  require(acquisition.channels() == channels, "each channel has an element");
}

void formula(const Path& path) {
  using Role = pairfold::Variable::Role;
  std::ifstream file(path, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const auto expression = pairfold::formula::parse(
      text, {{"x", Role::target, 3}, {"y", Role::source, 3}, {"q", Role::source, 2, true}, {"s"}},
      0);
  const auto& graph = expression.graph;
  require(expression.result.width() > 0, "a formula has a component");
  for (const auto& [real, imaginary] : expression.result.components) {
    require(std::max(real, imaginary) < graph.size(), "a component is a node");
    require(expression.result.is_complex || imaginary == graph.zero, "a real formula is real");
  }
  for (int id = 0; id < graph.size(); ++id) {
    graph.for_each_operand(id, [&](int operand) {
      require(operand >= 0 && operand < id, "a node comes after its operands");
    });
  }
}

struct Reader {
  std::string_view name;  ///< Also that of its folder of seeds.
  const char* file;
  void (*read)(const Path&);
};

constexpr Reader readers[] = {{"table", "input.csv", table},
                              {"states", "input.csv", states},
                              {"opm", "input.opm", states},
                              {"oem", "input.oem", oem},
                              {"eop", "input.txt", eop},
                              {"atmosphere", "input.csv", atmosphere},
                              {"burns", "input.csv", burns},
                              {"npy", "input.npy", npy},
                              {"json", "input.json", json},
                              {"mat", "input.mat", mat},
                              {"verasonics", "input.mat", recording},
                              {"hdf5", "input.h5", recording},
                              {"spectrum", "input.csv", spectrum},
                              {"jcamp", "input.jdx", jcamp},
                              {"opus", "input.0", jcamp},
                              {"spa", "input.spa", jcamp},
                              {"spc", "input.spc", jcamp},
                              {"refractive-index", "input.yml", spectrum},
                              {"ply", "input.ply", mesh},
                              {"pcd", "input.pcd", mesh},
                              {"obj", "input.obj", mesh},
                              {"stl", "input.stl", mesh},
                              {"off", "input.off", mesh},
                              {"las", "input.las", mesh},
                              {"xyz", "input.xyz", mesh},
                              {"pose", "input.txt", transform},
                              {"gravity", "input.gfc", gravity},
                              {"paradis-data", "input.data", paradis_data},
                              {"exadis", "input.exadis", paradis_data},
                              {"links", "input.csv", nodes_and_links},
                              {"paradis-control", "input.ctrl", paradis_control},
                              {"transform", "input.json", transform},
                              {"parameters", "input.json", parameters},
                              {"formula", "input.txt", formula}};

const Reader* chosen = nullptr;

}  // namespace

// libFuzzer leaves alone the arguments that start with two dashes.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const Reader& reader : readers) {
    if (std::count(*argv, *argv + *argc, "--reader=" + std::string(reader.name)) == 0) continue;
    chosen = &reader;
    return 0;
  }
  std::cerr << "Give --reader=NAME, with one of:";
  for (const Reader& reader : readers) std::cerr << ' ' << reader.name;
  std::cerr << '\n';
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  // Some file systems wait for the disk when a file is overwritten.
  std::filesystem::remove(chosen->file);
  std::ofstream(chosen->file, std::ios::binary).write(reinterpret_cast<const char*>(bytes), size);
  try_reading([] { chosen->read(chosen->file); });
  return 0;
}
