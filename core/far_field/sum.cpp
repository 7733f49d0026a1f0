// Chooses between the far field and the direct sum, and refines the far field until it passes.
#include <utility>

#include <pairfold/backends/device.hpp>

#include "far_field/evaluation/attempt.hpp"

namespace pairfold {

FarFieldPlan::FarFieldPlan() = default;
FarFieldPlan::~FarFieldPlan() = default;
FarFieldPlan::FarFieldPlan(FarFieldPlan&&) noexcept = default;
FarFieldPlan& FarFieldPlan::operator=(FarFieldPlan&&) noexcept = default;

namespace detail::far_field {
namespace {

using Method = Approximation::Method;

/// Sorting a point and planning for it, in cycles of a CPU core.
constexpr double planning_cycles = 500;
/// Of the direct sum's time: the most to spend on planning, and on all attempts together.
constexpr double planning_share = 0.1;
constexpr double attempts_share = 0.7;
constexpr int most_attempts = 5;

bool on_a_line(const Form& form, const Terms& terms) {
  return form.axes == 1 && terms.softening == 0;
}

/// The error to allow in one interpolation at first. The rates of convergence are about right on a
/// line and for a Gaussian. Otherwise they overstate it, and more so at high orders: this fit
/// passes the check at once for 1 / r on most sets of points.
double first_error(const Form& form, const Terms& terms) {
  if (on_a_line(form, terms)) return terms.tolerance / 3;
  return std::min(terms.softening > 0 ? terms.tolerance / 1.5
                                      : 2 * std::pow(terms.tolerance, 0.85) / terms.steepness,
                  0.05);
}

double direct_cycles(const Form& form, const Terms& terms) {
  if (terms.always) return backends::infinity<double>;
  return terms.pair_cycles *
         (terms.rival_pairs > 0 ? terms.rival_pairs : 1.0 * form.targets * form.sources);
}

bool worth_planning(const Space& space, const Form& form, const Terms& terms) {
  if (form.targets == 0 || form.sources == 0 || terms.tolerance < 10 * form.rounding) return false;
  // A device's pairs are quicker than a CPU's, while the host's planning is not.
  const double slowness = space.is_host() ? 1 : backends::device_speedup();
  return slowness * planning_cycles * (1.0 * form.targets + form.sources) <
         planning_share * direct_cycles(form, terms);
}

/// Gives a plan the cheapest lists for an error, if any are within the budget. Orders rise in
/// steps, so costly lists are worth a few tries; a softened formula may do best with large boxes.
void choose_lists(Plan& plan, double error, const Form& form, const Terms& terms, double budget,
                  const Pause& pause) {
  const double blur = form.resolution / std::min(first_error(form, terms), 0.01);
  std::optional<Lists> best;
  const double cheap = 5 * planning_cycles * (1.0 * form.targets + form.sources);
  for (const double separation : {2.3, 2.8, 1.9, 1.4, 0.9, 0.6}) {
    const Accuracy accuracy{error, separation, terms.softening, blur, on_a_line(form, terms)};
    if (!accuracy.feasible() || (separation < 1.5 && terms.softening == 0)) continue;
    auto lists = make_lists(plan.targets, plan.sources, form, terms, accuracy,
                            best ? best->cycles : budget, pause);
    if (lists) best = std::move(lists);
    if (terms.softening == 0 && (!best || best->cycles < cheap)) break;
  }
  // Only now, so that cancelling leaves a kept plan whole.
  plan.error = error;
  plan.lists = std::move(best);
  plan.probes = plan.lists ? probes_for(plan.targets, *plan.lists, form.tile) : Probes{};
}

/// A thirtieth of the work goes on the check.
Index sample_size(const Lists& lists, const Form& form, const Terms& terms) {
  const double affordable = lists.cycles / 30 / (terms.pair_cycles * form.sources);
  return static_cast<Index>(std::clamp(affordable / 32, 3.0, 32.0)) * 32;
}

}  // namespace

class Attempts {
 public:
  Attempts(const Call& call, const Space& space, const Pairs& pairs, const Form& form,
           const Terms& terms, const Progress& progress)
      : space_(space), pairs_(pairs), form_(form), terms_(terms), pause_([this, &call, &progress] {
          if (progress) call.report(progress, done_);
        }) {}

