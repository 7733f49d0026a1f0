#include <pairfold/detail/call.hpp>

#include <cmath>
#include <sstream>

namespace pairfold::detail {
namespace {

std::string describe(const std::int64_t* extents, std::size_t rank) {
  std::string text;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (axis > 0) text += " x ";
    text += extents[axis] == Call::any ? "N" : std::to_string(extents[axis]);
  }
  return text;
}

}  // namespace

std::string number_text(double value, int digits) {
  std::ostringstream text;
  text.precision(digits);
  text << value;
  return text.str();
}

Call::Call(const char* name) : name_(name) { Kokkos::Profiling::pushRegion(name); }

Call::~Call() { Kokkos::Profiling::popRegion(); }

void Call::fail(const std::string& problem) const { throw Error(name_ + (": " + problem)); }

void Call::refuse(const char* argument, double value, const char* rule) const {
  fail(argument + (" is " + number_text(value, 15)) + " but must be " +
       (std::isfinite(value) ? rule : "finite"));
}

void Call::require_reach(const char* argument, bool reachable, const char* space) const {
  if (!reachable) fail(std::string(argument) + " is in memory that " + space + " cannot address");
}

void Call::require_shape(const char* argument, const std::int64_t* extents,
                         std::initializer_list<std::int64_t> shape) const {
  const std::int64_t* extent = extents;
  for (const std::int64_t wanted : shape) {
    const bool in_range = *extent >= 0 && *extent <= most_items;
    if (!in_range || (wanted != any && wanted != *extent)) {
      fail(argument + (" has shape " + describe(extents, shape.size())) +
           (in_range ? " but must have shape " + describe(shape.begin(), shape.size())
                     : " but an extent must be from 0 to " + std::to_string(most_items)));
    }
    ++extent;
  }
}

void Call::report(const Progress& progress, double done) const {
  if (!progress(done)) throw Cancelled(name_ + std::string(": cancelled"));
}

}  // namespace pairfold::detail
