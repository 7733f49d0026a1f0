#include "route.hpp"

#include <algorithm>

#include "check.hpp"

namespace pairfold::detail::far_field {
namespace {

/// A periodic sum has nothing to fall back on.
constexpr int most_free_attempts = 4;
constexpr int most_periodic_attempts = 8;
/// The worst target errs by up to this many times the worst of a sample.
constexpr double sample_margin = 4;
/// A box is divided at this many times the best leaf: halfway to a parent's, on a surface too.
constexpr double fullest_over_best = 2.2;
/// The estimate is at most about the operators' error times the larger of two sizes: the norm of
/// the weights times the kernel's scale, and a typical sum. These are their factors.
constexpr double error_per_noise = 13;
constexpr double error_per_sum = 9;
constexpr std::size_t probed_sources = 4;

struct AddSums {
  Span<double, 2> first;
  Span<double, 2> second;  // or none
  Span<double, 2> sums;

  KOKKOS_FUNCTION void operator()(std::int64_t at) const {
    sums.data()[at] = first.data()[at] + (second.size() > 0 ? second.data()[at] : 0);
  }
};

struct FindPlaces {
  Span<Index, 1> order;
  Span<Index, 1> places;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    places(order(k)) = static_cast<Index>(k);
  }
};

int spanned_axes(const Point& size) {
  return int{size[0] > 0} + int{size[1] > 0} + int{size[2] > 0};
}

}  // namespace

bool RegularSum::may_pay(const Problem& problem, double budget) {
  const Form& form = problem.form;
  if (form.weights == 0 || form.laden_targets) return false;
  const Costs least(problem, {}, std::min(form.axes, 2), first_operator_error(problem));
  return least.setup + least.best_per_target * (1.0 * form.targets + form.sources) < budget / 2;
}

RegularSum::RegularSum(const Problem& problem, const Located& located, RegularPlan& plan,
                       Arena& arena)
    : problem_(problem),
      plan_(plan),
      arena_(arena),
      silent_(arena.silent_stage()),
      sampler_(problem, silent_),
      error_(plan.tolerance == problem.terms.tolerance ? plan.error
                                                       : first_operator_error(problem)) {
  const Survey survey = survey_of(problem, located, silent_);
  const Point size = size_of(problem, survey);
  if (!(std::max({size[0], size[1], size[2]}) > 1e-150)) return;
  const Points sources(survey.sources.begin(), survey.sources.begin() + probed_sources);
  const std::optional<Structure> structure = find_structure(problem, sampler_, sources, size);
  if (!structure && problem.terms.periodic()) problem.call.fail(needs_of_a_period);
  if (!structure) return;
  structure_ = *structure;

  const Costs first(problem, structure_, spanned_axes(size), first_operator_error(problem));
  const Cells cells = choose_cells(problem, survey, first);
  const double all_pairs =
      1.0 * neighbourhood / cells.count() * problem.form.targets * problem.form.sources;
  const bool stays_whole = cells.periodic() && problem.terms.route == Terms::Route::cheapest &&
                           all_pairs * first.per_pair < first.setup;
  tree_ =
      build_octree(problem, arena, located, survey.one_set, cells,
                   stays_whole ? backends::infinity<double> : fullest_over_best * first.best_leaf);
  lists_ = count_near_field(problem, arena, tree_);
  const auto scales =
      find_scales(sampler_, structure_, cells, std::max(tree_.depth(), cells.first_far_level()));
  if (!scales) return;
  for (const Scales& own : *scales) levels_.push_back({nullptr, own});
  suits_ = true;
}

double RegularSum::far_cycles() const {
  const Costs each = costs();
  int missing = 0;
  for (int level = tree_.depth(); level >= tree_.cells.first_far_level(); --level) {
    const Scales& scales = levels_[level].scales;
    const auto serves = [&](const SharedOperators& kept) {
      return kept->serve(tree_.cells, scales, error_);
    };
    const bool repeats = level < tree_.depth() &&
                         alike(scales.signature, levels_[level + 1].scales.signature, error_);
    missing +=
        int{!repeats && std::none_of(plan_.operators.begin(), plan_.operators.end(), serves)};
  }
  return missing * each.setup +
         lists_.touching * Costs::far_per_near(tree_.cells.axes()) * each.per_translation +
         tree_.starts.back() * each.per_box +
         Costs::per_point * (1.0 * problem_.form.targets + problem_.form.sources);
}

double RegularSum::cycles() const {
  return far_cycles() + lists_.pairs * problem_.terms.pair_cycles;
}

