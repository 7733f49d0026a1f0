// results = pairfold_gateway(operation, arguments) turns a struct into an AsyncCall's arguments,
// and its results into a struct. pairfold_gateway(handle) releases a plan, and
// pairfold_gateway(operation) describes its options.
#include <mex.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>

#include <pairfold/error.hpp>

#include "operations/arrays.hpp"
#include "operations/worker.hpp"

namespace pairfold::operations {
namespace {

constexpr int most_nesting = 4;

std::string text_of(const mxArray* given, const std::string& name) {
  char* characters =
      given != nullptr && mxIsChar(given) && mxGetM(given) <= 1 ? mxArrayToString(given) : nullptr;
  if (characters == nullptr) throw Error("pairfold: " + name + " must be one line of text");
  std::string text = characters;
  mxFree(characters);
  return text;
}

Type type_of(const mxArray* given, const std::string& name) {
  const bool complex = mxIsComplex(given);
  if (!mxIsSparse(given)) {
    if (mxIsDouble(given)) return complex ? Type::complex128 : Type::float64;
    if (mxIsSingle(given)) return complex ? Type::complex64 : Type::float32;
    if (mxIsInt16(given) && !complex) return Type::int16;
    if (mxIsLogical(given)) return Type::boolean;
  }
  throw Error("pairfold: " + name + " must be a full array of double, single or int16");
}

Array array_of(const mxArray* given, const std::string& name) {
  const mwSize* sizes = mxGetDimensions(given);
  // Not mxGetComplexSingles and its like, some of which Octave 7 refuses.
  Array array{
      type_of(given, name), mxGetData(given), {sizes, sizes + mxGetNumberOfDimensions(given)}};
  std::int64_t stride = 1;
  for (const std::int64_t extent : array.extents)
    array.strides.push_back(std::exchange(stride, stride * extent));
  return array;
}

Value value_of(const mxArray* given, const std::string& name, int depth) {
  if (mxIsChar(given)) return text_of(given, name);
  if (mxIsCell(given)) {
    std::vector<std::string> texts;
    for (std::size_t k = 0; k < mxGetNumberOfElements(given); ++k)
      texts.push_back(text_of(mxGetCell(given, k), "each cell of " + name));
    return texts;
  }
  if (!mxIsStruct(given) || depth == most_nesting) return array_of(given, name);
  std::vector<Record> records(mxGetNumberOfElements(given));
  for (std::size_t k = 0; k < records.size(); ++k) {
    for (int f = 0; f < mxGetNumberOfFields(given); ++f) {
      const std::string field = mxGetFieldNameByNumber(given, f);
      const mxArray* member = mxGetFieldByNumber(given, k, f);
      const bool left_out =
          member == nullptr || (mxIsDouble(member) && mxGetM(member) == 0 && mxGetN(member) == 0);
      if (!left_out) records[k].push_back({field, value_of(member, field, depth + 1)});
    }
  }
  return records;
}

mxArray* to_matlab(const std::string& text) { return mxCreateString(text.c_str()); }

mxArray* to_matlab(const std::vector<std::string>& texts) {
  mxArray* cells = mxCreateCellMatrix(texts.size(), 1);
  for (std::size_t k = 0; k < texts.size(); ++k) mxSetCell(cells, k, to_matlab(texts[k]));
  return cells;
}

/// Brings its own memory, because Octave 7 allocates only half of a complex array.
mxArray* numeric_array(const Array& array, const std::vector<mwSize>& sizes) {
  const bool single = array.type == Type::float32 || array.type == Type::complex64;
  const mxClassID kind = array.type == Type::int16 ? mxINT16_CLASS
                         : single                  ? mxSINGLE_CLASS
                                                   : mxDOUBLE_CLASS;
  mxArray* result = mxCreateNumericMatrix(0, 0, kind, is_complex(array.type) ? mxCOMPLEX : mxREAL);
  mxSetDimensions(result, sizes.data(), sizes.size());
  const std::size_t bytes = array.size() * bytes_of(array.type);
  if (bytes == 0) return result;
  void* data = array.owner ? std::memcpy(mxMalloc(bytes), array.data, bytes) : array.data;
  if (array.type == Type::int16) mxSetInt16s(result, static_cast<mxInt16*>(data));
  if (array.type == Type::float32) mxSetSingles(result, static_cast<mxSingle*>(data));
  if (array.type == Type::float64) mxSetDoubles(result, static_cast<mxDouble*>(data));
  if (array.type == Type::complex64)
    mxSetComplexSingles(result, static_cast<mxComplexSingle*>(data));
  if (array.type == Type::complex128)
    mxSetComplexDoubles(result, static_cast<mxComplexDouble*>(data));
  return result;
}

/// Vectors become columns, and whole numbers doubles, but for 16-bit samples.
mxArray* to_matlab(Array array) {
  std::vector<mwSize> sizes(array.extents.begin(), array.extents.end());
  sizes.resize(std::max<std::size_t>(sizes.size(), 2), 1);
  const bool logical = array.type == Type::boolean;
  const Type type =
      array.type < Type::float32 && array.type != Type::int16 ? Type::float64 : array.type;
  if (type != array.type || !std::is_sorted(array.strides.begin(), array.strides.end())) {
    std::reverse(array.extents.begin(), array.extents.end());
    std::reverse(array.strides.begin(), array.strides.end());
    array = converted(array, type);
  }
  if (logical) {
    mxArray* result = mxCreateLogicalArray(sizes.size(), sizes.data());
    std::copy_n(static_cast<const double*>(array.data), array.size(), mxGetLogicals(result));
    return result;
  }
  return numeric_array(array, sizes);
}

mxArray* to_matlab(const std::vector<Record>& records) {
  std::vector<const char*> names;
  if (!records.empty()) {
    for (const Field& field : records.front()) names.push_back(field.name.c_str());
  }
  mxArray* structs =
      mxCreateStructMatrix(1, records.size(), static_cast<int>(names.size()), names.data());
  for (std::size_t k = 0; k < records.size(); ++k) {
    for (const Field& field : records[k]) {
      mxSetField(structs, k, field.name.c_str(),
                 std::visit([](const auto& value) { return to_matlab(value); }, field.value));
    }
  }
  return structs;
}

void serve(mxArray** results, int count, const mxArray** given) {
  if (count == 1 && mxIsDouble(given[0]) && mxGetNumberOfElements(given[0]) == 1) {
    return release_plan(static_cast<std::int64_t>(mxGetScalar(given[0])));
  }
  if (count == 1 && mxIsChar(given[0])) {
    results[0] = to_matlab(describe_options(text_of(given[0], "the operation")));
    return;
  }
  if (count != 2 || !mxIsStruct(given[1]) || mxGetNumberOfElements(given[1]) != 1) {
    throw Error("pairfold: the gateway takes a name and a struct");
  }
  AsyncCall running(text_of(given[0], "the operation"),
                    std::get<std::vector<Record>>(value_of(given[1], "the arguments", 0)).front(),
                    Language::matlab, [](std::size_t bytes) { return mxMalloc(bytes); });
  results[0] = to_matlab(std::vector<Record>{running.result()});
}

}  // namespace
}  // namespace pairfold::operations

void mexFunction(int /*nlhs*/, mxArray** plhs, int nrhs, const mxArray** prhs) {
  // Kokkos can start only once in a process, so `clear all` must not unload it.
  if (!mexIsLocked()) {
    mexLock();
    mexAtExit(pairfold::operations::shut_down);
  }
  // An error leaves this function without unwinding, so nothing with a destructor may be alive.
  char message[2048];
  const char* identifier = "pairfold:failure";
  try {
    return pairfold::operations::serve(plhs, nrhs, prhs);
  } catch (const std::exception& error) {
    if (dynamic_cast<const pairfold::Error*>(&error) != nullptr) identifier = "pairfold:input";
    std::snprintf(message, sizeof message, "%s", error.what());
  }
  mexErrMsgIdAndTxt(identifier, "%s", message);
}
