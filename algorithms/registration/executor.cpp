#include "executor.hpp"

#include <algorithm>

namespace pairfold::registration {
namespace {

struct Parcel {
  static constexpr int capacity = 64;

  Vec<double, capacity> values;
  double* destination;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    destination[i] = values[static_cast<int>(i)];
  }
};

}  // namespace

Span<double, 1> Executor::post(const std::vector<double>& values) {
  if (values.size() > Parcel::capacity) return upload(values);
  const auto array = take<double>(values.size());
  Parcel parcel{{}, array.data()};
  std::copy(values.begin(), values.end(), parcel.values.components);
  for_each("pairfold::registration::post", array.size(), parcel);
  return array;
}

}  // namespace pairfold::registration
