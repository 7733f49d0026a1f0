#include <pairfold/reduce.hpp>

#include <string>

namespace pairfold::detail {

Tiling checked_sizes(const Call& call, const ItemCounts& targets, const ItemCounts& sources,
                     const ItemCounts& out) {
  const auto to_index = [&](const char* what, std::int64_t count) {
    call.require(what, static_cast<double>(count), count >= 0 && count <= most_items,
                 "from 0 to 2000000000");
    return static_cast<Index>(count);
  };
  const auto describe = [](const ItemCounts& counts) {
    return counts.problems == ItemCounts::shared
               ? std::string(" is not a batch")
               : " is a batch of " + std::to_string(counts.problems);
  };
  const auto require_same_batch = [&](const char* argument, const ItemCounts& counts) {
    if (counts.problems == ItemCounts::shared || counts.problems == out.problems) return;
    call.fail(argument + describe(counts) + " but out" + describe(out));
  };

  require_same_batch("targets", targets);
  require_same_batch("sources", sources);
  if (out.items != targets.items) {
    call.fail("out has " + std::to_string(out.items) + " items but there are " +
              std::to_string(targets.items) + " targets");
  }
  Tiling sizes;
  sizes.problems =
      out.problems == ItemCounts::shared ? 1 : to_index("the number of problems", out.problems);
  sizes.targets = to_index("the number of targets", targets.items);
  sizes.sources = to_index("the number of sources", sources.items);
  return sizes;
}

}  // namespace pairfold::detail
