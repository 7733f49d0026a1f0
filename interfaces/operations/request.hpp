#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <functional>
#include <optional>

#include <pairfold/approximation.hpp>
#include <pairfold/arena.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>

#include "arguments.hpp"
#include "arrays.hpp"
#include "option_table.hpp"
#include "plans.hpp"

namespace pairfold::operations {

struct Arithmetic {
  enum class Precision { float64, float32 };
  std::optional<Precision> precision;
  bool check_finite = true;
};

/// `otherwise` says which precision an operation takes if none is asked for.
OptionTable<Arithmetic> precision_table(
    const char* otherwise = "float if all the data is float32 or int16, else double");

/// One call: its arrays where the device can reach them, and its results. On a CPU, an input of the
/// right type is used where it lies, and an output is written where it will be returned. If any
/// argument is on the device, the outputs stay there.
class Request : public Arguments {
 public:
  Request(const std::string& operation, const Record& arguments, const Caller& caller, Plans& plans,
          Workspace& workspace);
  ~Request();
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  const Space& space() const { return space_; }

  /// Calls `function(Real{})` in the precision asked for. Without one, that is float if some of
  /// these arrays are given, and all of those are float or int16.
  template <class Function>
  void in_precision_of(std::initializer_list<const char*> names, const Function& function) {
    std::vector<Type> types;
    for (const char* name : names) {
      if (has(name)) types.push_back(array(name).type);
    }
    in_precision_for(types, function);
  }
  /// The same for arrays of these types.
  template <class Function>
  void in_precision_for(const std::vector<Type>& types, const Function& function) {
    if (computes_in_float(types)) {
      function(float{});
    } else {
      function(double{});
    }
  }

  template <class T, int Rank>
  Span<const T, Rank> input(const std::string& name) {
    return input<T, Rank>(name, array(name, Rank));
  }
  /// An array that an operation has made from the argument `name`.
  template <class T, int Rank>
  Span<const T, Rank> input(const std::string& name, Array made) {
    return span_of<const T, Rank>(stage_input(name, std::move(made), type_of<T>()));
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

  /// The output of this name will be the argument of this name, for a caller that owns its memory.
  void write_in_place(const std::string& name) { in_place_.insert(name); }

  /// For device memory that lasts as long as the request.
  Arena& arena() { return arena_; }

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
    options.check_finite = check_finite_;
    options.workspace = reuse_.workspace;
    options.progress = caller().progress;
    options.communicator = caller().communicator;
    return options;
  }

  /// Adds a result, or replaces one.
  void set(const std::string& name, Value value);
  void note(const std::string& text) { results_.notes.push_back(reworded(text)); }
  /// Says how a sum went, if it had a tolerance.
  void note(const std::string& sum, double tolerance, const Approximation& report);
  /// The verdict's row is one of the argument `rows`.
  void judge(Verdict verdict, const std::string& rows = {});

  /// Refuses the outputs so far unless they are finite. Theirs are the rows of the argument `rows`.
  void require_finite(const std::string& what, const std::string& rows = {});

  /// An output, to give it another shape. Its values may not be there yet.
  Array& result(const std::string& name);
  /// Waits for the device, and gives an output of a call whose arguments are in host memory.
  Array& fetched(const std::string& name);

  Results finish();

 private:
  template <class T, int Rank>
  Span<T, Rank> span_of(const Array& array) const {
    typename Span<T, Rank>::Sizes extents{};
    typename Span<T, Rank>::Sizes strides{};
    std::copy(array.extents.begin(), array.extents.end(), extents.begin());
    std::copy(array.strides.begin(), array.strides.end(), strides.begin());
    return {static_cast<T*>(array.data), extents, strides, arena_.reach()};
  }

  bool computes_in_float(const std::vector<Type>& types);
  Array narrowed(const std::string& name, const Array& given, Type type) const;
  Array stage_input(const std::string& name, Array given, Type type);
  Array stage_output(const std::string& name, Type type, std::vector<std::int64_t> extents);
  Array given_output(const std::string& name, Type type, const std::vector<std::int64_t>& extents);
  void find_device_arrays(const Record& record);
  void require_on_own_device(const std::string& name, const Array& given) const;
  template <class Real>
  std::int64_t first_not_finite(const Array& array, const void* on_device) const;
  void download();

  struct Output {
    Array returned;
    void* device;
  };

  Plans& plans_;
  Space space_ = default_space();
  Options reuse_;
  Arena arena_{space_, reuse_};
  bool stays_on_device_ = false;
  bool check_finite_ = true;
  std::set<std::string> in_place_;
  std::vector<Array> inputs_;
  std::vector<Output> pending_;
  Results results_;
};

}  // namespace pairfold::operations
