#include <pairfold/items.hpp>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Particle {
  Vec<double, 2> position;
  int species;
  float charge;
};

struct Charge {
  KOKKOS_FUNCTION double operator()(int species, const Particle& p) const {
    return p.species == species ? p.charge * p.position[1] : 0;
  }
};

TEST(Items, ZipBuildsAStructOfMixedMembersFromStridedViews) {
  const auto table = upload(Matrix<double>::from(3, 4, [](int i, int j) { return 10 * i + j; }));
  const auto positions = Kokkos::subview(table, Kokkos::ALL, std::pair(1, 3));
  const auto species = upload_column(column_of<int>({0, 1, 0}));
  const auto charges = upload_column(column_of<float>({1, 2, 3}));
  const Kokkos::View<double*> out("out", 2);
  reduce(Device{}, Charge{}, upload_column(column_of<int>({0, 1})),
         zip<Particle>(rows<2>(positions), species, charges), out);
  EXPECT_THAT(download(out).values, ElementsAre(1 * 2 + 3 * 22, 2 * 12));
}

// Types that the engine takes apart into lanes, and types that it must keep whole.
struct WithArray {
  double pair[2];
  bool flag;
  KOKKOS_FUNCTION static WithArray of(double x) { return {{x, 1}, true}; }
  KOKKOS_FUNCTION double value() const { return flag ? pair[0] * pair[1] : 0; }
};
struct WithBase : WithArray {
  float extra;
  KOKKOS_FUNCTION static WithBase of(double x) { return {WithArray::of(x - 1), 1}; }
  KOKKOS_FUNCTION double value() const { return WithArray::value() + extra; }
};
struct WithNineMembers {
  float a, b, c, d, e, f, g, h;
  double last;
  KOKKOS_FUNCTION static WithNineMembers of(double x) { return {0, 0, 0, 0, 0, 0, 0, 1, x}; }
  KOKKOS_FUNCTION double value() const { return h * last; }
};
class WithPrivateMember {
 public:
  KOKKOS_FUNCTION static WithPrivateMember of(double x) {
    WithPrivateMember made;
    made.x_ = x;
    return made;
  }
  KOKKOS_FUNCTION double value() const { return x_; }

 private:
  double x_ = 0;
};

template <class T>
struct Make {
  KOKKOS_FUNCTION T operator()(Index i) const { return T::of(i); }
};
struct ProductOfValues {
  template <class T>
  KOKKOS_FUNCTION double operator()(const T& x, const T& y) const {
    return x.value() * y.value();
  }
};

template <class T>
class AnyItem : public testing::Test {};
using ItemTypes = testing::Types<WithArray, WithBase, WithNineMembers, WithPrivateMember>;
TYPED_TEST_SUITE(AnyItem, ItemTypes, );

TYPED_TEST(AnyItem, ServesAsTargetAndSource) {
  const Kokkos::View<double*> out("out", 40);
  reduce(Device{}, ProductOfValues{}, computed(40, Make<TypeParam>{}),
         computed(101, Make<TypeParam>{}), out);
  EXPECT_EQ(download(out).values,
            Matrix<double>::from(40, 1, [](int i, int) { return 5050 * i; }).values);
}

struct AddTo {
  Kokkos::View<int**> totals;
  KOKKOS_FUNCTION void operator()(Index problem, Index i, int sum) const {
    totals(problem, i) += sum + problem;
  }
};

TEST(Items, AComputedOutputIsCalledOncePerTargetEvenWhenSourcesAreSplit) {
  const Kokkos::View<int**> totals("totals", 2, 3);
  const auto ones = upload_column(Matrix<int>::from(5000, 1, [](int, int) { return 1; }));
  reduce(Device{}, Product{}, upload_column(column_of<int>({1, 2, 3})), ones,
         computed(2, 3, AddTo{totals}));
  EXPECT_THAT(download(totals).values, ElementsAre(5000, 5001, 10000, 10001, 15000, 15001));
}

TEST(Items, ASpanMayRunBackwards) {
  const auto x = upload_column(column_of<int>({1, 2, 3}));
  const Kokkos::View<int*> out("out", 3);
  reduce(Device{}, Product{}, Span<const int, 1>(x.data() + 2, {3}, {-1}, Span(x).reach()), x, out);
  EXPECT_THAT(download(out).values, ElementsAre(18, 12, 6));
}

TEST(Items, ASpanWrapsPlainMemoryInEitherOrder) {
  const int values[6] = {0, 1, 2, 3, 4, 5};
  const Span<const int, 2> row_major{values, {2, 3}};
  const Span<const int, 2> column_major{values, {2, 3}, {1, 2}};
  EXPECT_EQ(row_major(1, 1), 4);
  EXPECT_EQ(column_major(1, 1), 3);
}

TEST(Items, ArraysThatDisagreeAreNamed) {
  const Kokkos::View<float**> points("points", 5, 2);
  EXPECT_EQ(refusal([&] { rows<3>(points); }),
            "pairfold::rows: the array has 2 columns but must have 3");
  EXPECT_EQ(refusal([&] { weighted(rows<2>(points), Kokkos::View<float*>("weights", 4)); }),
            "pairfold::weighted: one array has 5 items but another has 4");
  EXPECT_THAT(refusal([&] { unzip(batched(points), batched(Kokkos::View<int**>("i", 4, 2))); }),
              HasSubstr("5 problems but another has 4"));
}

}  // namespace
}  // namespace pairfold::test
