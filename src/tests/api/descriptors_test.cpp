#include "api/descriptors.hpp"

#include <gtest/gtest.h>

#include <array>

namespace clfft::api {

// A descriptor that was released without its last field.
struct Grown {
  std::size_t size;
  cl_ulong old_field, new_field;
};
template <>
inline constexpr std::size_t first_size<Grown> = offsetof(Grown, new_field);

namespace {

TEST(Descriptors, OfAnEarlierReleaseHaveZerosForLaterFields) {
  Grown given{first_size<Grown>, 5, 99};
  EXPECT_EQ(descriptor_at(&given, "it").old_field, 5U);
  EXPECT_EQ(descriptor_at(&given, "it").new_field, 0U);
  given.size = sizeof given;
  EXPECT_EQ(descriptor_at(&given, "it").new_field, 99U);
  given.size = first_size<Grown> - 1;
  EXPECT_THROW(static_cast<void>(descriptor_at(&given, "it")), std::runtime_error);
}

TEST(Descriptors, AreFilledInNoFurtherThanBothSidesKnow) {
  std::array<Grown, 2> results{{{first_size<Grown>, 0, 99}, {98, 98, 98}}};
  ResultAt(results.data(), "it").set({0, 5, 6});
  EXPECT_EQ(results[0].size, first_size<Grown>);
  EXPECT_EQ(results[0].old_field, 5U);
  EXPECT_EQ(results[0].new_field, 99U);
  results[0].size = sizeof results;
  ResultAt(results.data(), "it").set({0, 5, 6});
  EXPECT_EQ(results[0].new_field, 6U);
  EXPECT_EQ(results[1].size, 98U);
}

}  // namespace
}  // namespace clfft::api
