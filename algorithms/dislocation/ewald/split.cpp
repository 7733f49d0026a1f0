#include "split.hpp"

#include <algorithm>

#include <pairfold/backends/fft_plans.hpp>

namespace pairfold::dislocation {
namespace {

constexpr double most_grid_points = 1 << 27;

template <int Nodes>
void use_rule(Split& split) {
  if (split.nodes != Nodes) return;
  const auto rule = GaussRule<double, Nodes>::make();
  std::copy_n(&rule.nodes[0], Nodes, &split.node_places[0]);
  std::copy_n(&rule.weights[0], Nodes, &split.node_weights[0]);
}

/// Its grid has no points if it would be too large.
Split split_at(const Crowd& crowd, double exponent, double cutoff) {
  // What each node on a piece gains at the cut-off.
  const double gain = 2 * std::log(4 * std::max(cutoff / crowd.longest, 4.0));
  const int nodes =
      std::clamp(static_cast<int>(std::ceil(exponent / gain - 0.15)), 2, +most_piece_nodes);
  Split split{crowd.period, -1, std::sqrt(exponent) / cutoff, cutoff, {}, nodes, {}, {}};
  const double longest = std::max({crowd.period[0], crowd.period[1], crowd.period[2]});
  Vector least{};
  for (int d = 0; d < 3; ++d) {
    if (crowd.period[d] == 0) {
      split.free_axis = d;
      split.size[d] = crowd.height + longest * (exponent + 1) / (2 * detail::pi);
    }
    least[d] = std::ceil(2 * exponent / detail::pi * split.size[d] / cutoff);
  }
  if (!(least[0] * least[1] * least[2] <= most_grid_points)) return split;
  for (int d = 0; d < 3; ++d)
    split.grid[d] =
        static_cast<int>(backends::fast_fft_length(static_cast<std::int64_t>(least[d])));
  return split;
}

/// In cycles of a CPU core.
double cost_of(const Crowd& crowd, const Split& split) {
  const double pieces =
      crowd.segments / 2 + std::max(crowd.segments / 2, crowd.length / split.longest_piece());
  // A tile of targets and one of sources each add to the reach.
  const double reach = 1.4 * split.cutoff;
  double in_reach = 4 * detail::pi / 3 * pieces;
  double copies = pieces;
  for (int d = 0; d < 3; ++d) {
    in_reach *= d == split.free_axis ? reach / std::max(crowd.thickness, 4 * reach / 3)
                                     : reach / split.size[d];
    copies *= d == split.free_axis ? 1 : 1 + 2 * split.cutoff / split.size[d];
  }
  const double window = std::pow(2 * split.window_radius() / split.step(0) + 3, 3);
  return crowd.points * in_reach * (25 + 17 * split.nodes) + copies * 500 +
         pieces * split.nodes * window * 7 + static_cast<double>(split.grid_points()) * 700;
}

}  // namespace

Split choose_split(const detail::Call& call, const Crowd& crowd, double error, double cutoff) {
  const double exponent = 1 - std::log(error);
  const double longest = std::max({crowd.period[0], crowd.period[1], crowd.period[2]});
  Split best =
      split_at(crowd, exponent, cutoff > 0 ? cutoff : std::max(2 * longest, crowd.least_cutoff));
  if (best.grid_points() == 0) {
    call.fail("the heights span " + detail::number_text(crowd.height / longest) +
              " cells, too much for a periodic sum; give one period of a line that has no end");
  }
  for (Split next = best; cutoff == 0;) {
    next = split_at(crowd, exponent, next.cutoff / 1.05);
    if (next.grid_points() == 0 || next.cutoff < crowd.least_cutoff) break;
    if (cost_of(crowd, next) < cost_of(crowd, best)) best = next;
  }
  use_rule<2>(best);
  use_rule<3>(best);
  use_rule<4>(best);
  use_rule<5>(best);
  use_rule<6>(best);
  return best;
}

}  // namespace pairfold::dislocation
