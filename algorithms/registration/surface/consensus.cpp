// Two right matches keep their distance and the angles of their normals, so they are compatible.
// Wrong ones may be too, but seldom with the same others as well (Chen, Sun, Yang and Tao, 2022).
#include "consensus.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "descriptors.hpp"

namespace pairfold::registration {
namespace {

struct Correspondence {
  Point3 from, from_normal;
  Point3 to, to_normal;
};

/// As many correspondences as a word has bits, each member in lanes.
struct Word {
  static constexpr int bits = 32;
  float members[4][3][bits];

  PAIRFOLD_INLINE Correspondence operator[](int lane) const {
    const auto member = [&](int k) {
      return Point3::from([&](int d) { return members[k][d][lane]; });
    };
    return {member(0), member(1), member(2), member(3)};
  }

  PAIRFOLD_INLINE void set(int lane, const Correspondence& match) {
    detail::unroll<3>([&](int d) {
      members[0][d][lane] = match.from[d];
      members[1][d][lane] = match.from_normal[d];
      members[2][d][lane] = match.to[d];
      members[3][d][lane] = match.to_normal[d];
    });
  }
};

struct Compatible {
  float slack2;     // for the difference of the two distances, squared
  float stretch2;   // the same, as a share of the distance
  float shortest2;  // neighbours are compatible with any pose
  float turn2;      // for the difference of a cosine, squared

  PAIRFOLD_INLINE bool operator()(const Correspondence& a, const Correspondence& b) const {
    const Point3 p = b.from - a.from;
    const Point3 q = b.to - a.to;
    const float length2 = (norm2(p) + norm2(q)) / 2;
    const float lengths = norm2(p) - norm2(q);
    const float first = dot(a.from_normal, p) - dot(a.to_normal, q);
    const float second = dot(b.from_normal, p) - dot(b.to_normal, q);
    const float between = dot(a.from_normal, b.from_normal) - dot(a.to_normal, b.to_normal);
    // This alone tells a shape from its mirror image.
    const float hand =
        dot(a.from_normal, cross(b.from_normal, p)) - dot(a.to_normal, cross(b.to_normal, q));
    const float angles2 = first * first + second * second + hand * hand;
    const float excess =
        detail::larger(lengths * lengths - 4 * length2 * (slack2 + stretch2 * length2),
                       angles2 + between * between * length2 - 4 * turn2 * length2);
    return detail::larger(excess, shortest2 - length2) < 0;
  }
};

/// A match, with the one that shares the most compatible others with it.
struct Seed {
  Index first;
  Index second;
  int shared;
};

struct FindSeeds {
  static constexpr int most_partners = 64;

  Span<std::uint64_t, 2> graph;
  Span<Seed, 1> seeds;

