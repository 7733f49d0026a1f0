// The pixels in compact tiles, with the elements that each tile needs, and the waves' tables.
#pragma once

#include <cstdint>
#include <vector>

#include <pairfold/arena.hpp>
#include "aperture.hpp"
#include "beamforming/acquisition/scene.hpp"
#include "pixel_order.hpp"

namespace pairfold::bf {

inline constexpr int group_elements = 16;

/// The part of a group of elements that a tile's pixels may use, and the part that they all use.
struct ElementRange {
  std::uint8_t begin;
  std::uint8_t end;
  std::uint8_t inner_begin;
  std::uint8_t inner_end;
};

/// Bounds on the distances from a tile's pixels to the elements that they all use, in metres.
struct RangeBounds {
  float nearest;
  float farthest;
};

/// The device's copy of SortedPixels.
struct Pixels {
  const TilePositions* tiles;
  Span<const Index, 1> order;

  KOKKOS_FUNCTION std::int64_t count() const { return order.size(); }
  KOKKOS_FUNCTION std::int64_t tile_count() const { return divide_up(count(), tile_pixels); }
  /// With those that fill the last tile.
  KOKKOS_FUNCTION std::int64_t places() const { return tile_count() * tile_pixels; }

  PAIRFOLD_INLINE Position position(std::uint64_t place) const {
    const auto& x = tiles[place / tile_pixels].along;
    return Position::from([&](int d) { return x[d][place % tile_pixels]; });
  }
};

/// The ball about the box of some pixels.
struct PixelBall {
  Position centre;
  double radius = 0;

  KOKKOS_FUNCTION PixelBall(const Pixels& pixels, std::int64_t begin, std::int64_t end) {
    Position low = pixels.position(begin);
    Position high = low;
    for (std::int64_t place = begin; place < end; ++place) {
      const Position x = pixels.position(place);
      low = Position::from([&](int d) { return smaller(low[d], x[d]); });
      high = Position::from([&](int d) { return larger(high[d], x[d]); });
    }
    centre = (low + high) / 2;
    radius = distance(low, high) / 2;
  }
};

struct FindElementRanges {
  Pixels pixels;
  Span<const Element<double>, 1> elements;
  double cosine;  ///< Of the aperture's half angle.
  Span<ElementRange, 2> ranges;
  Span<RangeBounds, 1> bounds;

  KOKKOS_FUNCTION void operator()(std::int64_t tile) const {
    const PixelBall ball(pixels, tile * tile_pixels, (tile + 1) * tile_pixels);
    const double sine = std::sqrt(1 - cosine * cosine);
    // Whether the ball's centre is within the cone, once that is widened by a margin.
    const auto is_within = [&](const Element<double>& element, double margin) {
      const Position ray = ball.centre - element.position;
      const double depth = dot(ray, element.normal);
      const double reach = depth * sine + margin;
      return cosine == 0 ||
             (reach >= 0 && (norm2(ray) - depth * depth) * cosine * cosine <= reach * reach);
    };
    const double radius = 1.001 * ball.radius;
    double nearest = backends::infinity<double>;
    double farthest = 0;
    for (std::int64_t group = 0; group < ranges.extent(1); ++group) {
      const Element<double>* const first = &elements(group * group_elements);
      std::int64_t begin = 0;
      auto end = smaller<std::int64_t>(group_elements, elements.size() - group * group_elements);
      while (begin < end && !is_within(first[begin], radius)) ++begin;
      while (begin < end && !is_within(first[end - 1], radius)) --end;
      std::int64_t inner_begin = begin;
      while (inner_begin < end && !is_within(first[inner_begin], -radius)) ++inner_begin;
      std::int64_t inner_end = inner_begin;
      for (; inner_end < end && is_within(first[inner_end], -radius); ++inner_end) {
        const double square = norm2(ball.centre - first[inner_end].position);
        nearest = smaller(nearest, square);
        farthest = larger(farthest, square);
      }
      const auto byte = [](std::int64_t place) { return static_cast<std::uint8_t>(place); };
      ranges(tile, group) = {byte(begin), byte(end), byte(inner_begin), byte(inner_end)};
    }
    // With room for the rounding of a position in float.
    const double slack = radius + 1e-5 * (std::sqrt(farthest) + distance(ball.centre, {}));
    bounds(tile) = {static_cast<float>(larger(std::sqrt(nearest) - slack, 0.0)),
                    static_cast<float>(std::sqrt(farthest) + slack)};
  }
};

/// Huygens' principle: the first arrival from any emitter, for a run of neighbouring pixels.
template <int Lanes>
struct FindArrivals {
  Pixels pixels;
  Span<const Emitter, 1> emitters;
  Span<double, 1> paths;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    const PixelBall ball(pixels, run * Lanes, (run + 1) * Lanes);
    Emitter best = emitters(0);
    double best_path = best.path_to(ball.centre);
    // For several pixels a good guess will do, since all that may beat it are tried below.
    for (std::int64_t q = 1; q<emitters.size(); q += Lanes> 1 ? 8 : 1) {
      const double path = emitters(q).path_to(ball.centre);
      if (path >= best_path) continue;
      best = emitters(q);
      best_path = path;
    }

