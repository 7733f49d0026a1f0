// Chooses among the regular route, the general route and the direct sum.
#include <pairfold/detail/checks.hpp>

#include "far_field/general/route.hpp"
#include "far_field/regular/route.hpp"

namespace pairfold {
namespace detail::far_field {

struct Plan {
  std::optional<GeneralPlan> general;
  RegularPlan regular;

  static Plan& in(FarFieldPlan& kept) {
    if (!kept.plan_) kept.plan_ = std::make_unique<Plan>();
    return *kept.plan_;
  }
};

namespace {

using Route = Terms::Route;

/// The most of the direct sum's time to spend on all attempts together.
constexpr double attempts_share = 0.7;
/// Its square is finite too.
constexpr double largest_coordinate = 1e150;

double direct_cycles(const Form& form, const Terms& terms) {
  if (terms.route != Route::cheapest) return backends::infinity<double>;
  return terms.pair_cycles *
         (terms.rival_pairs > 0 ? terms.rival_pairs : 1.0 * form.targets * form.sources);
}

/// Nothing if a position is not finite.
std::optional<Located> locate(const Problem& problem, Arena& arena) {
  const Form& form = problem.form;
  const Located located{arena.take<double>(form.targets, 3),
                        arena.take<double>(form.sources, form.extended ? 7 : 3)};
  problem.pairs.locate(located.targets, located.sources);
  for (const Span<double, 2>& rows : {located.targets, located.sources}) {
    const Span<double, 1> all(rows.data(), {rows.size()}, rows.reach());
    const std::int64_t breach = problem.space.visit([&](const auto& instance) {
      return first_breach(instance, all, InRange::about_zero(largest_coordinate));
    });
    if (breach < all.size()) return std::nullopt;
  }
  return located;
}

/// Returns whether it wrote the outputs.
bool sum_free(const Problem& problem, Plan& plan, Arena& arena, Account& account) {
  const Form& form = problem.form;
  const Terms& terms = problem.terms;
  if (terms.tolerance < 10 * form.rounding) return false;
  const double direct = direct_cycles(form, terms);
  account.budget = attempts_share * direct;
  const bool general = terms.route != Route::regular && worth_a_general_plan(problem, direct);
  // A softened formula does best with the few large boxes of the general route.
  const bool regular = terms.route != Route::general && terms.softening == 0 &&
                       RegularSum::may_pay(problem, account.budget);
  if (!general && !regular) return false;
  const std::optional<Located> located = locate(problem, arena);
  if (!located) return false;

  if (plan.general && plan.general->fingerprint != fingerprint_of(problem, *located)) {
    plan.general.reset();
  }
  std::optional<RegularSum> rival;
  if (regular && !plan.general) {
    rival.emplace(problem, *located, plan.regular, arena);
    if (!rival->within(account.budget)) rival.reset();
  }
  if (rival && (rival->is_near_its_best() || !general)) {
    if (rival->sum(account)) return true;
    rival.reset();
  }
  if (!general || account.budget <= 0) return false;

  const auto fingerprint =
      plan.general ? plan.general->fingerprint : fingerprint_of(problem, *located);
  plan_generally(problem, *located, fingerprint, rival ? rival->cycles() : account.budget,
                 plan.general, arena.silent_stage());
  if (sum_generally(problem, *located, *plan.general, arena, account)) return true;
  // Other weights may do better, so the next call starts afresh.
  if (rival || account.report.method == Approximation::Method::fell_back) plan.general.reset();
  return rival && rival->within(account.budget) && rival->sum(account);
}

void sum_periodic(const Problem& problem, Plan& plan, Arena& arena, Account& account) {
  const std::optional<Located> located = locate(problem, arena);
  if (!located) problem.call.fail("with a period, every position must be finite");
  account.budget = backends::infinity<double>;
  if (!RegularSum(problem, *located, plan.regular, arena).sum(account)) {
    problem.call.fail(
        "the periodic sum does not reach the tolerance; the formula must be smooth away from each "
        "source, and fade or vary ever more slowly with distance");
  }
}

/// The terms of a call, if they are valid.
Terms checked_terms(const Call& call, const Form& form, Terms terms) {
  call.require_tolerance(terms.tolerance);
  for (int d = 0; d < 3; ++d) {
    const double period = terms.period[d];
    call.require("period", period, period == 0 || (period > 1e-150 && period < largest_coordinate),
                 "0, or from 1e-150 to 1e150");
    call.require("period", period, period == 0 || d < form.axes,
                 "0 past the positions' last coordinate");
  }
  if (terms.periodic()) {
    if (form.weights == 0 || form.laden_targets) call.fail(needs_of_a_period);
    const bool in_float = std::max(form.rounding, form.resolution) > 1e-10;
    terms.tolerance = std::max(terms.tolerance, in_float ? 1e-5 : 1e-11);
  }
  const Index most = std::max(form.targets, form.sources);
  call.require("the number of points", most, terms.tolerance == 0 || most <= most_points,
               "at most 500 million with a tolerance");
  call.require("softening", terms.softening, terms.softening >= 0, "at least 0");
  return terms;
}

}  // namespace

Approximation sum(const Call& call, const Space& space, const Pairs& pairs, const Form& form,
                  const Terms& terms, FarFieldPlan* plan, const Options& options) {
  const Terms checked = checked_terms(call, form, terms);
  Arena arena(space, options);
  Account account;
  const Problem problem{call, space, pairs, form, checked, [&] {
                          if (options.progress) call.report(options.progress, account.done);
                        }};
  bool written = false;
  if (form.targets > 0 && form.sources > 0) {
    Plan own;
    Plan& kept = plan != nullptr ? Plan::in(*plan) : own;
    if (checked.periodic()) sum_periodic(problem, kept, arena, account);
    written = checked.periodic() || sum_free(problem, kept, arena, account);
  }
  if (!written && terms.rival_pairs == 0) {
    pairs.sum_directly({}, {}, arena.stage(account.done, 1));
    account.report.work += 1;
  } else if (options.progress) {
    arena.wait();
    call.report(options.progress, 1);
  }
  return account.report;
}

}  // namespace detail::far_field

FarFieldPlan::FarFieldPlan() = default;
FarFieldPlan::~FarFieldPlan() = default;
FarFieldPlan::FarFieldPlan(FarFieldPlan&&) noexcept = default;
FarFieldPlan& FarFieldPlan::operator=(FarFieldPlan&&) noexcept = default;

}  // namespace pairfold
