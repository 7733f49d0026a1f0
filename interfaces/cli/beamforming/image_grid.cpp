#include "image_grid.hpp"

#include "cli/arguments/option_values.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

namespace pairfold::cli {
namespace {

io::EvenAxis even_axis_in(const Record& record, const std::string& name) {
  const std::vector<double> points = values_in(record, name);
  return {points.front(), points.back(), points.size()};
}

std::string flag_text(const GridAxis& axis) {
  const auto& [first, last, count] = axis.points;
  return " --" + axis.name + ' ' + io::format_number(first) + ':' + io::format_number(last) + ':' +
         std::to_string(count);
}

void check_pixel_count(const std::vector<GridAxis>& axes) {
  double pixels = 1;
  for (const GridAxis& axis : axes) pixels *= static_cast<double>(axis.points.count);
  if (pixels <= max_grid_points) return;
  std::string names =
      "--" + axes[1].name + (axes.size() > 2 ? ", --y" : "") + " and --" + axes[0].name;
  throw Error(names + " give over " + std::to_string(max_grid_points) + " pixels");
}

}  // namespace

void GridFlags::add_to(const Command& command) {
  const auto axis = [&](const char* name, auto& value, const char* help) {
    command.option(name, "FROM:TO:COUNT", store(value, even_axis), help);
  };
  axis("--x", x, "Across, in metres (default: from the probe)");
  axis("--z", z, "Depth, in metres (default: from the record)");
  axis("--y", y, "A volume, or with one number the plane of the image, in metres (default: 0)");
  axis("--range", range, "A sector's distances from its apex, in metres");
  axis("--angle", angle, "A sector's angles from +z towards +x, in radians");
  command.option(
      "--apex", "X,Z", [this](const std::string& text) { apex = number_list(text, "X,Z", 2); },
      "Of a sector, in metres (default: from the probe and the waves)");
  command.flag("--scan-convert", scan_convert, "Write a sector on the grid of --x and --z");
}

void GridFlags::check(bool draws) const {
  if (x && z) check_pixel_count({{"z", *z}, {"x", *x}});
  if (draws && ((x && x->count == 1) || (z && z->count == 1))) {
    throw Error("--plot needs at least 2 pixels along --x and along --z");
  }
}

ImageGrid::ImageGrid(const GridFlags& given, const operations::Field& acquisition, bool finer,
                     Run& run, const Flags& flags)
    : y(given.y), run_(run), flags_(flags) {
  Record arguments{acquisition};
  if (given.range)
    arguments.push_back({"ranges", operations::array_of(coordinates_of(*given.range))});
  if (given.angle)
    arguments.push_back({"angles", operations::array_of(coordinates_of(*given.angle))});
  if (!given.apex.empty()) arguments.push_back({"apex", operations::array_of(given.apex)});
  run.name("ranges", "--range");
  run.name("angles", "--angle");
  const bool has_raster = given.x || given.z;
  const bool asks_for_sector = arguments.size() > 1 || given.scan_convert;
  const bool is_given = given.x && given.z && !asks_for_sector;
  const Record chosen = is_given ? Record{} : run.perform("image_grid", flags, arguments);
  x = given.x ? *given.x : even_axis_in(chosen, "x");
  z = given.z ? *given.z : even_axis_in(chosen, "z");
  if (operations::find_field(chosen, "sector") != nullptr && (asks_for_sector || !has_raster)) {
    sector_ = {record_in(chosen, "sector")};
    converts = given.scan_convert || has_raster;
  } else if (given.scan_convert) {
    throw Error("--scan-convert needs a sector; give --range or --angle");
  }
  if (finer && !given.z && sector_.empty()) z.count = 2 * z.count - 1;
  if (finer && !given.range && !sector_.empty()) {
    io::EvenAxis ranges = even_axis_in(sector_[0], "ranges");
    ranges.count = 2 * ranges.count - 1;
    sector_[0][0].value = operations::array_of(coordinates_of(ranges));
  }
  check_pixel_count(beamformed_axes());
  check_pixel_count(output_axes());

  const std::vector<GridAxis> own = beamformed_axes();
  std::string text = flag_text(own[1]) + flag_text(own[0]);
  if (!sector_.empty()) {
    const std::vector<double> apex = values_in(sector_[0], "apex");
    text += " --apex " + io::format_number(apex[0]) + ',' + io::format_number(apex[1]);
    if (converts) text += flag_text({"x", x}) + flag_text({"z", z});
  }
  const bool has_sector = given.range && given.angle && !given.apex.empty();
  if (!is_given && !(has_sector && (!converts || (given.x && given.z))))
    run.note("the grid is" + text);
}

std::vector<GridAxis> ImageGrid::axes(bool polar) const {
  std::vector<GridAxis> all{{"z", z}, {"x", x}};
  if (polar)
    all = {{"range", even_axis_in(sector_[0], "ranges")},
           {"angle", even_axis_in(sector_[0], "angles")}};
  if (y.count > 1) all.push_back({"y", y});
  return all;
}

std::vector<double> ImageGrid::output_apex() const {
  return sector_.empty() || converts ? std::vector<double>() : values_in(sector_[0], "apex");
}

Array ImageGrid::pixels() const {
  const std::vector<double> polar =
      sector_.empty()
          ? std::vector<double>()
          : values_in(run_.repeat("sector_pixels", flags_, {{"sector", sector_}}, {}), "pixels");
  std::vector<double> rows(3 * pixels_on(beamformed_axes()));
  for (std::size_t pixel = 0; 3 * pixel < rows.size(); ++pixel) {
    const std::size_t in_plane = pixel / y.count;
    rows[3 * pixel] = polar.empty() ? x.at(in_plane % x.count) : polar[2 * in_plane];
    rows[3 * pixel + 1] = y.at(pixel % y.count);
    rows[3 * pixel + 2] = polar.empty() ? z.at(in_plane / x.count) : polar[2 * in_plane + 1];
  }
  return operations::rows_of(std::move(rows), 3);
}

Array ImageGrid::shaped(Array image) const {
  const std::vector<GridAxis> own = beamformed_axes();
  std::vector<std::int64_t> extents(own.size() + 1, image.size() / pixels_on(own));
  for (std::size_t k = 0; k < own.size(); ++k) extents[k] = own[k].points.count;
  operations::reshape(image, std::move(extents), operations::Language::command);
  return image;
}

Array ImageGrid::on_raster(const Array& image, double fill) const {
  if (sector_.empty()) return image;
  const Record arguments{{"image", image},
                         {"sector", sector_},
                         {"x", operations::array_of(coordinates_of(x))},
                         {"z", operations::array_of(coordinates_of(z))},
                         {"fill", operations::scalar(fill)}};
  return field_in(run_.repeat("scan_convert", flags_, arguments, {}), "image");
}

std::size_t pixels_on(const std::vector<GridAxis>& axes) {
  std::size_t pixels = 1;
  for (const GridAxis& axis : axes) pixels *= axis.points.count;
  return pixels;
}

}  // namespace pairfold::cli