  KOKKOS_FUNCTION int shared(std::int64_t i, std::int64_t j) const {
    int count = 0;
    for (int word = 0; word < graph.extent(1); ++word) {
      count += backends::count_bits((&graph(i, 0))[word] & (&graph(j, 0))[word]);
    }
    return count;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const int step = shared(i, i) / most_partners + 1;
    Seed best{static_cast<Index>(i), 0, -1};
    int skipped = 0;
    for (int word = 0; word < graph.extent(1); ++word) {
      for (std::uint64_t bits = graph(i, word); bits != 0; bits &= bits - 1) {
        if (++skipped < step) continue;
        skipped = 0;
        const Index j = 64 * word + backends::lowest_bit(bits);
        if (const int count = shared(i, j); count > best.shared) best = {best.first, j, count};
      }
    }
    seeds(i) = best;
  }
};

/// Each point of either surface, with its likeliest partner. The last words are padded with NaN.
Span<Word, 1> correspond(Executor& executor, const Surface& source, const Surface& target,
                         const ConsensusRules& rules) {
  const std::int64_t sources = source.cloud.size();
  const std::int64_t count = sources + target.cloud.size();
  const auto words = executor.take<Word>(2 * detail::divide_up(count, 64));
  Executor temporary = executor.inner();
  const double radius = rules.radius * rules.spacing;
  const auto of_source = describe(temporary, source, radius / rules.scale);
  const auto of_target = describe(temporary, target, radius);
  const auto partners = temporary.take<Index>(count);
  match_descriptors(temporary, of_source, of_target, partners.slice(0, 0, sources));
  match_descriptors(temporary, of_target, of_source, partners.slice(0, sources, count - sources));
  const auto scale = static_cast<float>(rules.scale);
  temporary.for_each(
      "pairfold::registration::correspond", words.size() * Word::bits,
      KOKKOS_LAMBDA(std::int64_t at) {
        Correspondence match{{0 * backends::infinity<float>, 0, 0}, {}, {}, {}};
        if (at < count) {
          const Index i = at < sources ? static_cast<Index>(at) : partners(at);
          const Index j = at < sources ? partners(at) : static_cast<Index>(at - sources);
          match = {scale * source.tree[i], source.normals(i), target.tree[j], target.normals(j)};
        }
        words(at / Word::bits).set(static_cast<int>(at % Word::bits), match);
      });
  return words;
}

/// Row i has a bit for each match that is compatible with match i.
Span<std::uint64_t, 2> compatibility(Executor& executor, Span<Word, 1> words, std::int64_t count,
                                     const Compatible& compatible) {
  const auto graph = executor.take<std::uint64_t>(count, words.size() / 2);
  executor.for_each(
      "pairfold::registration::compatible", graph.size(), KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t i = at / graph.extent(1);
        const std::int64_t column = at % graph.extent(1);
        const Correspondence own = words(i / Word::bits)[static_cast<int>(i % Word::bits)];
        const Compatible test = compatible;
        std::uint64_t both = 0;
        for (int half = 0; half < 2; ++half) {
          const Word& word = words(2 * column + half);
          std::uint32_t bits = 0;
          for (int lane = 0; lane < Word::bits; ++lane) {
            bits |= static_cast<std::uint32_t>(test(own, word[lane])) << lane;
          }
          both |= std::uint64_t{bits} << (half * Word::bits);
        }
        graph(i, column) = both;
      });
  return graph;
}

/// Turns seeds into poses, on the host.
class Growth {
 public:
  Growth(std::vector<Word> words, const Compatible& compatible, const ConsensusRules& rules,
         int dimensions)
      : words_(std::move(words)), compatible_(compatible), rules_(rules), d_(dimensions) {}

  /// The matches that are compatible with both of a seed's, and with most of each other.
  PAIRFOLD_FLATTEN std::vector<Index> clique(const Seed& seed) const {
    constexpr std::size_t most = 40;
    const Correspondence first = (*this)[seed.first];
    const Correspondence second = (*this)[seed.second];
    std::vector<Index> members = those([&](const Correspondence& match) {
      return static_cast<int>(compatible_(first, match)) &
             static_cast<int>(compatible_(second, match));
    });
    const std::size_t step = members.size() / most + 1;
    std::vector<Correspondence> sample;
    for (std::size_t k = 0; k < members.size(); k += step) sample.push_back((*this)[members[k]]);
    std::vector<std::ptrdiff_t> friends;
    friends.reserve(sample.size());
    for (const Correspondence& match : sample) {
      friends.push_back(std::count_if(sample.begin(), sample.end(), [&](const auto& other) {
        return compatible_(match, other);
      }));
    }
    const auto best = std::max_element(friends.begin(), friends.end());
    std::vector<Index> kept{seed.first, seed.second};
    for (std::size_t k = 0; k < sample.size(); ++k) {
      if (10 * friends[k] >= 6 * *best) kept.push_back(members[k * step]);
    }
    return kept;
  }

  /// Procrustes' fit, in which the normals settle what matches in a line leave open.
  PAIRFOLD_FLATTEN Affine pose_of(const std::vector<Index>& members) const {
    const auto count = static_cast<float>(members.size());
    Point3 from{};
    Point3 to{};
    for (const Index i : members) {
      from += (*this)[i].from / count;
      to += (*this)[i].to / count;
    }
    HostMatrix cross = zeros(d_, d_);
    double spreads[2] = {};
    for (const Index i : members) {
      const Correspondence match = (*this)[i];
      const Point3 p = match.from - from;
      const Point3 q = match.to - to;
      spreads[0] += norm2(p);
      spreads[1] += norm2(q);
      for (int at = 0; at < d_ * d_; ++at) {
        cross.values[at] += q[at / d_] * p[at % d_] + compatible_.shortest2 *
                                                          match.to_normal[at / d_] *
                                                          match.from_normal[at % d_];
      }
    }
    const double scale = rules_.may_scale ? std::sqrt(spreads[1] / spreads[0]) : 1;
    const HostMatrix linear = scale * nearest_rotation(cross, identity(d_));
    return {linear, column(to) - linear * column(from)};
  }

