// The limits lie between what right and wrong poses reach on scans of objects, rooms and ground.
// They are higher on curves, whose pieces often agree by chance.
#include "candidates.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::registration {
namespace {

bool on_curve(const Pose& pose) { return pose.map.linear.rows == 2; }

/// The root-mean-square distance between two placements of a set with this radius.
double apart(const Affine& a, const Affine& b, double radius) {
  const HostMatrix shift = a.shift - b.shift;
  return std::sqrt(std::pow(radius * scale_of(a.linear - b.linear), 2) + inner(shift, shift));
}

}  // namespace

double Candidate::score() const {
  return support * (allowed == Allows::distortion ? support : agreement * agreement);
}

bool Candidate::stands_out() const {
  return rival > 0 && score() > 4 * rival && agreement > 0.3 && support > 0.05 && pairs > 50;
}

bool Candidate::agrees() const {
  if (pairs < 20) return false;
  const bool curve = on_curve(*this);
  if (allowed == Allows::distortion) {
    const double lead = !curve ? 2.5 : from_given ? 1 : 1.2;
    return support > 0.5 && agreement > 0.6 && score() > lead * rival;
  }
  const bool closely = agreement > (curve ? 0.75 : 0.65) && support > (curve ? 0.2 : 0.12);
  const bool as_given =
      from_given && score() >= rival && agreement > 0.4 && support > (curve ? 0.4 : 0.15);
  return closely || as_given || stands_out();
}

bool Candidate::convinces() const {
  return agrees() && firm() && support > (on_curve(*this) ? 0.35 : 0.2) &&
         (agreement > 0.65 || stands_out());
}

void keep_best(std::vector<Candidate>& candidates, std::size_t count, double spacing,
               double radius) {
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const auto& a, const auto& b) { return a.score() > b.score(); });
  std::vector<Candidate> kept;
  bool has_given = false;
  for (const Candidate& candidate : candidates) {
    const auto same = std::find_if(kept.begin(), kept.end(), [&](const Candidate& other) {
      return apart(candidate.map, other.map, radius) < spacing;
    });
    if (same != kept.end()) {
      same->from_given |= candidate.from_given;
    } else if (kept.size() < count || (candidate.from_given && !has_given)) {
      kept.push_back(candidate);
    }
    has_given |= candidate.from_given;
  }
  candidates = std::move(kept);
}

void find_rivals(std::vector<Candidate>& candidates, bool searched) {
  constexpr double by_chance = 0.003;
  for (Candidate& candidate : candidates)
    candidate.rival = std::max(by_chance, candidates.front().score());
  const double second = candidates.size() > 1 ? candidates[1].score() : 0;
  candidates.front().rival = searched ? std::max(by_chance, second) : 0;
}

Candidate choose(const std::vector<Candidate>& candidates, const Affine& given, double radius) {
  const Candidate& best = candidates.front();
  const Candidate* chosen = &best;
  for (const Candidate& candidate : candidates) {
    const bool as_good = candidate.agrees() && candidate.agreement > 0.98 * best.agreement;
    if (candidate.from_given &&
        ((as_good && candidate.convinces()) || (candidate.agrees() && !best.firm())))
      return candidate;
    if (candidate.score() > 0.98 * best.score() &&
        apart(candidate.map, given, radius) < apart(chosen->map, given, radius)) {
      chosen = &candidate;
    }
  }
  return *chosen;
}

}  // namespace pairfold::registration
