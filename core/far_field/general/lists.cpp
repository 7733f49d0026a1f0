#include "lists.hpp"

#include <cstdint>
#include <utility>

namespace pairfold::detail::far_field {
namespace {

// Times in cycles of a CPU core.
constexpr double cycles_per_visit = 40;
constexpr double cycles_per_point = 100;
constexpr double cycles_per_coefficient = 0.35;

/// A box is divided while it has this many times as many targets as proxies.
constexpr double targets_per_proxy = 2.5;
/// Below this, proxies would save too few pairs to be worth their memory.
constexpr double least_targets_per_proxy = 1.5;
/// Sources that are too near are handed to the children in boxes of at most this share of its size.
constexpr double split_ratio = 0.8;
/// A box's sources are bundled if there are this many times as many of them as proxies.
constexpr double sources_per_proxy = 1.6;

constexpr Index boxes_per_pause = 4096;

/// A node of the sources' tree, or, if negative, the complement of one source's place on the curve.
using Candidate = Index;

/// A box of targets, with the sources that no larger box has taken.
struct Pending {
  Index node;
  Index parent;
  std::size_t candidates;  // which of its depth's lists; two children share one
};

/// Neighbouring runs become one.
void append(std::vector<Run>& runs, Run run) {
  if (!runs.empty() && runs.back().end == run.begin) {
    runs.back().end = run.end;
  } else {
    runs.push_back(run);
  }
}

class Planner {
 public:
  Planner(const Tree& targets, const Tree& sources, const Form& form, const Terms& terms,
          const Accuracy& accuracy)
      : targets_(targets), sources_(sources), form_(form), terms_(terms), accuracy_(accuracy) {}

  std::optional<Lists> plan(double most_cycles, const Pause& pause) {
    const double points = static_cast<double>(form_.targets) + form_.sources;
    lists_.cycles = cycles_per_point * points;
    lists_.sources = form_.sources;
    if (form_.weights > 0) bundle_sources();

    std::vector<Pending> boxes{{0, -1, 0}};
    std::vector<std::vector<Candidate>> candidates{{0}};
    while (!boxes.empty()) {
      lists_.stages.push_back(slots_);
      double held = 0;
      for (const Pending& box : boxes) {
        if (box.node % boxes_per_pause == 0) pause();
        held += static_cast<double>(visit(box, candidates[box.candidates]));
        // Memory stays in proportion to the points, even if every source is long.
        const bool too_long = held + static_cast<double>(lists_.runs.size()) > 32 * points + 1e7;
        if (too_long || lists_.cycles > most_cycles ||
            4 * cycles_per_visit * visits_ > most_cycles) {
          return std::nullopt;
        }
      }
      boxes = std::exchange(next_boxes_, {});
      candidates = std::exchange(next_candidates_, {});
    }

    lists_.stages.push_back(slots_);
    for (Group& group : target_groups_) place(group, group.targets.end - group.targets.begin);
    lists_.stages.push_back(slots_);
    return std::move(lists_);
  }

 private:
  /// The sources that stand for a node from afar.
  struct Stand {
    Run run;
    double least_gap;
    Index bundle;  // or -1
  };

  static Run run_of(const Node& node) { return {node.begin, node.end}; }

  void bundle_sources() {
    for (const Node& node : sources_.nodes) {
      Grid grid = accuracy_.grid_for(node.box, 1);
      if (node.count() <= sources_per_proxy * grid.points()) {
        stands_.push_back({run_of(node), -1, -1});
        continue;
      }
      grid.first = std::exchange(lists_.sources, lists_.sources + grid.points());
      stands_.push_back({{grid.first, lists_.sources},
                         accuracy_.least_gap(grid),
                         static_cast<Index>(lists_.bundles.size())});
      lists_.bundles.push_back({grid, {run_of(node), {}}, node.depth});
    }
    for (std::size_t n = 0; n < stands_.size(); ++n) {
      if (stands_[n].bundle < 0) continue;
      const Node& node = sources_.nodes[n];
      Bundle& bundle = lists_.bundles[stands_[n].bundle];
      for (int k = 0; k < 2; ++k) {
        if (!node.leaf()) bundle.members[k] = stands_[node.child + k].run;
        count_interpolation(bundle.members[k].end - bundle.members[k].begin,
                            2 * form_.weights * bundle.grid.points());
      }
    }
    user_gaps_.assign(6 * lists_.bundles.size(), backends::infinity<double>);
  }

  void note_user(Index bundle, Index user, double gap) {
    const Point away = centre_of(targets_.nodes[user].box) - lists_.bundles[bundle].grid.centre;
    int axis = std::abs(away[1]) > std::abs(away[0]) ? 1 : 0;
    if (std::abs(away[2]) > std::abs(away[axis])) axis = 2;
    const int side = 2 * axis + (away[axis] > 0 ? 1 : 0);
    double& least = user_gaps_[std::size_t{6} * bundle + side];
    if (gap >= least) return;
    least = gap;
    lists_.bundles[bundle].nearest_users[side] = user;
  }

  /// Returns how many candidates the box hands on.
  std::size_t visit(const Pending& pending, const std::vector<Candidate>& candidates) {
    const Node& node = targets_.nodes[pending.node];
    const Grid grid = accuracy_.grid_for(node.box, form_.tile);
    const double proxies = padded(grid.points());
    const bool divided = !node.leaf() && node.count() > most_undivided(proxies);
    const double least_gap = padded(node.count()) > least_targets_per_proxy * proxies
                                 ? accuracy_.least_gap(grid)
                                 : backends::infinity<double>;
    std::vector<Candidate> rest = sort_out(pending.node, least_gap, divided, candidates);

    Index parent = pending.parent;
    if (!far_.empty()) {
      Group group{grid, {}, parent, pending.node, keep(far_, grid.points(), parent)};
      parent = static_cast<Index>(lists_.groups.size());
      place(group, grid.points());
    }
    if (!divided || rest.empty()) {
      const RunRange runs = keep(near_, node.count(), parent);
      target_groups_.push_back({{}, run_of(node), parent, pending.node, runs});
      return 0;
    }
    for (int k = 0; k < 2; ++k)
      next_boxes_.push_back({node.child + k, parent, next_candidates_.size()});
    next_candidates_.push_back(std::move(rest));
    return next_candidates_.back().size();
  }

