// How the ranks of a Communicator share a kernel: they take its teams in turn, and then gather what
// those have found. The teams are those of one rank alone, so the results have its bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <pairfold/arena.hpp>
#include <pairfold/backends/shape.hpp>
#include <pairfold/communicator.hpp>
#include <pairfold/space.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail {

/// Rank r has teams r, r + ranks, r + 2 ranks and so on: neighbours tend to have like costs.
struct RoundRobin {
  std::int64_t teams = 0;
  int ranks = 1;
  int rank = 0;

  static RoundRobin among(const Communicator* communicator, std::int64_t teams) {
    if (communicator == nullptr) return {teams};
    return {teams, communicator->size(), communicator->rank()};
  }

  std::int64_t own_teams() const { return divide_up(teams - rank, ranks); }
  KOKKOS_FUNCTION std::int64_t own_team(std::int64_t turn) const { return turn * ranks + rank; }

  /// A team's results wait to be gathered in a place of its rank's block.
  std::int64_t places() const { return divide_up(teams, ranks) * ranks; }
  KOKKOS_FUNCTION std::int64_t place_of(std::int64_t team) const {
    return ranks == 1 ? team : team % ranks * divide_up(teams, ranks) + team / ranks;
  }
};

struct Exchange {
  /// Throws `mismatch` on every rank unless all have the same fingerprint.
  static void require_equal(Communicator& ranks, std::uint64_t fingerprint,
                            const std::string& mismatch);

  /// `sizes` stands for those of the problem, on which the ranks must agree.
  static void all_gather(Communicator& ranks, void* blocks, std::size_t bytes_per_block,
                         std::uint64_t sizes);
};

/// Gives every rank all the blocks of an array of the arena's.
void gather_blocks(const Arena& arena, Communicator& ranks, Span<char, 1> blocks,
                   std::uint64_t sizes);

/// Runs the whole of a public call, so that an error on one rank reaches all.
template <class Work>
auto together(const Options& options, const Work& work) {
  if (options.communicator == nullptr) return work();
  if constexpr (std::is_void_v<decltype(work())>) {
    options.communicator->together(work);
  } else {
    std::optional<decltype(work())> result;
    options.communicator->together([&] { result.emplace(work()); });
    return std::move(*result);
  }
}

/// The same for `work(instance)`.
template <class Work>
auto together(const Space& space, const Options& options, const Work& work) {
  return together(options, [&] { return space.visit(work); });
}

}  // namespace pairfold::detail
