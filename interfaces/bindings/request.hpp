#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstring>
#include <list>
#include <type_traits>

#include <pairfold/detail/scratch.hpp>
#include <pairfold/options.hpp>
#include <pairfold/span.hpp>

#include "arguments.hpp"
#include "arrays.hpp"
#include "plans.hpp"

namespace pairfold::bindings {

using Device = Kokkos::DefaultExecutionSpace;

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, bool>) return Type::boolean;
  if constexpr (std::is_same_v<T, std::int16_t>) return Type::int16;
  if constexpr (std::is_same_v<T, std::int32_t>) return Type::int32;
  if constexpr (std::is_same_v<T, std::int64_t>) return Type::int64;
  if constexpr (std::is_same_v<T, float>) return Type::float32;
  if constexpr (std::is_same_v<T, Complex<float>>) return Type::complex64;
  return std::is_same_v<T, double> ? Type::float64 : Type::complex128;
}

template <class T>
Array scalar(T value) {
  Array array = new_array(type_of<T>(), {}, Language::python);
  std::memcpy(array.data, &value, sizeof value);
  return array;
}

/// Row-major values as an array: a vector, unless its extents are given.
template <class T>
Array array_of(const std::vector<T>& values, std::vector<std::int64_t> extents = {}) {
  if (extents.empty()) extents = {static_cast<std::int64_t>(values.size())};
  Array array = new_array(type_of<T>(), std::move(extents), Language::python);
  std::copy(values.begin(), values.end(), static_cast<T*>(array.data));
  return array;
}

inline Array rows_of(const std::vector<double>& values, std::size_t columns) {
  const auto rows = static_cast<std::int64_t>(columns == 0 ? 0 : values.size() / columns);
  return array_of(values, {rows, static_cast<std::int64_t>(columns)});
}

/// One member of each of some structs.
template <class Struct, class Member>
Array member_array(const std::vector<Struct>& structs, Member Struct::*member,
                   std::vector<std::int64_t> extents = {}) {
  std::vector<Member> values;
  values.reserve(structs.size());
  for (const Struct& one : structs) values.push_back(one.*member);
  return array_of(values, std::move(extents));
}

/// One call: its arrays where the device can reach them, and its results. On a CPU, an input of the
/// right type is used where it lies, and an output is written where it will be returned.
class Request : public Arguments {
 public:
  Request(const std::string& operation, const Record& arguments, Language language, Plans& plans,
          Progress progress, Allocator allocate);
  ~Request();
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  /// Calls `function(Real{})`: in float if all of these arrays that are given are, or hold int16.
  template <class Function>
  void in_precision_of(std::initializer_list<const char*> names, const Function& function) {
    if (all_single(names)) {
      function(float{});
    } else {
      function(double{});
    }
  }

  template <class T, int Rank>
  Span<const T, Rank> input(const std::string& name) {
    return span_of<const T, Rank>(stage_input(name, array(name, Rank), type_of<T>()));
  }
  template <class T, int Rank>
  Span<const T, Rank> optional_input(const std::string& name) {
    return has(name) ? input<T, Rank>(name) : Span<const T, Rank>{};
  }

  /// The library would take an empty vector for one that was left out.
  template <class Real>
  Span<const Real, 1> optional_weights(std::int64_t count) {
    if (has("weights") && array("weights", 1).size() != count) {
      refuse("weights", "is " + shape_text(array("weights")) + " but must be " +
                            std::to_string(count) + " numbers");
    }
    return optional_input<Real, 1>("weights");
  }

  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> output(const std::string& name, Extents... extents) {
    return span_of<T, sizeof...(Extents)>(stage_output(name, type_of<T>(), {extents...}));
  }

  /// Device memory that lasts as long as the request.
  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> temporary(Extents... extents) {
    return scratch_.take<T>(extents...);
  }

  void set(const std::string& name, Value value) { results_.push_back({name, std::move(value)}); }

  template <class Plan>
  void keep(Plan plan) {
    require_all_read();
    set("handle", scalar(plans_.keep(std::move(plan))));
  }
  template <class Plan>
  Plan& plan(const std::string& name = "handle") {
    return plans_.at<Plan>(whole(name));
  }

  /// To be called last, as it refuses any argument that has not been read.
  template <class CallOptions = SolverOptions>
  CallOptions ready(CallOptions options = {}) const {
    require_all_read();
    options.check_finite = true;
    options.progress = progress_;
    return options;
  }

  /// Waits for the device, and returns the results in host memory.
  Record finish();

 private:
  template <class T, int Rank>
  static Span<T, Rank> span_of(const Array& array) {
    typename Span<T, Rank>::Sizes extents{};
    typename Span<T, Rank>::Sizes strides{};
    std::copy(array.extents.begin(), array.extents.end(), extents.begin());
    std::copy(array.strides.begin(), array.strides.end(), strides.begin());
    return {static_cast<T*>(array.data), extents, strides, Reach::of<Device::memory_space>()};
  }

  bool all_single(std::initializer_list<const char*> names);
  Array stage_input(const std::string& name, Array given, Type type);
  Array stage_output(const std::string& name, Type type, std::vector<std::int64_t> extents);

  struct Download {
    Array host;
    const char* device;
  };

  Plans& plans_;
  Progress progress_;
  Allocator allocate_;
  Options no_workspace_;
  detail::Scratch<Device> scratch_{Device{}, no_workspace_};
  std::vector<Array> copies_;
  std::vector<Download> downloads_;
  Record results_;
};

}  // namespace pairfold::bindings
