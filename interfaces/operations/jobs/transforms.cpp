// What a transform does to points and meshes, and its files.
#include <pairfold/registration.hpp>

#include <array>
#include <cmath>

#include <pairfold/io/normals.hpp>
#include <pairfold/io/transform_file.hpp>

#include "operations/mesh_record.hpp"
#include "operations/operations.hpp"
#include "operations/records.hpp"

namespace pairfold::operations {
namespace {

/// Of a matrix of floats or doubles in host memory.
template <class Real>
Real& element_of(const Array& array, std::int64_t row, std::int64_t column) {
  return static_cast<Real*>(array.data)[row * array.strides[0] + column * array.strides[1]];
}

/// The rows with a NaN. The library moves a 0 in its place, so that all its checks still hold.
class Holes {
 public:
  explicit Holes(Array points) : filled_(std::move(points)) {
    if (filled_.on_device()) return;
    if (filled_.type == Type::float32) fill<float>();
    if (filled_.type == Type::float64) fill<double>();
  }

  bool empty() const { return rows_.empty(); }
  const Array& filled() const { return filled_; }

  template <class Real>
  void restore(const Array& moved) const {
    for (const std::int64_t row : rows_) {
      for (std::int64_t d = 0; d < moved.extents[1]; ++d) {
        element_of<Real>(moved, row, d) = std::numeric_limits<Real>::quiet_NaN();
      }
    }
  }

 private:
  template <class Real>
  void fill() {
    for (std::int64_t row = 0; row < filled_.extents[0]; ++row) {
      for (std::int64_t d = 0; d < filled_.extents[1]; ++d) {
        if (!std::isnan(element_of<Real>(filled_, row, d))) continue;
        if (rows_.empty()) filled_ = converted(filled_, filled_.type);
        if (rows_.empty() || rows_.back() != row) rows_.push_back(row);
        element_of<Real>(filled_, row, d) = 0;
      }
    }
  }

  Array filled_;
  std::vector<std::int64_t> rows_;
};

void move_points(Request& request) {
  const Transform transform = transform_in(request.record("transform"));
  request.in_precision_of({"points"}, [&](auto real) {
    using Real = decltype(real);
    const Holes holes(request.array("points", 2));
    const auto points = request.input<Real, 2>("points", holes.filled());
    transform_points(request.space(), transform, points,
                     request.output<Real>("moved", points.extent(0), points.extent(1)),
                     request.ready());
    request.require_finite("the moved point", "points");
    if (!holes.empty()) holes.restore<Real>(request.fetched("moved"));
  });
}

/// Row-major points, from the host and back to it.
std::vector<double> moved_rows(Request& request, const Transform& transform,
                               const std::vector<double>& points, std::size_t dimensions) {
  const Holes holes(view_of_rows(points, dimensions));
  const SolverOptions options = request.ready();
  Arena arena(request.space(), options);
  const auto on_device = arena.upload(static_cast<const double*>(holes.filled().data),
                                      arena.take<double>(points.size() / dimensions, dimensions));
  transform_points(request.space(), transform, on_device, on_device, options);
  std::vector<double> moved = arena.download(on_device);
  arena.wait();
  if (!std::all_of(moved.begin(), moved.end(), [](double x) { return std::isfinite(x); })) {
    request.fail("a moved point is not finite; use units that bring the values nearer 1");
  }
  holes.restore<double>(view_of_rows(moved, dimensions));
  return moved;
}

double largest_extent(const std::vector<double>& points, std::size_t dimensions) {
  double largest = 0;
  for (std::size_t d = 0; d < dimensions; ++d) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (std::size_t i = d; i < points.size(); i += dimensions) {
      low = std::fmin(low, points[i]);
      high = std::fmax(high, points[i]);
    }
    largest = std::max(largest, high - low);
  }
  return largest;
}

/// dT/dy along one axis at each point. Central differences need no knowledge of a warp's terms.
std::vector<double> derivatives_along(std::size_t axis, Request& request,
                                      const Transform& transform,
                                      const std::vector<double>& points) {
  const std::size_t dimensions = transform.translation.size();
  const double extent = largest_extent(points, dimensions);
  const double step = 1e-4 * (extent > 0 ? extent : 1);
  const auto moved_from = [&](double shift) {
    std::vector<double> shifted = points;
    for (std::size_t i = axis; i < shifted.size(); i += dimensions) shifted[i] += shift;
    return moved_rows(request, transform, shifted, dimensions);
  };
  std::vector<double> derivatives = moved_from(step);
  const std::vector<double> behind = moved_from(-step);
  for (std::size_t i = 0; i < points.size(); ++i)
    derivatives[i] = (derivatives[i] - behind[i]) / (2 * step);
  return derivatives;
}

using Triple = std::array<double, 3>;

/// J^-T n at the length of n, from the columns of J. Cofactors serve for a flat J too.
Triple turned_normal(const std::array<Triple, 3>& columns, const Triple& normal) {
  Triple turned{};
  double determinant = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const Triple& a = columns[(k + 1) % 3];
    const Triple& b = columns[(k + 2) % 3];
    for (std::size_t d = 0; d < 3; ++d) {
      const double cofactor = a[(d + 1) % 3] * b[(d + 2) % 3] - a[(d + 2) % 3] * b[(d + 1) % 3];
      turned[d] += cofactor * normal[k];
      if (k == 0) determinant += cofactor * columns[0][d];
    }
  }
  const double length = std::hypot(turned[0], turned[1], turned[2]);
  const double wanted = std::copysign(std::hypot(normal[0], normal[1], normal[2]), determinant);
  for (double& component : turned) component *= length > 0 ? wanted / length : 1;
  return turned;
}