  PAIRFOLD_FLATTEN std::vector<Index> inliers(const Affine& pose) const {
    const auto rows = Vec<Point3, 3>::from([&](int i) {
      return Point3::from([&](int j) { return i < d_ && j < d_ ? pose.linear(i, j) : 0; });
    });
    const auto shift = Point3::from([&](int i) { return i < d_ ? pose.shift(i, 0) : 0; });
    const float reach2 = 4 * compatible_.slack2;
    return those([&](const Correspondence& match) {
      const auto moved = Point3::from([&](int i) { return dot(rows[i], match.from); });
      return norm2(moved + shift - match.to) < reach2;
    });
  }

 private:
  Correspondence operator[](Index i) const { return words_[i / Word::bits][i % Word::bits]; }

  HostMatrix column(const Point3& x) const {
    return HostMatrix::from(d_, 1, [&](int i, int) { return x[i]; });
  }

  template <class Test>
  std::vector<Index> those(const Test& test) const {
    std::vector<Index> passed;
    for (std::size_t number = 0; number < words_.size(); ++number) {
      std::uint32_t bits = 0;
      for (int lane = 0; lane < Word::bits; ++lane) {
        bits |= static_cast<std::uint32_t>(test(words_[number][lane])) << lane;
      }
      for (; bits != 0; bits &= bits - 1) {
        passed.push_back(static_cast<Index>(number * Word::bits + backends::lowest_bit(bits)));
      }
    }
    return passed;
  }

  std::vector<Word> words_;
  Compatible compatible_;
  const ConsensusRules& rules_;
  int d_;
};

}  // namespace

std::vector<Affine> poses_by_consensus(Executor& outer, const Surface& source,
                                       const Surface& target, const ConsensusRules& rules) {
  Executor executor = outer.inner();
  const std::int64_t count = source.cloud.size() + target.cloud.size();
  const Span<Word, 1> words = correspond(executor, source, target, rules);
  const auto spacing2 = static_cast<float>(rules.spacing * rules.spacing);
  const Compatible compatible{spacing2, rules.may_scale ? 0.01F : 0, 9 * spacing2, 0.04F};
  const FindSeeds find{compatibility(executor, words, count, compatible),
                       executor.take<Seed>(count)};
  executor.for_each("pairfold::registration::seeds", count, find);
  std::vector<Seed> seeds = executor.download(find.seeds);
  std::stable_sort(seeds.begin(), seeds.end(),
                   [](const Seed& a, const Seed& b) { return a.shared > b.shared; });

  const Growth growth(executor.download(words), compatible, rules, source.dimensions());
  std::vector<std::pair<std::size_t, Affine>> found;
  std::vector<bool> explained(count);  // by any clique or pose so far
  std::vector<bool> counted(count);    // for a pose
  for (const Seed& seed : seeds) {
    if (seed.shared < 0 || static_cast<int>(found.size()) == 6 * rules.most_poses) break;
    if (explained[seed.first]) continue;
    std::vector<Index> members = growth.clique(seed);
    for (const Index i : members) explained[i] = true;
    Affine pose = growth.pose_of(members);
    for (int round = 0; round < 2 && (members = growth.inliers(pose)).size() > 2; ++round) {
      pose = growth.pose_of(members);
    }
    // Only what is new counts, so that one pose does not fill the list.
    std::size_t fresh = 0;
    for (const Index i : members) fresh += counted[i] ? 0 : 1;
    for (const Index i : members) explained[i] = counted[i] = true;
    found.emplace_back(fresh, Affine{rules.scale * pose.linear, pose.shift});
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<Affine> poses;
  for (const auto& [matches, pose] : found) {
    if (static_cast<int>(poses.size()) < rules.most_poses && std::isfinite(trace(pose.linear)))
      poses.push_back(pose);
  }
  return poses;
}

}  // namespace pairfold::registration
