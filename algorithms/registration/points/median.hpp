#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace pairfold::registration {

/// Of a member or a function of some items, of which there is at least one.
template <class Item, class Value>
double median(const std::vector<Item>& items, const Value& value) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(std::invoke(value, item));
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace pairfold::registration
