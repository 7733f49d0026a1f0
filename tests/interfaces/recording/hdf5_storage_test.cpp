// HDF5 files that are packed, lead to other files, or are damaged.
#include "hdf5_formats.hpp"

#include <lzf.h>
#ifdef PAIRFOLD_WITH_BLOSC
#include <blosc.h>
#endif

namespace pairfold::test {
namespace {

using testing::HasSubstr;

TEST_F(Hdf5Formats, ChunksOfLzfAndBloscAreUnpacked) {
  std::vector<std::int16_t> samples(800);
  for (std::size_t k = 0; k < samples.size(); ++k) samples[k] = static_cast<std::int16_t>(k % 50);
  const auto save_packed = [&](H5Z_filter_t filter, const std::vector<unsigned>& values,
                               const std::string& packed) {
    // Reading has registered it as a filter that cannot pack.
    if (H5Zfilter_avail(filter) > 0) H5Zunregister(filter);
    const hid_t settings = H5Pcreate(H5P_DATASET_CREATE);
    const hsize_t chunk[] = {200, 4};
    const hsize_t corner[] = {0, 0};
    H5Pset_chunk(settings, 2, chunk);
    H5Pset_filter(settings, filter, H5Z_FLAG_OPTIONAL, values.size(), values.data());
    const Hdf5Writer file(path("a.h5"));
    file.array("rf", {200, 4}, {}, H5T_NATIVE_INT16, settings);
    const hid_t dataset = H5Dopen2(file.file, "rf", H5P_DEFAULT);
    H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, corner, packed.size(), packed.data());
    H5Dclose(dataset);
    H5Pclose(settings);
  };
  const std::string json = R"("fs": 2e7, "fc": 5e6, "c": 1540, "pitch": 3e-4, "tx_angles": 0)";
  const auto expect_unpacked = [&](H5Z_filter_t filter, const std::vector<unsigned>& values,
                                   const std::string& packed) {
    save_packed(filter, values, packed);
    const io::FrameBlock block = open("a.h5", json, "rf").read(0, 1, io::SampleType::int16);
    EXPECT_TRUE(
        std::equal(samples.begin(), samples.end(), static_cast<std::int16_t*>(block.values.get())));
    save_packed(filter, values, packed.substr(0, packed.size() - 9));
    EXPECT_THAT(problem("a.h5", json, "rf"), HasSubstr(R"("rf" is damaged)"));
  };
  std::string packed(2000, '\0');
  expect_unpacked(
      32000, {4, 261, 1600},
      packed.substr(0, lzf_compress(samples.data(), 1600, packed.data(), packed.size())));
#ifdef PAIRFOLD_WITH_BLOSC
  const int size = blosc_compress_ctx(7, BLOSC_BITSHUFFLE, 2, 1600, samples.data(), packed.data(),
                                      packed.size(), "zstd", 0, 1);
  expect_unpacked(32001, {2, 2, 2, 1600, 7, 2, 5}, packed.substr(0, size));
#endif
  save_packed(40000, {}, packed);
  EXPECT_THAT(problem("a.h5", json, "rf"), HasSubstr("filter 40000, which this build lacks"));
}

TEST_F(Hdf5Formats, NothingLeadsOutOfTheFile) {
  save_picmus(false);
  std::filesystem::copy_file(path("a.h5"), path("other.h5"));
  const std::string name = picmus + "sound_speed";
  {
    const Hdf5Writer file(path("a.h5"));
    file.remove(name);
    H5Lcreate_external(path("other.h5").c_str(), name.c_str(), file.file, name.c_str(), H5P_DEFAULT,
                       H5P_DEFAULT);
  }
  EXPECT_THAT(problem("a.h5"), HasSubstr("sound_speed\" is a link"));
  const hid_t settings = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_external(settings, path("other.bin").c_str(), 0, 4);
  Hdf5Writer(path("a.h5")).array(name, {1}, {speed}, H5T_NATIVE_FLOAT, settings);
  H5Pclose(settings);
  EXPECT_THAT(problem("a.h5"), HasSubstr("keeps its values in another file"));
}

TEST_F(Hdf5Formats, BadFilesGetOneLine) {
  save_picmus(false);
  const std::string whole = load("a.h5");
  for (const std::size_t kept : {std::size_t{20}, whole.size() / 2, whole.size() - 1}) {
    save("b.h5", whole.substr(0, kept));
    EXPECT_THAT(problem("b.h5"), HasSubstr("b.h5: this HDF5 file is cut short"));
  }
  save("b.npy", whole);
  EXPECT_EQ(open("b.npy").acquisition.waves.size(), 3);
  save("b.uff", "x,y\n1,2\n");
  EXPECT_THAT(problem("b.uff"), HasSubstr("this is not a NumPy .npy file, a MATLAB file"));

  const auto with = [&](const std::string& name, const io::Shape& shape,
                        const std::vector<double>& values) {
    Hdf5Writer(save("b.h5", whole)).array(picmus + name, shape, values);
    return problem("b.h5");
  };
  EXPECT_THAT(with("angles", {2}, {0, 0.1}), HasSubstr("but the parameters have 2 waves"));
  EXPECT_THAT(with("angles", {3}, {-12, 0, 12}), HasSubstr("must be in radians"));
  EXPECT_THAT(with("probe_geometry", {3, 1}, {0, 0, 0}),
              HasSubstr("16 channels, but the probe has 1 element"));
  EXPECT_THAT(with("modulation_frequency", {1}, {5e6}), HasSubstr("is IQ, but it is real"));
  EXPECT_THAT(with("sound_speed", {1}, {NAN}), HasSubstr("sound_speed\" is not finite"));
  EXPECT_THAT(with("data/imag", {1}, {0}), HasSubstr("the shape of \"real\""));
  EXPECT_THAT(with("data/real", {3, 16, 240}, {}), HasSubstr("were never written"));
  EXPECT_THAT(with("data/real", {1000, 1000, 100000}, {}), HasSubstr("over the limit"));
  EXPECT_THAT(with("data", {1}, {0}), HasSubstr("has no channel data of PICMUS, UFF, zea or pybf"));
  EXPECT_THAT(problem("a.h5", R"("pitch": 2e-4)"), HasSubstr("needs the waves too"));
}

}  // namespace
}  // namespace pairfold::test
