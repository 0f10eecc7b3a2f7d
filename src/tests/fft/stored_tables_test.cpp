#include <gtest/gtest.h>

#include <span>

#include "fft/kernel/constants.hpp"
#include "runtime/store.hpp"
#include "runtime/temporary_store.hpp"

namespace clfft::test {
namespace {

using fft::Precision;

std::vector<std::byte> image_of(const fft::Table& table, Precision precision, bool interleaved) {
  fft::Constants constants(precision);
  constants.place(table, interleaved);
  return constants.image(1 << 20);
}

TEST(StoredTables, AreComputedOnceForEachPrecisionAndKeepTheirBits) {
  const fft::Table table = fft::rader_diagonal({7680});
  int computed = 0;
  const fft::Table counted{table.name, table.size, [&](Precision precision, const fft::Table::Sink& sink) {
                             ++computed;
                             table.compute(precision, sink);
                           }};
  const auto images = [&](const fft::Table& of) {
    return std::array{image_of(of, Precision::f32, true), image_of(of, Precision::f32, false),
                      image_of(of, Precision::f64, false), image_of(of, Precision::f64, true)};
  };
  const auto expected = images(table);
  const TemporaryStore store;
  EXPECT_EQ(images(counted), expected);
  EXPECT_EQ(computed, 2);

  for (const std::filesystem::path& entry : store.files()) std::filesystem::resize_file(entry, 4000);
  EXPECT_EQ(images(counted), expected);
  EXPECT_EQ(computed, 4);
}

TEST(StoredTables, OfFormatOneAreRead) {
  const TemporaryStore store;
  const std::array entries{1.F, 2.F, 3.F, 4.F};
  const auto bytes = std::as_bytes(std::span(entries));
  runtime::store::keep("table", "table 1\n4 bytes, little end first\nrader 3",
                       {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  EXPECT_EQ(image_of(fft::rader_diagonal({2}), Precision::f32, true), std::vector(bytes.begin(), bytes.end()));
}

}  // namespace
}  // namespace clfft::test
