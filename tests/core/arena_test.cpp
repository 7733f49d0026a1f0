#include <pairfold/arena.hpp>

#include <numeric>

#include "support/common.hpp"

namespace pairfold::test {
namespace {

TEST(SpanParts, AddressTheElementsOfTheWhole) {
  std::vector<int> values(std::size_t{4} * 5 * 6);
  std::iota(values.begin(), values.end(), 0);
  const Span<int, 3> whole(values.data(), {4, 5, 6});
  const auto backwards = whole.slice(2, 5, 3, -2);
  const auto turned = whole.transposed(0, 2);
  const auto sheet = whole.layer(1, 3);
  EXPECT_THAT(backwards.extents(), testing::ElementsAre(4, 5, 3));
  EXPECT_THAT(turned.extents(), testing::ElementsAre(6, 5, 4));
  EXPECT_THAT(sheet.extents(), testing::ElementsAre(4, 6));
  for (int i = 0; i < 4; ++i) {
    for (int k = 0; k < 3; ++k) {
      EXPECT_EQ(backwards(i, 1, k), 30 * i + 6 + 5 - 2 * k);
      EXPECT_EQ(turned(k, 2, i), 30 * i + 12 + k);
      EXPECT_EQ(sheet(i, k), 30 * i + 18 + k);
    }
  }
  EXPECT_EQ((Span<int, 2>{}.slice(1, -1, 0, -1).data()), nullptr);
}

TEST(Arenas, CarryValuesToTheDeviceAndBack) {
  Arena arena{Device{}};
  const std::vector<double> values{0.1, -2, nan};
  EXPECT_EQ(first_not_finite(Device{}, arena.upload(values)), 2);
  EXPECT_EQ(first_not_finite(Device{}, arena.upload(values).slice(0, 0, 2)), 2);
  EXPECT_EQ(arena.download(arena.upload_as<float>(values)).at(0), 0.1F);
  EXPECT_EQ(arena.download(arena.lend(values)).at(1), -2);
  EXPECT_EQ(arena.lend(values).data() == values.data(), arena.on_host());
}

TEST(Arenas, NestInAWorkspaceAndGiveItsMemoryBack) {
  Workspace workspace;
  const Options options{&workspace};
  Arena outer(Device{}, options);
  const auto kept = outer.upload(std::vector{1, 2, 3});
  const auto inner_array = [&] {
    return Arena(Device{}, options).upload(std::vector{7, 8}).data();
  };
  const int* const first = inner_array();
  EXPECT_EQ(inner_array(), first);
  EXPECT_THAT(outer.download(kept), testing::ElementsAre(1, 2, 3));
  EXPECT_EQ(workspace.bytes(), 5 * sizeof(int));
}

}  // namespace
}  // namespace pairfold::test
