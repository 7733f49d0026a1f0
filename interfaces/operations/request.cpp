#include "request.hpp"

#include <cstdint>

namespace pairfold::operations {
namespace {

/// Kokkos aligns a complex number to its whole size.
bool is_aligned(const Array& array) {
  return reinterpret_cast<std::uintptr_t>(array.data) % bytes_of(array.type) == 0;
}

bool is_single(Type type) { return type == Type::float32 || type == Type::complex64; }

std::string name_of(backends::DeviceId device) {
  return (device.type == backends::DeviceId::cuda ? "CUDA device " : "SYCL device ") +
         std::to_string(device.number);
}

std::string prefix_for(const std::string& operation, Language language) {
  if (language == Language::command) return {};
  return "pairfold." + operation.substr(0, operation.find('/')) + ": ";
}

}  // namespace

OptionTable<Arithmetic> precision_table(const char* otherwise) {
  return OptionTable<Arithmetic>()
      .add("check_finite", &Arithmetic::check_finite,
           "Whether arrays are scanned for NaN and infinity. On a GPU each scan costs a wait")
      .no_flag()
      .choice("precision", &Arithmetic::precision, {"double", "float"}, "Of the computation")
      .otherwise(otherwise);
}

Request::Request(const std::string& operation, const Record& arguments, const Caller& caller,
                 Plans& plans, Workspace& workspace)
    : Arguments(prefix_for(operation, caller.language), arguments, caller),
      plans_(plans),
      reuse_{&workspace} {
  find_device_arrays(arguments);
  if (stays_on_device_) Kokkos::fence();  // the arrays' maker may have used any stream
}

// After an error, kernels may still be reading the caller's memory.
Request::~Request() { arena_.wait(); }

void Request::find_device_arrays(const Record& record) {
  for (const Field& field : record) {
    if (const auto* nested = std::get_if<std::vector<Record>>(&field.value)) {
      for (const Record& inner : *nested) find_device_arrays(inner);
    }
    const auto* given = std::get_if<Array>(&field.value);
    if (given == nullptr || !given->on_device()) continue;
    require_on_own_device(field.name, *given);
    stays_on_device_ = true;
  }
}

void Request::require_on_own_device(const std::string& name, const Array& given) const {
  const backends::DeviceId own = backends::device_id();
  if (given.device.type == own.type && given.device.number == own.number) return;
  const std::string place = "is on " + name_of(given.device) + ", but pairfold runs on ";
  if (space_.is_host()) refuse(name, place + "the host");
  refuse(name, place + name_of(own) + "; move the array, or set KOKKOS_DEVICE_ID before the start");
}

/// The position in a contiguous array, or its size if there is none.
template <class Real>
std::int64_t Request::first_not_finite(const Array& array, const void* on_device) const {
  const std::int64_t parts = is_complex(array.type) ? 2 : 1;
  const Span<const Real, 1> values(static_cast<const Real*>(on_device), {parts * array.size()});
  return pairfold::first_not_finite(space_, values) / parts;
}

bool Request::computes_in_float(const std::vector<Type>& types) {
  static const OptionTable<Arithmetic> table = precision_table();
  const auto [asked, check_finite] = table.read(*this);
  check_finite_ = check_finite;
  const auto is_narrow = [](Type type) { return is_single(type) || type == Type::int16; };
  const bool in_float = asked
                            ? *asked == Arithmetic::Precision::float32
                            : !types.empty() && std::all_of(types.begin(), types.end(), is_narrow);
  if (in_float) require_within_float();
  return in_float;
}

Array Request::narrowed(const std::string& name, const Array& given, Type type) const {
  const Array wide = converted(given, is_complex(type) ? Type::complex128 : Type::float64);
  const auto* first = static_cast<const double*>(wide.data);
  const std::int64_t count = wide.size() * (is_complex(type) ? 2 : 1);
  const double* large = std::find_if(first, first + count, overflows_float);
  if (large == first + count) return converted(wide, type);
  refuse_row(name, (large - first) / (count / wide.extents.front()),
             io::format_number(*large) + " is too large for float; use `precision` double");
}

Array Request::stage_input(const std::string& name, Array given, Type type) {
  if (is_complex(given.type) && !is_complex(type)) refuse(name, "is complex but must be real");
  const bool usable = given.type == type && is_aligned(given);
  if (given.on_device()) {
    if (!usable) refuse(name, "is on a GPU, so it must have the precision of the computation");
    return given;
  }
  if (!usable) {
    const bool narrows =
        is_single(type) && (given.type == Type::float64 || given.type == Type::complex128);
    given = narrows ? narrowed(name, given, type) : converted(given, type);
  }
  inputs_.push_back(given);
  if (!space_.is_host()) {
    const Footprint footprint = footprint_of(given);
    const auto size = static_cast<std::int64_t>(bytes_of(type));
    const char* const lowest = static_cast<const char*>(given.data) + footprint.lowest * size;
    char* const device = arena_.upload(lowest, arena_.take<char>(footprint.count * size)).data();
    given.data = device - footprint.lowest * size;
  }
  return given;
}

Array Request::given_output(const std::string& name, Type type,
                            const std::vector<std::int64_t>& extents) {
  const Array& given = array(name);
  Array wanted = given;
  reshape(wanted, extents, language());
  bool fits = given.type == type && given.extents == extents && is_aligned(given);
  for (std::size_t axis = 0; fits && axis < extents.size(); ++axis) {
    fits = extents[axis] <= 1 || given.strides[axis] == wanted.strides[axis];
  }
  if (!fits)
    refuse(name, "must be " + shape_text(wanted) + ", contiguous and of the result's type");
  return wanted;
}

Array Request::stage_output(const std::string& name, Type type, std::vector<std::int64_t> extents) {
  const Array returned = in_place_.count(name) > 0 ? given_output(name, type, extents)
                         : stays_on_device_
                             ? new_device_array(type, std::move(extents), language())
                             : new_array(type, std::move(extents), language(), caller().allocate);
  set(name, returned);
  Array staged = returned;
  if (!returned.on_device() && !space_.is_host()) {
    staged.data = arena_.take<char>(returned.size() * bytes_of(type)).data();
  }
  pending_.push_back({returned, staged.data});
  return staged;
}

void Request::set(const std::string& name, Value value) {
  for (Field& field : results_.values) {
    if (field.name != name) continue;
    field.value = std::move(value);
    return;
  }
  results_.values.push_back({name, std::move(value)});
}

void Request::note(const std::string& sum, double tolerance, const Approximation& report) {
  using Method = Approximation::Method;
  if (tolerance == 0) return;
  if (report.method == Method::direct) return note(sum + " is exact, which was as quick");
  if (report.method == Method::fell_back) {
    return note(sum + " is exact, since the far field missed the tolerance");
  }
  note(sum + " has an estimated error of " + io::format_number(report.error, 2) + ", from " +
       io::format_number(100 * report.work, 2) + "% of the pairs");
}

void Request::judge(Verdict verdict, const std::string& rows) {
  if (verdict.is_sound()) return;
  const std::string place = verdict.row < 0 || rows.empty() ? "" : where(rows, verdict.row) + ": ";
  verdict.reason = prefix() + place + reworded(verdict.reason);
  results_.verdicts.push_back(std::move(verdict));
}

void Request::require_finite(const std::string& what, const std::string& rows) {
  if (!check_finite_) return;
  for (const auto& [array, device] : pending_) {
    if (array.type < Type::float32) continue;
    const bool single = is_single(array.type);
    const std::int64_t at =
        single ? first_not_finite<float>(array, device) : first_not_finite<double>(array, device);
    if (at >= array.size()) continue;
    const std::string problem = what + " is not finite; use " +
                                (single ? "`precision` double, or " : "") +
                                "units that bring the values nearer 1";
    if (rows.empty()) fail(problem);
    refuse_row(rows, at / array.strides.front() % array.extents.front(), problem);
  }
}

void Request::download() {
  for (const auto& [array, device] : std::exchange(pending_, {})) {
    if (device == array.data) continue;
    const auto bytes = array.size() * static_cast<std::int64_t>(bytes_of(array.type));
    arena_.download(Span<char, 1>(static_cast<char*>(device), {bytes}),
                    static_cast<char*>(array.data));
  }
  arena_.wait();
}

Array& Request::fetched(const std::string& name) {
  download();
  return result(name);
}

Array& Request::result(const std::string& name) {
  const auto is_it = [&](const Field& field) { return field.name == name; };
  return std::get<Array>(
      std::find_if(results_.values.begin(), results_.values.end(), is_it)->value);
}

Results Request::finish() {
  require_all_read();
  download();
  return std::move(results_);
}

}  // namespace pairfold::operations
