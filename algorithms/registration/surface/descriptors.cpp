#include "descriptors.hpp"

#include <cmath>

#include <pairfold/reduce.hpp>

namespace pairfold::registration {
namespace {

/// A place between two bins, which share what falls on it.
struct Between {
  int bin;
  float upper;

  /// Of a value from 0 to 1.
  PAIRFOLD_INLINE static Between of(float value, int bins) {
    const float place = detail::smaller(detail::larger(value, 0.0F), 0.9999F) * (bins - 1);
    const auto bin = static_cast<int>(place);
    return {bin, place - static_cast<float>(bin)};
  }

  PAIRFOLD_INLINE void add(float* bins, float weight) const {
    bins[bin] += weight * (1 - upper);
    bins[bin + 1] += weight * upper;
  }
};

struct Describe : DescriptorLayout {
  PointTree tree;
  Span<Point3, 1> normals;
  float radius;
  Span<Descriptor, 1> descriptors;
  Span<float, 1> bulges;

  /// The root makes the bins finest about 0, where a smooth surface has all its angles.
  PAIRFOLD_INLINE static Between tilt(float sine) {
    return Between::of((1 + std::copysign(std::sqrt(std::abs(sine)), sine)) / 2, tilts);
  }

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Point3 x = tree[static_cast<Index>(i)];
    const Point3 n = normals(i);
    descriptors(i) = {};
    float* const bins = descriptors(i).components;
    float bulge = 0;
    tree.for_each_within(x, radius * radius, [&](const Neighbour& found) {
      if (found.distance2 == 0) return;
      const float distance = std::sqrt(found.distance2);
      const Point3 towards = 1 / distance * (tree[found.index] - x);
      const Point3 other = normals(found.index);
      const Point3 m = std::copysign(1.0F, dot(n, other)) * other;
      const Between own = tilt(dot(n, towards));
      const Between theirs = tilt(dot(m, towards));
      const Between twist = Between::of(std::sqrt(std::abs(dot(m, cross(n, towards)))), twists);
      const float out = distance / radius;
      const float fade = detail::smaller(1.0F, 5 * (1 - out));
      const Between ring = Between::of((out - 0.25F) / 0.65F, rings);
      detail::unroll<2>([&](int side) {
        float* const histograms = bins + (ring.bin + side) * ring_size;
        const float weight = fade * (side == 0 ? 1 - ring.upper : ring.upper);
        own.add(histograms, weight);
        theirs.add(histograms + tilts, weight);
        twist.add(histograms + 2 * tilts, weight);
      });
      bulge -= fade * dot(n, towards);
    });
    bulges(i) = bulge;
    for (int ring = 0; ring < rings; ++ring) finish(bins + ring * ring_size, bulge < 0);
  }

  /// Roots of shares, so that the distance between two descriptors is Hellinger's.
  KOKKOS_FUNCTION static void finish(float* histograms, bool turned) {
    float total = 1e-6F;
    for (int bin = 0; bin < tilts; ++bin) total += histograms[bin];
    for (int bin = 0; bin < ring_size; ++bin) histograms[bin] = std::sqrt(histograms[bin] / total);
    for (int pair = 0; turned && pair < tilts; ++pair) {
      float* const angle = histograms + pair / (tilts / 2) * tilts;
      const int bin = pair % (tilts / 2);
      const float kept = angle[bin];
      angle[bin] = angle[tilts - 1 - bin];
      angle[tilts - 1 - bin] = kept;
    }
  }
};

/// |a - b|^2 / 2, but for a term that is the same for every b.
struct Unlikeness {
  struct Source {
    Descriptor descriptor;
    float half_norm2;
  };

  PAIRFOLD_INLINE float operator()(const Descriptor& a, const Source& b) const {
    return b.half_norm2 - dot(a, b.descriptor);
  }
};

}  // namespace

Span<Descriptor, 1> describe(Executor& executor, const Surface& surface, double radius) {
  const Span<Point3, 1> normals = surface.normals;
  const auto descriptors = executor.take<Descriptor>(normals.size());
  Executor temporary = executor.inner();
  const auto bulges = temporary.take<float>(normals.size());
  temporary.for_each(
      "pairfold::registration::describe", normals.size(),
      Describe{{}, surface.tree, normals, static_cast<float>(radius), descriptors, bulges});
  temporary.for_each(
      "pairfold::registration::orient", normals.size(), KOKKOS_LAMBDA(std::int64_t i) {
        if (bulges(i) < 0) normals(i) = -normals(i);
      });
  return descriptors;
}

void match_descriptors(Executor& outer, Span<Descriptor, 1> own, Span<Descriptor, 1> other,
                       Span<Index, 1> matches) {
  Executor executor = outer.inner();
  const auto sources = executor.take<Unlikeness::Source>(other.size());
  executor.for_each(
      "pairfold::registration::descriptor_norms", other.size(), KOKKOS_LAMBDA(std::int64_t j) {
        sources(j) = {other(j), norm2(other(j)) / 2};
      });
  const auto keep = KOKKOS_LAMBDA(Index i, const Indexed<float>& best) {
    matches(i) = detail::larger(best.index, 0);
  };
  const auto results = computed(own.size(), keep);
  executor.space().visit([&](const auto& space) {
    detail::reduce_within(executor.call(), space, Unlikeness{}, own, sources, results, ArgMin{},
                          executor.silent_stage());
  });
}

}  // namespace pairfold::registration
