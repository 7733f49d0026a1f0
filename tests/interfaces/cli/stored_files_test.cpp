// What an earlier release stored gives the results that it gave then.
#include "program.hpp"

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

class StoredFiles : public Program {
 protected:
  static std::string stored(const std::string& name) {
    return shell_word(generated_case("stored/" + name));
  }

  void expect_result(const std::string& arguments, const std::string& name, double limit) const {
    const io::Table expected = io::read_table(generated_case("stored/" + name));
    const io::Table found = result(arguments);
    EXPECT_EQ(found.names(), expected.names());
    EXPECT_THAT(found.values(), testing::Pointwise(testing::DoubleNear(limit), expected.values()));
  }
};

TEST_F(StoredFiles, TransformsOfVersion1) {
  for (const std::string name : {"transform_rigid", "transform_affine", "transform_nonrigid"}) {
    expect_result("transform " + stored(name + ".json") + " --points " + stored("points.csv"),
                  name + "_moved.csv", 1e-9);
  }
}

TEST_F(StoredFiles, BeamformParametersOfVersion1) {
  expect_result("beamform " + stored("rf.npy") + " --params " + stored("beamform_parameters.json") +
                    " --x=-0.001:0.001:5 --z 0.0048:0.0052:5 --method fourier",
                "beamform_image.csv", 1e-6);
}

}  // namespace
}  // namespace pairfold::test