    double x[3][Lanes];
    double first[Lanes];
    backends::for_each_lane<Lanes>([&](int lane) {
      const Position pixel = pixels.position(run * Lanes + lane);
      detail::unroll<3>([&](int d) { x[d][lane] = pixel[d]; });
      first[lane] = best.path_to(pixel);
    });
    for (std::int64_t block = 0; Lanes > 1 && block < emitters.size(); block += Lanes) {
      const Emitter* const some = &emitters(block);
      const auto count = smaller<std::int64_t>(Lanes, emitters.size() - block);
      double leads[Lanes];
      backends::for_each_independent(
          0, count, [&](std::int64_t q) { leads[q] = lead(some[q], best, best_path, ball); });
      for (std::int64_t q = 0; q < count; ++q) {
        if (leads[q] < 0) continue;
        const Emitter emitter = some[q];
        backends::for_each_lane<Lanes>([&](int lane) {
          first[lane] = smaller(first[lane], emitter.path_to({x[0][lane], x[1][lane], x[2][lane]}));
        });
      }
    }
    backends::for_each_lane<Lanes>([&](int lane) { paths(run * Lanes + lane) = first[lane]; });
  }

  /// Negative if an emitter cannot overtake the best anywhere in the ball. The slope of the
  /// difference of two paths is that of two unit vectors, which the inequality of Dunkl and
  /// Williams bounds by twice the emitters' distance over the sum of their ranges.
  PAIRFOLD_INLINE static double lead(const Emitter& emitter, const Emitter& best, double best_path,
                                     const PixelBall& ball) {
    const double range = distance(ball.centre, emitter.position);
    const double lag = larger(emitter.head_start + range - best_path, 0.0);
    const double gain = lag * larger(range + best_path - best.head_start - 2 * ball.radius, 0.0);
    return 4 * ball.radius * ball.radius * norm2(emitter.position - best.position) - gain * gain;
  }
};

/// Overlapping beams add up in phase. Dividing by their weighted pressures gives a scatterer the
/// same brightness at any depth and on or between the lines. Nothing is amplified.
struct FindBeamGains {
  Pixels pixels;
  Span<const Wavefront, 1> beams;
  Span<double, 1> gains;

  KOKKOS_FUNCTION void operator()(std::int64_t place) const {
    const Position x = pixels.position(place);
    double sum = 0;
    for (std::int64_t v = 0; v < beams.size(); ++v) {
      const double weight = beams(v).weight(x);
      if (weight > 0) sum += weight * beams(v).pressure(x);
    }
    gains(place) = 1 / larger(sum, 1.0);
  }
};

template <class ExecutionSpace>
class Geometry {
  Arena tables_;

 public:
  Pixels pixels;
  Span<const Element<double>, 1> elements;
  Span<ElementRange, 2> ranges;  ///< By tile and group.
  Span<RangeBounds, 1> bounds;
  Span<const Wavefront, 1> waves;
  Span<const int, 2> channels;  ///< By wave and element, or -1. Empty if channel e is element e.

  Geometry(const ExecutionSpace& space, const Acquisition& acquisition,
           std::vector<Wavefront> fronts, const SortedPixels& sorted, double f_number)
      : tables_(space),
        pixels{tables_.upload(sorted.tiles).data(), tables_.upload(sorted.order)},
        elements(tables_.upload(elements_of(acquisition.probe))),
        ranges(tables_.take<ElementRange>(pixels.tile_count(),
                                          divide_up(elements.size(), group_elements))),
        bounds(tables_.take<RangeBounds>(ranges.extent(0))) {
    detail::for_each("pairfold::beamform::apertures", space, ranges.extent(0),
                     FindElementRanges{pixels, elements, 2 * f_number / std::hypot(1, 2 * f_number),
                                       ranges, bounds});
    const double* const gains = beam_gains(space, fronts);
    for (std::size_t v = 0; v < fronts.size(); ++v) {
      fronts[v].table = fronts[v].kind == Wave::Kind::focused
                            ? gains
                            : table_of(space, acquisition.waves[v], acquisition, sorted.order);
    }
    waves = tables_.upload(fronts);
    if (const std::vector<int> table = channels_of(acquisition); !table.empty()) {
      channels = tables_.upload(table.data(), tables_.take<int>(waves.size(), elements.size()));
    }
  }

 private:
  const double* beam_gains(const ExecutionSpace& space, const std::vector<Wavefront>& fronts) {
    std::vector<Wavefront> beams;
    for (const Wavefront& wave : fronts) {
      if (wave.kind == Wave::Kind::focused) beams.push_back(wave);
    }
    if (beams.empty()) return nullptr;
    const auto gains = tables_.take<double>(pixels.places());
    Arena temporary(space);
    detail::for_each("pairfold::beamform::gains", space, pixels.places(),
                     FindBeamGains{pixels, temporary.upload(beams), gains});
    return gains.data();
  }

  const double* table_of(const ExecutionSpace& space, const Wave& wave,
                         const Acquisition& acquisition, const std::vector<Index>& order) {
    if (wave.kind == Wave::Kind::arrival_times) {
      std::vector<double> paths;
      paths.reserve(order.size());
      for (const Index pixel : order) paths.push_back(wave.times[pixel] * acquisition.sound_speed);
      paths.resize(pixels.places(), paths.empty() ? 0 : paths.back());
      return tables_.upload(paths).data();
    }
    if (wave.kind != Wave::Kind::element_delays) return nullptr;
    constexpr int lanes = backends::run_length<ExecutionSpace, tile_pixels>;
    const auto paths = tables_.take<double>(pixels.places());
    Arena temporary(space);
    const auto emitters = temporary.upload(emitters_of(wave, acquisition));
    detail::for_each("pairfold::beamform::arrivals", space, pixels.places() / lanes,
                     FindArrivals<lanes>{pixels, emitters, paths});
    return paths.data();
  }
};

}  // namespace pairfold::bf