/// In 2 or 3 dimensions.
std::vector<double> turned_normals(Request& request, const Transform& transform,
                                   const io::Normals& normals) {
  if (normals.vectors.empty()) return {};
  const std::size_t dimensions = transform.translation.size();
  std::vector<std::vector<double>> derivatives;
  for (std::size_t axis = 0; axis < dimensions && io::has_warp(transform); ++axis) {
    derivatives.push_back(derivatives_along(axis, request, transform, normals.points));
  }
  std::vector<double> turned(normals.vectors.size());
  for (std::size_t i = 0; i < turned.size(); i += dimensions) {
    std::array<Triple, 3> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Triple normal{};
    for (std::size_t k = 0; k < dimensions; ++k) {
      normal[k] = normals.vectors[i + k];
      for (std::size_t d = 0; d < dimensions; ++d) {
        columns[k][d] =
            derivatives.empty() ? transform.matrix[d * dimensions + k] : derivatives[k][i + d];
      }
    }
    std::copy_n(turned_normal(columns, normal).begin(), dimensions, &turned[i]);
  }
  return turned;
}

/// For the commands, which have the moved points already.
void turn_normals(Request& request) {
  const Transform transform = transform_in(request.record("transform"));
  const auto dimensions = static_cast<std::int64_t>(transform.translation.size());
  const io::Normals normals{request.rows("points", dimensions),
                            request.rows("normals", dimensions)};
  if (dimensions > 3 || normals.points.size() != normals.vectors.size() ||
      transform.matrix.size() != transform.translation.size() * transform.translation.size()) {
    request.refuse("normals", "must have a row for each point, in the transform's dimensions");
  }
  request.set("normals", rows_of(turned_normals(request, transform, normals), dimensions));
}

void move_mesh(Request& request) {
  const Transform transform = transform_in(request.record("transform"));
  io::Mesh mesh = mesh_in(request.record("mesh"));
  // The points go first, since the library then checks the transform.
  std::vector<double> moved =
      moved_rows(request, transform, mesh.points.values(), mesh.points.columns());
  io::set_normals(mesh, turned_normals(request, transform, io::normals_of(mesh)));
  mesh.points = {mesh.points.names(), std::move(moved)};
  request.set("mesh", std::vector<Record>{record_of(mesh, request.language())});
}

void load_transform(Request& request) {
  request.set("transform",
              std::vector<Record>{record_of(io::read_transform(request.text("path")))});
}

void save_transform(Request& request) {
  const Transform transform = transform_in(request.record("transform"));
  // The library's own checks, so that no file is written that it would refuse.
  const auto none = request.arena().take<double>(0, transform.translation.size());
  const std::string& path = request.text("path");
  transform_points(request.space(), transform, none, none, request.ready());
  io::write_transform(path, transform);
}

}  // namespace

Operations transform_operations() {
  return {{"transform_points", {move_points, precision_table().options()}},
          {"transform_normals", {turn_normals}},
          {"transform_mesh", {move_mesh}},
          {"read_transform", {load_transform}},
          {"write_transform", {save_transform}}};
}

}  // namespace pairfold::operations
