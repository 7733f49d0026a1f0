#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <string>

#include <pairfold/backends/queue.hpp>
#include <pairfold/error.hpp>
#include <pairfold/options.hpp>
#include <pairfold/span.hpp>

namespace pairfold::detail {

/// The most targets, sources or problems in one call: an Index, with room for a tile's padding.
inline constexpr std::int64_t most_items = 2'000'000'000;

/// One public call: a profiling region, and checks whose messages carry the call's name.
class Call {
 public:
  /// In a shape, an extent that may be anything up to `most_items`.
  static constexpr std::int64_t any = -1;

  explicit Call(const char* name);
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  Call(Call&&) = delete;
  Call& operator=(Call&&) = delete;

  const char* name() const { return name_; }

  [[noreturn]] void fail(const std::string& problem) const;

  /// Fails with "`argument` is `value` but must be `rule`", also if the value is not finite.
  void require(const char* argument, double value, bool valid, const char* rule) const {
    if (!valid || !std::isfinite(value)) refuse(argument, value, rule);
  }

  void require_share(const char* argument, double value) const {
    require(argument, value, value >= 0 && value < 1, "at least 0 and below 1");
  }

  void require_tolerance(double tolerance) const { require_share("tolerance", tolerance); }

  void require_reach(const char* argument, bool reachable, const char* space) const;

  /// Checks an array's shape, and that the execution space can address it.
  template <class ExecutionSpace, class T, int Rank>
  void require_array(const ExecutionSpace& /*space*/, const char* argument,
                     const Span<T, Rank>& array, std::initializer_list<std::int64_t> shape) const {
    require_shape(argument, array.extents().data(), shape);
    require_reach(argument, array.size() == 0 || array.reach().template includes<ExecutionSpace>(),
                  ExecutionSpace::name());
  }

  /// Calls the progress callback, which must be set, and throws Cancelled if it says so.
  void report(const Progress& progress, double done) const;

  /// Waits for the space and reports that `done` of `all` parts are, if there is a callback.
  template <class ExecutionSpace>
  void report_after(const ExecutionSpace& space, const Progress& progress, std::int64_t done,
                    std::int64_t all) const {
    if (!progress) return;
    backends::wait(space);
    report(progress, static_cast<double>(done) / static_cast<double>(all));
  }

 private:
  [[noreturn]] void refuse(const char* argument, double value, const char* rule) const;
  void require_shape(const char* argument, const std::int64_t* extents,
                     std::initializer_list<std::int64_t> shape) const;

  const char* name_;
};

/// A number for a message, to at most this many significant digits.
std::string number_text(double value, int digits = 3);

/// Whether an optional array was left out, as opposed to given with no rows.
template <class T, int Rank>
bool left_out(const Span<T, Rank>& array) {
  return array.extents() == typename Span<T, Rank>::Sizes{};
}

}  // namespace pairfold::detail
