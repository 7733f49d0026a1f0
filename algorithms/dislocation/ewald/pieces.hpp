// Segments cut to a fraction of the cut-off, with the periodic images that come within it of the
// cell.
#pragma once

#include <pairfold/reduce.hpp>

#include "dislocation/segments/images.hpp"
#include "dislocation/segments/network.hpp"
#include "split.hpp"

namespace pairfold::dislocation {

struct Piece {
  Line line;
  double core;
};

/// A piece, as the source of its exact stress.
struct BoundedSegment {
  Segment<double> segment;
  Ball<double, 3> ball;
};

/// A node of a piece, as the source of the smooth part.
struct Element {
  Vector place;
  Vector burgers;
  Vector step;  // along the line, as long as the node's weight
  /// That of the whole piece, since the two parts of the near sum must leave out the same pairs.
  Ball<double, 3> ball;
};

struct PieceCutter {
  Split split;

  /// Calls body(piece, its images) for each piece.
  template <class Body>
  KOKKOS_FUNCTION void for_each_piece(const Line& line, const Body& body) const {
    const auto count = static_cast<std::int64_t>(std::ceil(line.length() / split.longest_piece()));
    const auto end_of = [&](std::int64_t k) {
      return k == count ? line.end : line.at(static_cast<double>(k) / static_cast<double>(count));
    };
    for (std::int64_t k = 0; k < count; ++k) {
      const Line piece{end_of(k), end_of(k + 1), line.burgers};
      body(piece,
           NearImages::of(piece.at(0.5), split.cutoff + split.longest_piece() / 2, split.size));
    }
  }

  KOKKOS_FUNCTION std::int64_t operator()(const Line& line) const {
    std::int64_t count = 0;
    for_each_piece(
        line, [&](const Line& /*piece*/, const NearImages& images) { count += images.count(); });
    return count;
  }
};

struct MiddleOfPiece {
  Span<Piece, 1> pieces;

  KOKKOS_FUNCTION Vector operator()(Index j) const { return pieces(j).line.at(0.5); }
};

struct Sources {
  Span<BoundedSegment, 1> pieces;
  Span<Element, 1> elements;
};

/// Along a curve. `cores` has one for each line, or is empty.
template <class ExecutionSpace>
Sources cut_into_pieces(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                        const Split& split, Lines lines, double core, Span<const double, 1> cores) {
  const PieceCutter cutter{split};
  const auto firsts = allot_places(space, arena, lines, cutter);
  const std::int64_t count = arena.download(firsts.slice(0, lines.size(), 1)).front();
  require_few_copies(call, static_cast<double>(count));
  const auto cut = arena.take<Piece>(count);
  detail::for_each(
      "pairfold::dislocation::cut", space, lines.size(), KOKKOS_LAMBDA(std::int64_t j) {
        std::int64_t next = firsts(j);
        const std::int64_t end = firsts(j + 1);
        cutter.for_each_piece(lines(j), [&](const Line& piece, const NearImages& images) {
          for (std::int64_t n = 0; n < images.count() && next < end; ++n) {
            cut(next++) = {piece.moved(images.shift(n)), cores.size() > 0 ? cores(j) : core};
          }
        });
        // Two kernels may round differently, and then differ by an image that is out of reach.
        while (next < end) cut(next++) = {{lines(j).start, lines(j).start, {}}, core};
      });
  const auto order = detail::order_along_curve(space, arena, MiddleOfPiece{cut}, count, 3).points;
  const Sources sources{arena.take<BoundedSegment>(count),
                        arena.take<Element>(count * split.nodes)};
  detail::for_each(
      "pairfold::dislocation::elements", space, count, KOKKOS_LAMBDA(std::int64_t j) {
        const Piece piece = cut(order(j).index);
        const Ball<double, 3> ball{piece.line.at(0.5), piece.line.length() / 2};
        sources.pieces(j) = {segment_of<double>(piece.line, piece.core, 1), ball};
        for (int n = 0; n < split.nodes; ++n) {
          sources.elements(j * split.nodes + n) = {
              piece.line.at(split.node_places[n]), piece.line.burgers,
              split.node_weights[n] * piece.line.chord(), ball};
        }
      });
  return sources;
}

}  // namespace pairfold::dislocation