  /// The share of the progress that has been reported.
  double done() const { return done_; }

  /// Writes the outputs only if it returns the method `far_field`.
  Approximation run(Arena& arena, FarFieldPlan& kept) {
    Approximation result = no_parts;
    const Located located{arena.take<double>(form_.targets, 3),
                          arena.take<double>(form_.sources, form_.extended ? 7 : 3)};
    double budget = attempts_share * direct_cycles(form_, terms_);
    if (!prepare(kept.plan_, located, budget, arena.silent_stage())) return result;

    Plan& plan = *kept.plan_;
    double last_error = backends::infinity<double>;
    for (int number = 1, stalls = 0; plan.lists; ++number) {
      const Index sample = sample_size(*plan.lists, form_, terms_);
      const double from = std::exchange(done_, done_ + 0.8 * (1 - done_));
      const double error =
          attempt(space_, {pairs_, form_, terms_, plan, located, sample}, arena.stage(from, done_));
      result.work += (plan.lists->pairs / form_.sources + sample) / form_.targets;
      if (error <= terms_.tolerance) return {Method::far_field, error, result.work};

      result.method = Method::fell_back;
      budget -= plan.lists->cycles + terms_.pair_cycles * sample * form_.sources;
      const bool stalled = !(error < last_error / 1.5);
      stalls += stalled ? 1 : 0;
      if (number == most_attempts || stalls == 2 || !std::isfinite(error)) break;
      last_error = error;
      // Orders rise in steps, and a wave gains nothing until they resolve it.
      const double factor = stalled ? plan.error / 10 : terms_.tolerance / error / 3;
      choose_lists(plan, std::max(plan.error * std::clamp(factor, 1e-6, 0.25), 1e-18), form_,
                   terms_, budget, pause_);
    }
    // Other weights may do better, so the next call starts afresh.
    if (result.method == Method::fell_back) kept.plan_.reset();
    return result;
  }

 private:
  /// Leaves a plan for these positions, and the positions in its frame. Fails if one is not finite.
  bool prepare(std::unique_ptr<Plan>& kept, const Located& located, double budget,
               const Options& options) const {
    pairs_.locate(located.targets, located.sources);
    const auto fingerprint = fingerprint_of(space_, located, form_, terms_);
    if (!fingerprint) return false;
    if (kept && kept->fingerprint == *fingerprint) {
      turn_into(space_, kept->frame, located);
      return true;
    }
    kept.reset();
    auto plan = std::make_unique<Plan>();
    plan->fingerprint = *fingerprint;
    plan->frame = choose_frame(space_, located.targets, form_.axes, options);
    turn_into(space_, plan->frame, located);
    plan->targets = tree_over(space_, located.targets, form_.axes, options);
    pause_();
    plan->sources = tree_over(space_, located.sources, form_.axes, options);
    choose_lists(*plan, first_error(form_, terms_), form_, terms_, budget, pause_);
    kept = std::move(plan);
    return true;
  }

  const Space& space_;
  const Pairs& pairs_;
  const Form& form_;
  const Terms& terms_;
  Pause pause_;
  double done_ = 0;
};

Approximation sum(const Call& call, const Space& space, const Pairs& pairs, const Form& form,
                  const Terms& terms, FarFieldPlan* plan, const Options& options) {
  call.require_tolerance(terms.tolerance);
  const Index most = std::max(form.targets, form.sources);
  call.require("the number of points", most, terms.tolerance == 0 || most <= most_points,
               "at most 500 million with a tolerance");
  call.require("softening", terms.softening, terms.softening >= 0, "at least 0");
  Arena arena(space, options);
  Approximation result = no_parts;
  Attempts attempts(call, space, pairs, form, terms, options.progress);
  if (worth_planning(space, form, terms)) {
    FarFieldPlan own;
    result = attempts.run(arena, plan != nullptr ? *plan : own);
  }
  if (result.method != Method::far_field && terms.rival_pairs == 0) {
    pairs.sum_directly({}, {}, arena.stage(attempts.done(), 1));
    result.work += 1;
  } else if (options.progress) {
    arena.wait();
    call.report(options.progress, 1);
  }
  return result;
}

}  // namespace detail::far_field
}  // namespace pairfold
