#include "dislocation_cell.hpp"

#include <algorithm>
#include <numeric>

namespace pairfold::operations {

Cell::Cell(Request& request) {
  if (!request.has("cell")) return;
  Arguments& given = request.record("cell");
  const std::vector<double> corners = given.rows("box", 3);
  if (corners.size() != 6) given.refuse("box", "must have two corners");
  const std::vector<double> flags = given.numbers("periodic", 3);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low.at(axis) = corners[axis];
    box.high.at(axis) = corners[3 + axis];
    periodic.at(axis) = flags[axis] != 0;
  }
}

void Cell::require_sizes(const Request& request, const std::array<double, 3>& sizes) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!periodic.at(axis) || sizes.at(axis) == 0 ||
        std::abs(sizes.at(axis) / size(axis) - 1) <= 1e-4)
      continue;
    request.fail(axis == 2 ? "`size_z` must be that of the file's periodic box, " +
                                 io::format_number(size(2))
                           : "`size_x` and `size_y` must be those of the file's periodic box, " +
                                 io::format_number(size(0)) + ',' + io::format_number(size(1)) +
                                 ", or lines that cross its sides will not join");
  }
}

Periodicity Cell::periodicity(const Request& request, Periodicity given) const {
  if (request.has("size_x") != request.has("size_y")) {
    request.fail("`size_x` and `size_y` go together; give 0 for an axis that does not repeat");
  }
  if (given.images == 0) return given;
  std::array<double, 3> sizes{given.size_x, given.size_y, given.size_z};
  require_sizes(request, sizes);
  for (std::size_t axis = 0; axis < 3; ++axis)
    sizes.at(axis) = periodic.at(axis) ? size(axis) : sizes.at(axis);
  const auto axes =
      std::count_if(sizes.begin(), sizes.end(), [](double period) { return period > 0; });
  if (request.has("images") && axes == 0) request.refuse("images", "needs `size_x` and `size_y`");
  if (request.has("images") && axes == 3) {
    request.refuse("images",
                   "must be 0 or left out for a cell that repeats in three directions, since rings "
                   "would give it a mean stress");
  }
  return {sizes[0], sizes[1], given.images, sizes[2]};
}

void Cell::require_fit(Request& request, const Film& film, bool will_be_cut) const {
  if (film.images != 0) require_sizes(request, {film.size_x, film.size_y, 0});
  if (!periodic[2] || (film.images == 0 && !will_be_cut)) return;
  if (!will_be_cut)
    request.refuse("segments", "is a cell that repeats in z; cut it to the film first");
  const double reach = film.half_thickness * (1 - film_face_margin);
  if (box.low[2] <= -reach && box.high[2] >= reach) return;
  request.refuse(
      "segments",
      "has a box that spans z from " + io::format_number(box.low[2]) + " to " +
          io::format_number(box.high[2]) +
          ", so its lines would end inside the film; change `half_thickness` or `shift`");
}

std::vector<std::int64_t> Cell::add_reentering_parts(std::vector<double>& segments) const {
  const std::size_t count = segments.size() / 9;
  std::vector<std::int64_t> origins(count);
  std::iota(origins.begin(), origins.end(), 0);
  for (std::size_t j = 0; periodic[2] && j < count; ++j) {
    std::array<double, 9> segment{};
    std::copy_n(&segments[9 * j], 9, segment.begin());
    const bool leaves_top = std::max(segment[2], segment[5]) > box.high[2];
    if (!leaves_top && std::min(segment[2], segment[5]) >= box.low[2]) continue;
    for (const std::size_t z : {2, 5}) segment.at(z) += leaves_top ? -size(2) : size(2);
    segments.insert(segments.end(), segment.begin(), segment.end());
    origins.push_back(static_cast<std::int64_t>(j));
  }
  return origins;
}

}  // namespace pairfold::operations
