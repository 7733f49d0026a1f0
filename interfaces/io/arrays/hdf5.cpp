#include <pairfold/io/hdf5.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "hdf5_objects.hpp"
#include "npy_header.hpp"

#include <cmath>
#include <sstream>

namespace pairfold::io {

namespace {

/// Each name is made short and printable on its own, so that the last one shows.
std::string quoted_path(const std::string& path) {
  std::string text;
  std::istringstream steps(path);
  for (std::string step; std::getline(steps, step, '/');) {
    if (!text.empty()) text.back() = '/';
    text += in_quotes(step).substr(text.empty() ? 0 : 1);
  }
  return text.empty() ? "the file" : text;
}

}  // namespace

bool is_hdf5(const std::filesystem::path& path) {
  const detail::Silence silence;
  return H5Fis_hdf5(path.c_str()) > 0;
}

Hdf5Object::Hdf5Object(const std::filesystem::path& path) : file_(path) {
  const detail::Silence silence;
  detail::register_hdf5_filters();
  const detail::Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  handle_ = std::make_shared<detail::Handle>(H5Oopen(file, "/", H5P_DEFAULT));
  if (*handle_ < 0) fail(path, "this HDF5 file is cut short, damaged, or still being written");
}

bool Hdf5Object::is_group() const { return detail::is_group(*handle_); }

std::vector<std::string> Hdf5Object::members() const {
  if (!is_group()) return {};
  const detail::Silence silence;
  auto names = detail::hard_links_of(*handle_);
  if (!names) refuse("is damaged");
  std::stable_sort(names->begin(), names->end(),
                   [](const auto& a, const auto& b) { return a.size() < b.size(); });
  return std::move(*names);
}

std::optional<Hdf5Object> Hdf5Object::find(const std::string& path) const {
  const detail::Silence silence;
  Hdf5Object object = *this;
  std::istringstream steps(path);
  for (std::string step; std::getline(steps, step, '/');) {
    if (step.empty()) continue;
    const hid_t group = *object.handle_;
    const htri_t exists = object.is_group() ? H5Lexists(group, step.c_str(), H5P_DEFAULT) : 0;
    if (exists == 0) return {};
    object.name_ += (object.name_.empty() ? "" : "/") + step;
    H5L_info_t link{};
    if (H5Lget_info(group, step.c_str(), &link, H5P_DEFAULT) < 0) object.refuse("is damaged");
    if (link.type != H5L_TYPE_HARD) object.refuse("is a link, and links are not followed");
    object.handle_ = std::make_shared<detail::Handle>(H5Oopen(group, step.c_str(), H5P_DEFAULT));
    if (*object.handle_ < 0) object.refuse("is damaged");
  }
  return object;
}

Hdf5Object Hdf5Object::at(const std::string& path) const {
  std::optional<Hdf5Object> found = find(path);
  if (!found) refuse("has no " + in_quotes(path));
  return std::move(*found);
}

std::string Hdf5Object::attribute(const std::string& name) const {
  const detail::Silence silence;
  return detail::text_attribute(*handle_, name.c_str());
}

std::unique_ptr<StoredArray> Hdf5Object::array() const {
  const detail::Silence silence;
  H5Iinc_ref(*handle_);
  auto stored =
      detail::array_in_dataset(detail::Handle(hid_t{*handle_}), file_, quoted_path(name_));
  if (!stored) refuse("is not an array of numbers");
  return stored;
}

NpyArray Hdf5Object::numbers(bool allow_infinity) const {
  const std::unique_ptr<StoredArray> stored = array();
  if (stored->is_complex) refuse("must be real");
  const Shape& shape = stored->shape;
  std::vector<double> values(detail::count_elements(shape, file_));
  stored->read(Shape(shape.size()), shape, SampleType::float64, values.data());
  for (const double value : values) {
    if (std::isnan(value) || (std::isinf(value) && !allow_infinity)) refuse("is not finite");
  }
  return {shape, std::move(values), {}};
}

double Hdf5Object::number(bool allow_infinity) const {
  const std::vector<double> values = numbers(allow_infinity).values;
  if (values.size() != 1) refuse("has " + counted(values.size(), "value") + " but must have one");
  return values[0];
}

double Hdf5Object::positive() const {
  const double value = number();
  if (value <= 0) refuse("is " + format_number(value) + " but must be above 0");
  return value;
}

double Hdf5Object::number_or(const std::string& path, double otherwise) const {
  const std::optional<Hdf5Object> found = find(path);
  return found && !found->numbers().values.empty() ? found->number() : otherwise;
}

void Hdf5Object::refuse(const std::string& problem) const {
  fail(file_, quoted_path(name_) + ' ' + problem);
}

}  // namespace pairfold::io
