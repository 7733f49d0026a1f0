// Ways to present arrays to pairfold::reduce as targets, sources or results. Two need no help: each
// element of a View<T*> is an item, and each row of a View<T*[D]> is a Vec<T, D>. Nothing here
// copies or owns data.
#pragma once

#include <cstdint>
#include <string>

#include <pairfold/detail/items.hpp>

namespace pairfold {

/// Each row of an N x D array as a Vec. With B x N x D, a batch of B problems.
template <int D, class Array>
auto rows(const Array& array) {
  const Span span(array);
  using T = typename decltype(span)::value_type;
  constexpr int rank = decltype(span)::rank;
  static_assert(rank == 2 || rank == 3, "rows<D> takes an N x D or a B x N x D array");
  if (span.extent(rank - 1) != D) {
    throw Error("pairfold::rows: the array has " + std::to_string(span.extent(rank - 1)) +
                " columns but must have " + std::to_string(D));
  }
  if constexpr (rank == 2) {
    return detail::Rows<T, D>{{span.extent(0), detail::ItemCounts::shared, span.reach()},
                              detail::shared_by_all(span)};
  } else {
    return detail::Rows<T, D>{{span.extent(1), span.extent(0), span.reach()}, span};
  }
}

/// A B x N array as a batch of B problems of N items. Arguments that are not batches are shared by
/// all problems.
template <class Array>
auto batched(const Array& array) {
  const Span span(array);
  static_assert(decltype(span)::rank == 2, "batched takes a B x N array; see rows<D> for vectors");
  return detail::Elements<typename decltype(span)::value_type>{
      {span.extent(1), span.extent(0), span.reach()}, span};
}

namespace detail {

template <class Argument>
auto as_items(const Argument& argument) {
  if constexpr (is_items<Argument>) {
    return argument;
  } else if constexpr (decltype(Span(argument))::rank == 1) {
    const Span span(argument);
    return Elements<typename decltype(span)::value_type>{
        {span.extent(0), ItemCounts::shared, span.reach()}, shared_by_all(span)};
  } else {
    static_assert(static_columns<Argument> > 0,
                  "say what the axes mean: pairfold::rows<D>(array) or pairfold::batched(array)");
    return rows<static_columns<Argument>>(argument);
  }
}

template <class Record, class... Parts>
Zipped<Record, Parts...> zip_items(const char* call, const Parts&... parts) {
  return {combine(call, {parts.counts...}), {{parts}...}};
}

template <class Point>
struct WeightedOf;
template <class T, int D>
struct WeightedOf<Vec<T, D>> {
  using Type = Weighted<T, D>;
};

}  // namespace detail

/// Inputs of type `Record{parts[i]...}`: one array, or other items, per member.
template <class Record, class... Parts>
auto zip(const Parts&... parts) {
  return detail::zip_items<Record>("pairfold::zip", detail::as_items(parts)...);
}

/// Inputs of type Weighted<T, D>.
template <class Points, class Weights>
auto weighted(const Points& points, const Weights& weights) {
  const auto point_items = detail::as_items(points);
  using Record = typename detail::WeightedOf<detail::ItemOf<decltype(point_items)>>::Type;
  return detail::zip_items<Record>("pairfold::weighted", point_items, detail::as_items(weights));
}

/// An output that sends each member of the result to an array of its own, such as ArgMin's value
/// and index.
template <class... Parts>
auto unzip(const Parts&... parts) {
  return detail::zip_items<void>("pairfold::unzip", detail::as_items(parts)...);
}

/// Items that need no array. As an input, `function(i)` returns item i; as an output,
/// `function(i, result)` is called once for each target.
template <class Function>
auto computed(std::int64_t count, const Function& function) {
  return detail::Computed<Function, false>{{count, detail::ItemCounts::shared, {}}, function};
}

/// The same for a batch: `function(problem, i)` or `function(problem, i, result)`.
template <class Function>
auto computed(std::int64_t problems, std::int64_t count, const Function& function) {
  if (problems < 0) {
    throw Error("pairfold::computed: problems is " + std::to_string(problems) +
                " but must not be negative");
  }
  return detail::Computed<Function, true>{{count, problems, {}}, function};
}

}  // namespace pairfold
