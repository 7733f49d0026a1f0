// The pixels in compact tiles, with the elements that each tile needs, and the waves' tables.
#pragma once

#include <cstdint>
#include <vector>

#include <pairfold/arena.hpp>
#include "aperture.hpp"
#include "beamforming/acquisition/scene.hpp"
#include "pixel_order.hpp"

namespace pairfold::bf {

inline constexpr int tile_pixels = 32;
inline constexpr int group_elements = 16;

/// The part of a group of elements that a tile's pixels may use.
struct ElementRange {
  std::uint8_t begin;
  std::uint8_t end;
};

/// The device's copy of SortedPixels.
struct Pixels {
  Span<const Position, 1> positions;
  Span<const Index, 1> order;

  KOKKOS_FUNCTION std::int64_t count() const { return order.size(); }

  /// The last pixel fills the rest of its tile.
  KOKKOS_FUNCTION Index clamped(std::int64_t place) const {
    return static_cast<Index>(smaller(place, count() - 1));
  }
};

/// The ball about the box of some pixels.
struct PixelBall {
  Position centre;
  double radius = 0;

  KOKKOS_FUNCTION PixelBall(const Pixels& pixels, std::int64_t begin, std::int64_t end) {
    Position low = pixels.positions(pixels.clamped(begin));
    Position high = low;
    for (std::int64_t place = begin; place < end; ++place) {
      const Position x = pixels.positions(pixels.clamped(place));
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

  KOKKOS_FUNCTION void operator()(std::int64_t tile) const {
    const PixelBall ball(pixels, tile * tile_pixels, (tile + 1) * tile_pixels);
    const double sine = std::sqrt(1 - cosine * cosine);
    const auto meets_cone = [&](const Element<double>& element) {
      const Position ray = ball.centre - element.position;
      const double depth = dot(ray, element.normal);
      const double reach = depth * sine + 1.001 * ball.radius;
      return cosine == 0 ||
             (reach >= 0 && (norm2(ray) - depth * depth) * cosine * cosine <= reach * reach);
    };
    for (std::int64_t group = 0; group < ranges.extent(1); ++group) {
      const Element<double>* const first = &elements(group * group_elements);
      std::int64_t begin = 0;
      auto end = smaller<std::int64_t>(group_elements, elements.size() - group * group_elements);
      while (begin < end && !meets_cone(first[begin])) ++begin;
      while (begin < end && !meets_cone(first[end - 1])) --end;
      ranges(tile, group) = {static_cast<std::uint8_t>(begin), static_cast<std::uint8_t>(end)};
    }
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
      const Position pixel = pixels.positions(pixels.clamped(run * Lanes + lane));
      detail::unroll<3>([&](int d) { x[d][lane] = pixel[d]; });
      first[lane] = best.path_to(pixel);
    });
    for (std::int64_t q = 0; Lanes > 1 && q < emitters.size(); ++q) {
      const Emitter emitter = emitters(q);
      if (!may_overtake(emitter, best, best_path, ball)) continue;
      backends::for_each_lane<Lanes>([&](int lane) {
        first[lane] = smaller(first[lane], emitter.path_to({x[0][lane], x[1][lane], x[2][lane]}));
      });
    }
    backends::for_each_lane<Lanes>(
        [&](int lane) { paths(pixels.clamped(run * Lanes + lane)) = first[lane]; });
  }

  /// The slope of the difference of two paths is that of two unit vectors, which the inequality of
  /// Dunkl and Williams bounds by twice the emitters' distance over the sum of their ranges.
  PAIRFOLD_INLINE static bool may_overtake(const Emitter& emitter, const Emitter& best,
                                           double best_path, const PixelBall& ball) {
    const double range = distance(ball.centre, emitter.position);
    const double lag = larger(emitter.head_start + range - best_path, 0.0);
    const double gain = lag * larger(range + best_path - best.head_start - 2 * ball.radius, 0.0);
    return gain * gain <= 4 * ball.radius * ball.radius * norm2(emitter.position - best.position);
  }
};

/// Overlapping beams add up in phase. Dividing by their weighted pressures gives a scatterer the
/// same brightness at any depth and on or between the lines. Nothing is amplified.
struct FindBeamGains {
  Pixels pixels;
  Span<const Wavefront, 1> beams;
  Span<double, 1> gains;

  KOKKOS_FUNCTION void operator()(std::int64_t place) const {
    const Position x = pixels.positions(place);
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
  std::vector<Wavefront> waves;

  Geometry(const ExecutionSpace& space, const Acquisition& acquisition,
           const std::vector<Wavefront>& fronts, const SortedPixels& sorted, double f_number)
      : tables_(space),
        pixels{tables_.upload(sorted.positions), tables_.upload(sorted.order)},
        elements(tables_.upload(elements_of(acquisition.probe))),
        ranges(tables_.take<ElementRange>(divide_up(pixels.count(), tile_pixels),
                                          divide_up(elements.size(), group_elements))),
        waves(fronts) {
    detail::for_each(
        "pairfold::beamform::apertures", space, ranges.extent(0),
        FindElementRanges{pixels, elements, 2 * f_number / std::hypot(1, 2 * f_number), ranges});
    const double* const gains = beam_gains(space);
    for (std::size_t v = 0; v < waves.size(); ++v) {
      waves[v].table = waves[v].kind == Wave::Kind::focused
                           ? gains
                           : table_of(space, acquisition.waves[v], acquisition, sorted.order);
    }
  }

 private:
  const double* beam_gains(const ExecutionSpace& space) {
    std::vector<Wavefront> beams;
    for (const Wavefront& wave : waves) {
      if (wave.kind == Wave::Kind::focused) beams.push_back(wave);
    }
    if (beams.empty()) return nullptr;
    const auto gains = tables_.take<double>(pixels.count());
    Arena temporary(space);
    detail::for_each("pairfold::beamform::gains", space, pixels.count(),
                     FindBeamGains{pixels, temporary.upload(beams), gains});
    return gains.data();
  }

  const double* table_of(const ExecutionSpace& space, const Wave& wave,
                         const Acquisition& acquisition, const std::vector<Index>& order) {
    if (wave.kind == Wave::Kind::arrival_times) {
      std::vector<double> paths;
      paths.reserve(order.size());
      for (const Index pixel : order) paths.push_back(wave.times[pixel] * acquisition.sound_speed);
      return tables_.upload(paths).data();
    }
    if (wave.kind != Wave::Kind::element_delays) return nullptr;
    constexpr int lanes = backends::run_length<ExecutionSpace, 128>;
    const auto paths = tables_.take<double>(pixels.count());
    Arena temporary(space);
    const auto emitters = temporary.upload(emitters_of(wave, acquisition));
    detail::for_each("pairfold::beamform::arrivals", space, divide_up(pixels.count(), lanes),
                     FindArrivals<lanes>{pixels, emitters, paths});
    return paths.data();
  }
};

}  // namespace pairfold::bf
