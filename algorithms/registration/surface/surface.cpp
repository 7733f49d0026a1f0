#include "surface.hpp"

#include <cmath>
#include <numeric>

#include <pairfold/detail/constants.hpp>

#include "registration/points/median.hpp"

namespace pairfold::registration {
namespace {

struct Patch {
  Index neighbour;
  float spacing;
  float height;
};

struct FitPlanes {
  static constexpr int most = 10;

  PointTree tree;
  int dimensions;
  Span<Point3, 1> normals;
  Span<Patch, 1> patches;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t at) const {
    const auto i = static_cast<Index>(at);
    const Point3 x = tree[i];
    const auto near = tree.neighbours<most>(x, i);
    const int count = detail::smaller(dimensions == 3 ? most : most / 2, tree.size());
    Point3 centre{};
    float reach2 = 0;
    detail::unroll<most>([&](int k) {
      if (k >= count) return;
      centre += (tree[near[k].index] - x) / static_cast<float>(count);
      reach2 = near[k].distance2;
    });
    Scatter scatter;
    detail::unroll<most>([&](int k) {
      if (k < count) scatter.add(tree[near[k].index] - x - centre);
    });
    normals(i) = scatter.normal(dimensions);
    const float spacing2 =
        dimensions == 3 ? static_cast<float>(detail::pi) * reach2 / (most - 1) : reach2 / 4;
    patches(i) = {count > 1 ? near[1].index : i, std::sqrt(spacing2), 0};
  }
};

}  // namespace

Span<Index, 1> dense_cells(Executor& executor, const Cloud& cells) {
  const std::vector<double> masses = executor.download(cells.masses);
  const double typical = std::inner_product(masses.begin(), masses.end(), masses.begin(), 0.0) /
                         std::accumulate(masses.begin(), masses.end(), 0.0);
  std::vector<Index> kept;
  for (std::size_t i = 0; i < masses.size(); ++i) {
    if (!(masses[i] < typical / 4)) kept.push_back(static_cast<Index>(i));
  }
  return executor.upload(kept);
}

Surface surface_through(Executor& executor, const Cloud& cloud) {
  Surface surface{cloud, PointTree(executor, cloud.features), executor.take<Point3>(cloud.size())};
  Executor temporary = executor.inner();
  const PointTree tree = surface.tree;
  const Span<Point3, 1> normals = surface.normals;
  const auto patches = temporary.take<Patch>(cloud.size());
  temporary.for_each("pairfold::registration::normals", cloud.size(),
                     FitPlanes{tree, surface.dimensions(), normals, patches});
  temporary.for_each(
      "pairfold::registration::roughness", cloud.size(), KOKKOS_LAMBDA(std::int64_t i) {
        const Index j = patches(i).neighbour;
        const Point3 step = tree[j] - tree[static_cast<Index>(i)];
        patches(i).height = std::abs(dot(step, mean_normal(normals(i), normals(j))));
      });
  const std::vector<Patch> all = temporary.download(patches);
  surface.spacing = median(all, &Patch::spacing);
  surface.roughness = median(all, &Patch::height);
  return surface;
}

}  // namespace pairfold::registration
