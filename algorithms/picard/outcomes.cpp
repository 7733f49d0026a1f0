#include <pairfold/trajectories.hpp>

#include <algorithm>
#include <string>

#include <pairfold/arena.hpp>
#include <pairfold/detail/call.hpp>
#include <pairfold/detail/launch.hpp>

namespace pairfold {
namespace {

struct StatusWords {
  const char* name;
  const char* cause;
};

const StatusWords& words_for(Outcome::Status status) {
  static constexpr StatusWords words[] = {
      {"finished", ""},
      {"stopped", ""},
      {"unresolved", "a segment is too long for its degree; raise `fixed.count`"},
      {"not_converged", "a segment did not converge; raise `fixed.count` or `fixed.limit`"},
      {"not_finite", "the force is not finite"},
      {"step_too_small", "the step became too small, as at a collision"},
      {"out_of_segments", "the run took more than `max_segments`"},
      {"impact", "the orbit hits the surface"}};
  return words[static_cast<int>(status)];
}

template <class ExecutionSpace>
std::vector<Outcome> fetch_outcomes(const ExecutionSpace& space, Span<const Outcome, 1> outcomes) {
  const detail::Call call("pairfold::verdict_on");
  call.require_array(space, "outcomes", outcomes, {detail::Call::any});
  Arena arena(space);
  if (outcomes.stride(0) == 1) return arena.download(outcomes);
  const auto packed = arena.take<Outcome>(outcomes.size());
  detail::for_each(
      call.name(), space, outcomes.size(),
      KOKKOS_LAMBDA(std::int64_t i) { packed(i) = outcomes(i); });
  return arena.download(packed);
}

}  // namespace

const char* name_of(Outcome::Status status) { return words_for(status).name; }

Verdict verdict_on(const Space& space, Span<const Outcome, 1> outcomes) {
  const std::vector<Outcome> all =
      space.visit([&](const auto& instance) { return fetch_outcomes(instance, outcomes); });
  const auto failed = [](const Outcome& outcome) { return !outcome.succeeded(); };
  const auto first = std::find_if(all.begin(), all.end(), failed);
  if (first == all.end()) return {};
  const std::int64_t failures = std::count_if(first, all.end(), failed);
  std::string reason =
      "reached t = " + detail::number_text(first->time, 10) + ": " + words_for(first->status).cause;
  if (failures > 1) reason += " (and " + std::to_string(failures - 1) + " more failed)";
  return {failures == outcomes.size() ? Verdict::Level::wrong : Verdict::Level::partly_wrong,
          std::move(reason), first - all.begin()};
}

}  // namespace pairfold