bool RegularSum::is_near_its_best() const {
  return problem_.terms.route == Terms::Route::regular ||
         cycles() <
             3 * costs().best_per_target * std::max(problem_.form.targets, problem_.form.sources);
}

double RegularSum::natural_size(const NearField& near) const {
  const Scales& scales = levels_[tree_.cells.first_far_level()].scales;
  const std::vector<double> norms = norms_of(problem_, near.weights, silent_);
  double size = 0;
  for (std::size_t w = 0; w < norms.size(); ++w)
    size = std::max(size, norms[w] * scales.weights[w % structure_.weights]);
  return size * *std::max_element(scales.channels.begin(), scales.channels.end());
}

// The forces in a perfect crystal vanish, and no error is a small share of that.
double RegularSum::least_size() const {
  if (!tree_.cells.periodic() || !std::isfinite(natural_size_)) return 0;
  return natural_size_ *
         std::max(1e-3, (1e-12 + 30 * problem_.form.rounding) / problem_.terms.tolerance);
}

// Errors add up like a random walk over the weights, while the tolerance goes by the largest
// output. That is guessed from the near field, and from a few direct sums.
double RegularSum::suited_error(const NearField& near, Account& account) {
  const Form& form = problem_.form;
  const std::vector<Box> tops = arena_.download(tree_.boxes.slice(0, 0, tree_.starts[1]));
  const auto fullest = std::max_element(tops.begin(), tops.end(), [](const Box& a, const Box& b) {
    return a.target_count() < b.target_count();
  });
  const DirectSums pilot =
      sum_at_picks(problem_, tree_, near, spread_over(fullest->targets, 16), silent_);
  account.report.work += pilot.pairs / form.targets / form.sources;
  double typical = 0;
  for (const double sum : pilot.values) typical = std::max(typical, std::abs(sum));
  const double size = std::max({peaks_of(near.sums).size, 1.3 * typical, least_size()});

  const Scales& scales = levels_[tree_.cells.first_far_level()].scales;
  double noise = error_per_noise * natural_size_;
  // With a period, the largest boxes too have cousins on every side.
  if (tree_.cells.periodic()) noise *= 2;
  noise = std::max(noise, error_per_sum * typical);
  // Such kernels err more, and a second attempt would make the operators of every level again.
  const double nominal = first_operator_error(problem_);
  if (!alike(scales.signature, levels_.back().scales.signature, nominal)) noise *= 3;
  const double share = problem_.terms.tolerance * size / noise / nominal;
  // In steps, so that the same operators serve sets of points that differ little.
  const double doublings =
      std::isnan(share) ? 0 : std::clamp(std::floor(2 * std::log2(share)) / 2, -7.0, 3.0);
  return std::clamp(nominal * std::exp2(doublings), 3 * form.rounding, 0.003);
}

Peaks RegularSum::peaks_of(Span<double, 2> sums) const {
  return problem_.space.visit([&](const auto& instance) {
    Arena arena(instance, silent_);
    return find_peaks(instance, arena, sums, {}, 0, problem_.terms.against_range);
  });
}

bool RegularSum::provide_operators() {
  std::vector<SharedOperators> known = plan_.operators;
  std::vector<SharedOperators> used;
  // From the deepest, whose samples reach the farthest.
  for (int level = tree_.depth(); level >= tree_.cells.first_far_level(); --level) {
    const Scales& scales = levels_[level].scales;
    const auto found = std::find_if(known.begin(), known.end(), [&](const SharedOperators& kept) {
      return kept->serve(tree_.cells, scales, error_);
    });
    SharedOperators& own = levels_[level].operators;
    own = found != known.end()
              ? *found
              : make_operators(sampler_, structure_, tree_.cells, level, scales, error_);
    if (!own) return false;
    known.push_back(own);
    used.push_back(own);
  }
  plan_.tolerance = problem_.terms.tolerance;
  plan_.error = error_;
  plan_.operators = used;
  return true;
}

