#include "usable.hpp"

#include <algorithm>
#include <string>

namespace pairfold::registration {
namespace {

enum class Row : std::uint8_t { point, hole, origin, weightless };

struct Classify {
  Cloud all;
  Span<Row, 1> kinds;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& origins) const {
    double size = 0;
    for (std::int64_t d = 0; d < all.features.extent(0); ++d) size += std::abs(all.features(d, i));
    const Row kind = all.masses(0, i) == 0 ? Row::weightless : Row::point;
    kinds(i) = size > 0 ? kind : size == 0 ? Row::origin : Row::hole;
    origins += size == 0 ? 1 : 0;
  }
};

struct ListRows {
  using value_type = Index;

  Span<Row, 1> kinds;
  bool origins;
  bool weightless;
  Span<Index, 1> rows;  // and in the last place, their number

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& listed, bool last_pass) const {
    const Row kind = kinds(i);
    if (kind == Row::point || (origins && kind == Row::origin) ||
        (weightless && kind == Row::weightless)) {
      if (last_pass) rows(listed) = static_cast<Index>(i);
      ++listed;
    }
    if (last_pass && i + 1 == kinds.size()) rows(i + 1) = listed;
  }
};

void keep_rows(Executor& outer, const std::vector<Index>& wanted, Span<Row, 1> kinds) {
  Executor executor = outer.inner();
  const Span<Index, 1> rows = executor.upload(wanted);
  executor.for_each(
      "pairfold::registration::keep", rows.size(), KOKKOS_LAMBDA(std::int64_t l) {
        if (kinds(rows(l)) != Row::hole) kinds(rows(l)) = Row::point;
      });
}

}  // namespace

Span<Index, 1> landmark_rows(Executor& executor, const std::vector<Landmark>& landmarks,
                             std::int64_t Landmark::*side) {
  std::vector<Index> rows;
  rows.reserve(landmarks.size());
  for (const Landmark& landmark : landmarks) rows.push_back(static_cast<Index>(landmark.*side));
  return executor.upload(rows);
}

Usable usable_points(Executor& executor, const Cloud& all, bool thrifty,
                     std::vector<Landmark>& landmarks, std::int64_t Landmark::*side) {
  if (all.size() == 0) return {all, {}};
  const auto kinds = executor.take<Row>(all.size());
  const auto listed = executor.take<Index>(all.size() + 1);
  std::vector<Index> wanted;
  wanted.reserve(landmarks.size());
  for (const Landmark& landmark : landmarks) wanted.push_back(static_cast<Index>(landmark.*side));
  executor.space().visit([&](const auto& space) {
    std::int64_t origins = 0;
    detail::reduce_to_host("pairfold::registration::classify", space, all.size(),
                           Classify{all, kinds}, origins);
    if (!wanted.empty()) keep_rows(executor, wanted, kinds);
    const bool no_returns = thrifty && all.features.extent(0) <= 3 && all.features.extent(0) > 1 &&
                            origins > 1 && origins < all.size();
    Kokkos::parallel_scan("pairfold::registration::usable", backends::range(space, all.size()),
                          ListRows{kinds, !no_returns, !thrifty, listed});
  });
  const auto rows = listed.slice(0, 0, executor.download(listed.slice(0, all.size(), 1)).front());
  if (rows.size() == all.size()) return {all, rows};

  const std::vector<Index> kept =
      landmarks.empty() ? std::vector<Index>{} : executor.download(rows);
  for (std::size_t l = 0; l < landmarks.size(); ++l) {
    const auto place = std::lower_bound(kept.begin(), kept.end(), wanted[l]);
    if (place == kept.end() || *place != wanted[l]) {
      executor.call().fail("landmarks[" + std::to_string(l) + "] names a point that is NaN");
    }
    landmarks[l].*side = place - kept.begin();
  }
  const bool unweighted = all.masses.stride(1) == 0;
  return {{gather(executor, all.features, rows),
           unweighted ? ones(executor, rows.size()) : gather(executor, all.masses, rows)},
          rows};
}

}  // namespace pairfold::registration
