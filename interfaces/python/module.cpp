// pairfold._core: turns dicts of arrays into an AsyncCall's arguments, and its results into dicts.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <complex>
#include <utility>

#include <pairfold/error.hpp>

#include "operations/worker.hpp"

namespace nb = nanobind;

namespace pairfold::operations {
namespace {

using Input = nb::ndarray<nb::ro>;

/// In the order of `Type`.
const nb::dlpack::dtype dtypes[] = {nb::dtype<bool>(),
                                    nb::dtype<std::int16_t>(),
                                    nb::dtype<std::int32_t>(),
                                    nb::dtype<std::int64_t>(),
                                    nb::dtype<float>(),
                                    nb::dtype<double>(),
                                    nb::dtype<std::complex<float>>(),
                                    nb::dtype<std::complex<double>>()};

/// Text that came from a file or a file name need not be UTF-8.
nb::object to_python(const std::string& text) {
  return nb::steal(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

nb::object to_python(const Array& array) {
  auto* owner = new std::shared_ptr<void>(array.owner);
  const nb::capsule capsule(
      owner, [](void* held) noexcept { delete static_cast<std::shared_ptr<void>*>(held); });
  const std::vector<std::size_t> shape(array.extents.begin(), array.extents.end());
  if (array.on_device()) {
    return nb::ndarray<nb::array_api>(array.data, shape.size(), shape.data(), capsule,
                                      array.strides.data(), dtypes[static_cast<int>(array.type)],
                                      array.device.type, array.device.number)
        .cast();
  }
  const nb::object result =
      nb::ndarray<nb::numpy>(array.data, shape.size(), shape.data(), capsule, array.strides.data(),
                             dtypes[static_cast<int>(array.type)])
          .cast();
  return shape.empty() ? result.attr("item")() : result;
}

nb::object to_python(const Record& record);

template <class Item>
nb::object list_of(const std::vector<Item>& items) {
  nb::list list;
  for (const Item& item : items) list.append(to_python(item));
  return std::move(list);
}
nb::object to_python(const std::vector<std::string>& texts) { return list_of(texts); }
nb::object to_python(const std::vector<Record>& records) { return list_of(records); }

nb::object to_python(const Record& record) {
  nb::dict dict;
  for (const Field& field : record) {
    dict[field.name.c_str()] =
        std::visit([](const auto& value) { return to_python(value); }, field.value);
  }
  return std::move(dict);
}

std::string text_of(nb::handle bytes) {
  const auto text = nb::cast<nb::bytes>(bytes);
  return {text.c_str(), text.size()};
}

backends::DeviceId device_of(const std::string& name, const Input& input) {
  switch (input.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
      return {};
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
      return {backends::DeviceId::cuda, input.device_id()};
    case nb::device::oneapi::value:
      return {backends::DeviceId::oneapi, input.device_id()};
    default:
      throw Error("pairfold: " + name + " is on a device that is not supported");
  }
}

/// Holds the caller's arrays until its call has ended. The worker thread never touches Python.
class PythonCall {
 public:
  PythonCall(const std::string& operation, const nb::dict& arguments)
      : running_(operation, record_of(arguments), Language::python) {}

  AsyncCall& running() { return running_; }

 private:
  Record record_of(const nb::dict& dict) {
    Record record;
    for (const auto [key, value] : dict) {
      const auto name = nb::cast<std::string>(key);
      record.push_back({name, value_of(name, value)});
    }
    return record;
  }

  /// Text comes as bytes, texts as a tuple, and records as a list.
  Value value_of(const std::string& name, nb::handle value) {
    if (nb::isinstance<nb::bytes>(value)) return text_of(value);
    if (nb::isinstance<nb::tuple>(value)) {
      std::vector<std::string> texts;
      for (const nb::handle item : value) texts.push_back(text_of(item));
      return texts;
    }
    if (!nb::isinstance<nb::list>(value)) return array_of(name, value);
    std::vector<Record> records;
    for (const nb::handle item : value) records.push_back(record_of(nb::cast<nb::dict>(item)));
    return records;
  }

  Array array_of(const std::string& name, nb::handle value) {
    Input& input = held_.emplace_back();
    const auto* dtype = nb::try_cast(value, input, false)
                            ? std::find(std::begin(dtypes), std::end(dtypes), input.dtype())
                            : std::end(dtypes);
    if (dtype == std::end(dtypes))
      throw Error("pairfold: " + name + " is not an array of a type that can be read");
    Array array{static_cast<Type>(dtype - std::begin(dtypes)),
                const_cast<void*>(input.data()),
                {},
                {},
                device_of(name, input)};
    for (std::size_t axis = 0; axis < input.ndim(); ++axis) {
      array.extents.push_back(static_cast<std::int64_t>(input.shape(axis)));
      array.strides.push_back(input.stride(axis));
    }
    return array;
  }

  std::vector<Input> held_;
  AsyncCall running_;
};

void raise_value_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetObject(PyExc_ValueError, to_python(std::string(error.what())).ptr());
  }
}

}  // namespace
}  // namespace pairfold::operations

NB_MODULE(_core, module) {
  using pairfold::operations::PythonCall;
  nb::set_leak_warnings(false);  // a daemon thread may still hold a running at exit
  nb::register_exception_translator(pairfold::operations::raise_value_error);
  module.attr("version") = PAIRFOLD_VERSION;
  nb::class_<PythonCall>(module, "AsyncCall")
      .def(nb::init<const std::string&, const nb::dict&>())
      .def("descriptor", [](PythonCall& self) { return self.running().descriptor(); })
      .def("cancel", [](PythonCall& self) { self.running().cancel(); })
      .def("result", [](PythonCall& self) {
        return pairfold::operations::to_python(self.running().result());
      });
  module.def("describe_options", [](const std::string& operation) {
    return pairfold::operations::to_python(pairfold::operations::describe_options(operation));
  });
  module.def("release_plan", pairfold::operations::release_plan);
  module.def("shut_down", pairfold::operations::shut_down);
}