double RegularSum::attempt(const NearField& near, const FarImages& images, Account& account,
                           const Options& options) {
  const Form& form = problem_.form;
  Arena arena(problem_.space, options);
  const auto sums = arena.take<double>(form.channels, form.targets);
  const auto received = arena.take<double>(tree_.boxes.size());
  problem_.launch("pairfold::far_field::add", sums.size(), AddSums{near.sums, {}, sums});
  if (interpolates())
    add_far_field(problem_, {tree_, lists_, near, structure_, levels_}, sums, received,
                  arena.stage(0, 1));
  const auto totals =
      images.sums.size() > 0 ? arena.take<double>(form.channels, form.targets) : sums;
  if (images.sums.size() > 0)
    problem_.launch("pairfold::far_field::add", sums.size(), AddSums{sums, images.sums, totals});

  const Peaks peaks = peaks_of(totals);
  double worst = 0;
  if (interpolates() && std::isfinite(peaks.size)) {
    // A thirtieth of the work goes on the check.
    const double affordable = cycles() / 30 / (problem_.terms.pair_cycles * form.sources);
    const Index count =
        tree_.cells.periodic()
            ? least_sample
            : static_cast<Index>(std::clamp(affordable, 1.0 * least_sample, 1024.0)) / 32 * 32;
    std::vector<Index> picks = choose_suspects(problem_, tree_, near, received, count - 2, silent_);
    picks.insert(picks.end(), peaks.targets.begin(), peaks.targets.end());
    const DirectSums direct = sum_at_picks(problem_, tree_, near, picks, silent_);
    worst = sample_margin * worst_difference(problem_, sums, picks, direct, silent_);
    account.report.work += direct.pairs / form.targets / form.sources;
  }
  // A periodic sum has no direct one to leave NaN to, so it passes it on.
  if (!std::isfinite(peaks.size) && !tree_.cells.periodic()) return peaks.size;
  size_ = std::max(peaks.size, least_size());
  const double error =
      worst + images.error > 0 && std::isfinite(size_) ? (worst + images.error) / size_ : 0;
  if (error <= problem_.terms.tolerance) {
    const auto places = arena.take<Index>(form.targets);
    problem_.launch("pairfold::far_field::places", form.targets,
                    FindPlaces{tree_.targets.order, places});
    problem_.pairs.store(places, totals);
  }
  return error;
}

bool RegularSum::sum(Account& account) {
  if (!suits_) return false;
  const Form& form = problem_.form;
  const double tolerance = problem_.terms.tolerance;
  const double all_pairs = 1.0 * form.targets * form.sources;
  const double from = std::exchange(account.done, account.done + 0.5 * (1 - account.done));
  const NearField near =
      sum_near_field(problem_, arena_, tree_, lists_, arena_.stage(from, account.done));
  account.budget -= lists_.pairs * problem_.terms.pair_cycles;
  account.report.work += lists_.pairs / all_pairs;
  FarImages images;
  if (tree_.cells.periodic()) images.sums = arena_.take<double>(form.channels, form.targets);
  const auto sum_images = [&](double error) {
    sum_far_images(problem_, {tree_, lists_, near, structure_}, sampler_, error, plan_.lattices,
                   images, silent_);
  };
  natural_size_ = natural_size(near);
  // Few points leave nothing to average out an error, and cost little beside the table.
  if (tree_.cells.periodic()) sum_images(tolerance / (interpolates() ? 5 : 30));
  if (interpolates() && plan_.tolerance != tolerance) error_ = suited_error(near, account);

  double last = backends::infinity<double>;
  bool passed = false;
  const int attempts = tree_.cells.periodic() ? most_periodic_attempts : most_free_attempts;
  for (int number = 0, stalls = 0; number < attempts && far_cycles() <= account.budget; ++number) {
    account.budget -= far_cycles();
    if (!provide_operators()) break;
    const double error = attempt(near, images, account, account.next_stage(arena_));
    passed = error <= tolerance;
    account.report.error = passed ? error : 0;
    // Orders rise in steps, and a narrow kernel gains nothing until they resolve it.
    const bool stalled = !(error < last / 1.5);
    stalls += int{stalled};
    if (passed || !std::isfinite(error) || stalls == (tree_.cells.periodic() ? 3 : 1)) break;
    last = error;
    const double of_images = images.error / size_;
    const auto finer = [&](double allowed, double found) {
      return allowed * std::clamp(tolerance / found / 4, 1e-4, stalled ? 0.02 : 0.2);
    };
    if (of_images > tolerance / 3) sum_images(finer(images.allowed, of_images));
    if (error - of_images > tolerance / 2)
      error_ = std::max(finer(error_, error - of_images), 3 * form.rounding);
  }
  account.report.work += sampler_.pairs() / all_pairs;
  account.report.method =
      passed ? Approximation::Method::far_field : Approximation::Method::fell_back;
  if (!passed) plan_ = {};
  return passed;
}

}  // namespace pairfold::detail::far_field
