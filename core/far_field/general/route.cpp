#include "route.hpp"

#include <utility>

#include <pairfold/backends/device.hpp>

#include "attempt.hpp"

namespace pairfold::detail::far_field {
namespace {

/// Sorting a point and planning for it, in cycles of a CPU core.
constexpr double planning_cycles = 500;
/// The most of the direct sum's time to spend on planning.
constexpr double planning_share = 0.1;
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

/// Gives a plan the cheapest lists for an error, if any are within the budget. Orders rise in
/// steps, so costly lists are worth a few tries; a softened formula may do best with large boxes.
void choose_lists(GeneralPlan& plan, double error, const Form& form, const Terms& terms,
                  double budget, const Pause& pause) {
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

bool worth_a_general_plan(const Problem& problem, double direct_cycles) {
  // A device's pairs are quicker than a CPU's, while the host's planning is not.
  const double slowness = problem.space.is_host() ? 1 : backends::device_speedup();
  return slowness * planning_cycles * (1.0 * problem.form.targets + problem.form.sources) <
         planning_share * direct_cycles;
}

void plan_generally(const Problem& problem, const Located& located, std::uint64_t fingerprint,
                    double budget, std::optional<GeneralPlan>& kept, const Options& options) {
  const Space& space = problem.space;
  const Form& form = problem.form;
  if (kept && kept->fingerprint == fingerprint) return turn_into(space, kept->frame, located);
  kept.reset();
  GeneralPlan plan;
  plan.fingerprint = fingerprint;
  plan.frame = choose_frame(space, located.targets, form.axes, options);
  turn_into(space, plan.frame, located);
  plan.targets = tree_over(space, located.targets, form.axes, options);
  problem.pause();
  plan.sources = tree_over(space, located.sources, form.axes, options);
  choose_lists(plan, first_error(form, problem.terms), form, problem.terms, budget, problem.pause);
  kept = std::move(plan);
}

bool sum_generally(const Problem& problem, const Located& located, GeneralPlan& plan, Arena& arena,
                   Account& account) {
  const Form& form = problem.form;
  const Terms& terms = problem.terms;
  Approximation& report = account.report;
  double last_error = backends::infinity<double>;
  for (int number = 1, stalls = 0; plan.lists; ++number) {
    const Index sample = sample_size(*plan.lists, form, terms);
    const double error = attempt(problem.space, {problem.pairs, form, terms, plan, located, sample},
                                 account.next_stage(arena));
    report.work += (plan.lists->pairs / form.sources + sample) / form.targets;
    if (error <= terms.tolerance) {
      report = {Approximation::Method::far_field, error, report.work};
      return true;
    }

    report.method = Approximation::Method::fell_back;
    account.budget -= plan.lists->cycles + terms.pair_cycles * sample * form.sources;
    const bool stalled = !(error < last_error / 1.5);
    stalls += stalled ? 1 : 0;
    if (number == most_attempts || stalls == 2 || !std::isfinite(error)) break;
    last_error = error;
    // Orders rise in steps, and a wave gains nothing until they resolve it.
    const double factor = stalled ? plan.error / 10 : terms.tolerance / error / 3;
    choose_lists(plan, std::max(plan.error * std::clamp(factor, 1e-6, 0.25), 1e-18), form, terms,
                 account.budget, problem.pause);
  }
  return false;
}

}  // namespace pairfold::detail::far_field
