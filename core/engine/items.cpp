#include <pairfold/detail/items.hpp>

namespace pairfold::detail {

ItemCounts combine(const char* call, std::initializer_list<ItemCounts> parts) {
  ItemCounts all = *parts.begin();
  const auto require_equal = [call](const char* what, std::int64_t first, std::int64_t other) {
    if (first == other) return;
    throw Error(call + (": one array has " + std::to_string(first)) + what + " but another has " +
                std::to_string(other));
  };
  for (const ItemCounts& part : parts) {
    require_equal(" items", all.items, part.items);
    if (all.problems == ItemCounts::shared) all.problems = part.problems;
    if (part.problems != ItemCounts::shared)
      require_equal(" problems", all.problems, part.problems);
    all.reach = {all.reach.host && part.reach.host, all.reach.device && part.reach.device};
  }
  return all;
}

}  // namespace pairfold::detail
