#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>

#include <pairfold/runtime.hpp>

namespace {

/// Starts Kokkos only when tests run, so that they can be listed on a machine with no GPU.
class KokkosEnvironment : public testing::Environment {
  void SetUp() override { runtime_.emplace(); }
  void TearDown() override { runtime_.reset(); }

  std::optional<pairfold::Runtime> runtime_;
};

}  // namespace

int main(int argc, char** argv) {
  setenv("PAIRFOLD_DEVICE_SPEEDUP", "1",
         1);  // so that a device takes the far field where a CPU does
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new KokkosEnvironment);
  return RUN_ALL_TESTS();
}
