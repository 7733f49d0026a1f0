// Files of version 7.3, laid out through HDF5 itself as MATLAB and hdf5storage do.
#include "interfaces/scratch_folder.hpp"
#include "mat_bytes.hpp"

#include <pairfold/io/named_arrays.hpp>

#include <gmock/gmock.h>
#include <hdf5.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace pairfold::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class MatVersion73 : public ScratchFolder {
 protected:
  MatVersion73() {
    const hid_t settings = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_userblock(settings, 512);
    file_ = H5Fcreate(path("a.mat").c_str(), H5F_ACC_TRUNC, settings, H5P_DEFAULT);
    H5Pclose(settings);
    const std::int16_t rf[] = {1, 2, 3, 4, 5, 6};
    add("RF", "int16", H5T_NATIVE_INT16, {2, 3}, rf);
  }

  // hdf5storage pads its strings with NULs, where MATLAB ends them with one.
  void mark(const char* object, const char* name, const std::string& text) const {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, text.size());
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    const hid_t space = H5Screate(H5S_SCALAR);
    const hid_t attribute =
        H5Acreate_by_name(file_, object, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, text.data());
    for (const hid_t id : {attribute, space, type}) H5Idec_ref(id);
  }

  void add(const char* name, const char* matlab_class, hid_t type,
           const std::vector<hsize_t>& shape, const void* values) const {
    const hid_t space = H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
    const hid_t dataset =
        H5Dcreate2(file_, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    if (values != nullptr) H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    for (const hid_t id : {dataset, space}) H5Idec_ref(id);
    mark(name, "MATLAB_class", matlab_class);
  }

  void add_group(const char* name, const char* matlab_class) const {
    H5Gclose(H5Gcreate2(file_, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    mark(name, "MATLAB_class", matlab_class);
  }

  void add_cell(const char* name, const char* item) const {
    add(name, "cell", H5T_STD_REF_OBJ, {1, 1}, nullptr);
    hobj_ref_t reference{};
    H5Rcreate(&reference, file_, item, H5R_OBJECT, -1);
    const hid_t cell = H5Dopen2(file_, name, H5P_DEFAULT);
    H5Dwrite(cell, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, &reference);
    H5Dclose(cell);
  }

  std::filesystem::path finish() const {
    H5Fclose(file_);
    return save("a.mat", load("a.mat").replace(124, 4, std::string("\0\2IM", 4)));
  }

  hid_t file_;
};

TEST_F(MatVersion73, ArraysAndStructsAreReadBesideAnythingElse) {
  const hid_t complex = H5Tcreate(H5T_COMPOUND, 2 * sizeof(float));
  H5Tinsert(complex, "real", 0, H5T_NATIVE_FLOAT);
  H5Tinsert(complex, "imag", sizeof(float), H5T_NATIVE_FLOAT);
  const float iq[] = {1, 2, 3, 4};
  add("IQ", "single", complex, {2, 1}, iq);
  H5Tclose(complex);
  const double fs = 2e7;
  const std::uint64_t shape[] = {0, 3};
  add_group("#refs#", "struct");
  add("#refs#/a", "double", H5T_NATIVE_DOUBLE, {1, 1}, &fs);
  add_group("f", "function_handle");
  add("label", "string", H5T_NATIVE_UINT64, {1, 2}, shape);
  add_group("param", "struct");
  add("param/empty", "double", H5T_NATIVE_UINT64, {2}, shape);
  mark("param/empty", "MATLAB_empty", "1");
  add("param/fs", "double", H5T_NATIVE_DOUBLE, {1, 1}, &fs);
  add_group("param/g", "function_handle");
  add_cell("param/list", "#refs#/a");
  mark("param/list", "Python.Type", "list");
  const std::filesystem::path file = finish();

  using Kind = io::MatVariable::Kind;
  std::vector<Kind> kinds;
  for (const io::MatVariable& variable : io::list_mat(file)) kinds.push_back(variable.kind);
  EXPECT_THAT(kinds,
              ElementsAre(Kind::numbers, Kind::numbers, Kind::other, Kind::other, Kind::structure));
  EXPECT_THAT(io::read_mat_array(file, "RF").shape, ElementsAre(3, 2));
  EXPECT_THAT(io::read_mat_array(file, "RF").values, ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_THAT(io::read_mat_array(file, "IQ").values, ElementsAre(1, 3));
  EXPECT_THAT(io::read_mat_array(file, "IQ").imaginary, ElementsAre(2, 4));
  const auto fields = io::read_mat_struct(file, "param");
  ASSERT_EQ(fields.size(), 4U);
  EXPECT_THAT(fields[0].array.value().shape, ElementsAre(0, 3));
  EXPECT_THAT(fields[1].array.value().values, ElementsAre(fs));
  EXPECT_FALSE(fields[2].array);
  EXPECT_THAT(fields[3].array.value().values, ElementsAre(fs));
  EXPECT_THAT(error_from([&] { io::read_mat_array(file, "label"); }),
              HasSubstr("not a full array"));
}

TEST_F(MatVersion73, ACellOrAStructThatHoldsItselfIsRefused) {
  add_cell("c", "c");
  add_group("param", "struct");
  H5Lcreate_hard(file_, "param", file_, "param/again", H5P_DEFAULT, H5P_DEFAULT);
  const std::filesystem::path file = finish();
  EXPECT_THAT(error_from([&] { io::list_mat(file); }),
              HasSubstr("\"c\" is damaged: it holds itself"));
  EXPECT_THAT(error_from([&] { io::read_mat_struct(file, "param"); }), HasSubstr("holds itself"));
}

class MatVersion5 : public ScratchFolder {};

TEST_F(MatVersion5, AFunctionHandleOrAnObjectMayLieBesideTheData) {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler matio_leaks;  // 1.5.23 never frees what a function handle holds
#endif
  const std::string one = mat::array(mat::doubles, {1, 1}, mat::ones(1));
  const std::string handle =
      mat::array(16, {1, 1}, mat::array(mat::structure, {1, 1}, mat::one_field() + one), "f");
  const std::string object =
      mat::element(14, mat::element(6, mat::words({17, 0})) + mat::element(1, "") +
                           mat::element(1, "MCOS") + mat::element(1, "string") + one);
  const std::string param = mat::array(mat::structure, {1, 1}, mat::one_field() + object, "param");
  const std::string rf = mat::array(mat::doubles, {1, 2}, mat::ones(2), "RF");
  save("a.mat", mat::file(handle + mat::compressed(param) + rf + one));
  EXPECT_EQ(io::list_mat(path("a.mat")).size(), 3U);
  EXPECT_THAT(io::read_mat_array(path("a.mat"), "RF").values, ElementsAre(1, 1));
  EXPECT_FALSE(io::read_mat_struct(path("a.mat"), "param").at(0).array);
}

}  // namespace
}  // namespace pairfold::test