  /// Fills `far_` with the runs for the box's proxies. The rest go to its children if it is
  /// divided, and else into `near_`.
  std::vector<Candidate> sort_out(Index node, double least_gap, bool divided,
                                  const std::vector<Candidate>& candidates) {
    const Box3& box = targets_.nodes[node].box;
    std::vector<Candidate> rest;
    far_.clear();
    near_.clear();
    stack_.assign(candidates.rbegin(), candidates.rend());
    const double size = longest_side(box);
    while (!stack_.empty()) {
      const Candidate candidate = stack_.back();
      stack_.pop_back();
      ++visits_;
      const View source = look(box, candidate);
      if (source.gap > terms_.reach) continue;
      const bool far = source.gap > least_gap;
      const bool worth_opening =
          far || !divided ? source.bundle_too_near : source.size > split_ratio * size;
      const bool partly_far = !far && least_gap < backends::infinity<double> && !source.bundled &&
                              source.size > std::clamp(least_gap, size / 4, size) / 2;
      if ((worth_opening || partly_far) && open(candidate, size)) continue;
      if (divided && !far) {
        rest.push_back(candidate);
        continue;
      }
      append(far ? far_ : near_, source.run);
      if (source.bundled && !source.bundle_too_near) {
        note_user(stands_[candidate].bundle, node, source.gap);
      }
    }
    return rest;
  }

  /// A candidate as a box of targets sees it.
  struct View {
    double gap;
    double size;
    Run run;
    bool bundled;
    bool bundle_too_near;
  };

  View look(const Box3& box, Candidate candidate) const {
    if (candidate < 0) {
      const Index k = ~candidate;
      return {
          gap_between(box, sources_.places.extent(sources_.order[k])), 0, {k, k + 1}, false, false};
    }
    const Node& node = sources_.nodes[candidate];
    const double gap = gap_between(box, node.box);
    const bool has_bundle = !stands_.empty() && stands_[candidate].bundle >= 0;
    const bool usable = has_bundle && gap > stands_[candidate].least_gap;
    return {gap, longest_side(node.box), usable ? stands_[candidate].run : run_of(node), has_bundle,
            has_bundle && !usable};
  }

  /// Puts a candidate's parts on the stack, if it has any. A leaf's sources are worth a look each
  /// only if it is much larger than the targets' box.
  bool open(Candidate candidate, double size) {
    if (candidate < 0) return false;
    const Node& node = sources_.nodes[candidate];
    if (!node.leaf()) {
      stack_.insert(stack_.end(), {node.child + 1, node.child});
      return true;
    }
    if (longest_side(node.box) <= 2 * size) return false;
    for (Index k = node.end - 1; k >= node.begin; --k) stack_.push_back(~k);
    return true;
  }

  /// Boxes too small for proxies of their own still gain by being far from more bundles.
  double most_undivided(double proxies) const {
    const double for_proxies = std::max(targets_per_proxy * proxies, 4.0 * form_.tile);
    return form_.weights > 0 ? std::min(for_proxies, 8.0 * form_.tile) : for_proxies;
  }

  double padded(Index count) const {
    return static_cast<double>(divide_up(count, form_.tile) * form_.tile);
  }

  void count_interpolation(double points, int coefficients) {
    lists_.cycles += points * cycles_per_coefficient * coefficients;
  }

  /// Stores the runs of `count` slots, which also interpolate from `parent`.
  RunRange keep(const std::vector<Run>& runs, Index count, Index parent) {
    double sources = 0;
    for (const Run& run : runs) sources += run.end - run.begin;
    lists_.pairs += padded(count) * sources;
    lists_.cycles += padded(count) * sources * terms_.pair_cycles;
    if (parent >= 0) {
      count_interpolation(padded(count), form_.channels * lists_.groups[parent].grid.points());
    }
    const auto begin = static_cast<std::int64_t>(lists_.runs.size());
    lists_.runs.insert(lists_.runs.end(), runs.begin(), runs.end());
    return {begin, static_cast<std::int64_t>(lists_.runs.size())};
  }

  void place(Group& group, Index count) {
    group.grid.first = std::exchange(slots_, slots_ + static_cast<Index>(padded(count)));
    lists_.groups.push_back(group);
  }

  const Tree& targets_;
  const Tree& sources_;
  const Form& form_;
  const Terms& terms_;
  const Accuracy& accuracy_;

  Lists lists_;
  Index slots_ = 0;
  double visits_ = 0;
  std::vector<Stand> stands_;
  std::vector<double> user_gaps_;
  std::vector<Group> target_groups_;
  std::vector<Pending> next_boxes_;
  std::vector<std::vector<Candidate>> next_candidates_;
  std::vector<Candidate> stack_;
  std::vector<Run> far_;
  std::vector<Run> near_;
};

}  // namespace

std::optional<Lists> make_lists(const Tree& targets, const Tree& sources, const Form& form,
                                const Terms& terms, const Accuracy& accuracy, double most_cycles,
                                const Pause& pause) {
  return Planner(targets, sources, form, terms, accuracy).plan(most_cycles, pause);
}

}  // namespace pairfold::detail::far_field
