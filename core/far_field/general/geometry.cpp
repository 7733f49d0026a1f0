#include "geometry.hpp"

namespace pairfold::detail::far_field {
namespace {

/// A side counts as flat below this share of the longest.
constexpr double flatness = 1e-3;

Point unit(const Point& x) { return x / std::sqrt(norm2(x)); }

Point across(const Point& x, const Point& axis) { return x - dot(x, axis) * axis; }

int flat_sides(const std::vector<Point>& sample, const Frame& frame) {
  Box3 box = Box3::empty();
  for (const Point& x : sample) box.include({frame.into(x), frame.into(x), 0});
  int flat = 0;
  for (int d = 0; d < 3; ++d) flat += box.high[d] - box.low[d] <= flatness * longest_side(box);
  return flat;
}

/// The longest offset from the first point, after its part along `axis` is removed.
Point longest_offset(const std::vector<Point>& sample, const Point& axis) {
  Point longest{};
  for (const Point& x : sample) {
    const Point offset = across(x - sample.front(), axis);
    if (norm2(offset) > norm2(longest)) longest = offset;
  }
  return longest;
}

}  // namespace

// Projecting to and fro finds two close points. The gap along the line through them is the bound.
double gap_between(const Box3& box, const Extent& extent) {
  const Point chord = extent.end - extent.start;
  const double by_boxes = gap_between(box, box_of(extent));
  if (norm2(chord) == 0) return by_boxes;
  Point in_box = centre_of(box);
  Point on_line{};
  for (int round = 0; round < 2; ++round) {
    const double along = dot(in_box - extent.start, chord) / norm2(chord);
    on_line = extent.start + std::clamp(along, 0.0, 1.0) * chord;
    in_box = Point::from([&](int d) { return std::clamp(on_line[d], box.low[d], box.high[d]); });
  }
  if (norm2(on_line - in_box) == 0) return 0;
  const Point normal = unit(on_line - in_box);
  const Point corner = Point::from([&](int d) { return normal[d] > 0 ? box.high[d] : box.low[d]; });
  const double nearest =
      std::min(dot(extent.start - corner, normal), dot(extent.end - corner, normal));
  return std::max(by_boxes, nearest - extent.radius);
}

Frame frame_for(const std::vector<Point>& sample, int axes) {
  const Point length = longest_offset(sample, {});
  if (axes == 1 || norm2(length) == 0) return {};
  const Point first = unit(length);
  Point width = longest_offset(sample, first);
  if (norm2(width) <= flatness * flatness * norm2(length)) {
    // Around a line any axis serves, but one that stays within the formula's dimensions.
    width =
        across(std::abs(first[0]) < std::abs(first[1]) ? Point{1, 0, 0} : Point{0, 1, 0}, first);
  }
  const Point second = unit(across(unit(width), first));
  const Frame turned{{first, second, cross(first, second)}};
  return flat_sides(sample, turned) > flat_sides(sample, {}) ? turned : Frame{};
}

}  // namespace pairfold::detail::far_field
