#include "references/crc.hpp"

#include <gmock/gmock.h>

#include <clFFT.hpp>

#include "ops/drawn.hpp"
#include "problems/pages.hpp"
#include "support/samples.hpp"

namespace clfft::test {
namespace {

// The messages start `offset` bytes into their buffer.
void check_checksums(clfftCrc crc, Count offset, Pose pose) {
  crc.size = sizeof crc;
  const std::size_t distance = crc.distance > 0 ? crc.distance : crc.bytes;
  const auto data = client::random_pages(1, offset + (crc.batch - 1) * distance + crc.bytes + 1).bytes;
  std::vector<cl_uint> expected(crc.batch + 2, 0xfeedbeef);
  const cl::Buffer data_buffer = upload(data), checksums = upload(expected);
  for (std::size_t i = 0; i < crc.batch; ++i)
    expected[i + 1] = client::crc_on_host(crc.polynomial == 0 ? CLFFT_CRC_ZLIB : crc.polynomial,
                                          std::span(data).subspan(offset + i * distance, crc.bytes),
                                          crc.continued == CL_TRUE ? expected[i + 1] : 0);
  const OwnedPlan plan(clfftCreateCrcPlan, crc, pose);
  require(run_operator(plan, {{data_buffer(), static_cast<cl_ulong>(offset)}, {checksums(), sizeof(cl_uint)}}));
  EXPECT_EQ(download<cl_uint>(checksums), expected)
      << crc.bytes << " bytes from " << offset << ", " << distance << " apart, on " << name_of(pose);
}

clfftCrc drawn_messages(Dice& dice, Count bits) {
  auto crc = sized<clfftCrc>();
  crc.continued = static_cast<cl_bool>(dice.between(0, 1));
  crc.bytes = dice.size(bits) - 1;
  crc.batch = dice.size(crc.bytes < 10000 ? 7 : 1);
  crc.distance = dice.between(0, 1) * dice.size(13);
  return crc;
}

TEST(Crc, GivesThePublishedCheckValues) {
  const std::string_view digits = "123456789";
  const cl::Buffer data = upload(std::vector(digits.begin(), digits.end())), checksum = zeros(sizeof(cl_uint));
  for (const auto& [polynomial, value] :
       {std::pair{CLFFT_CRC_ZLIB, 0xCBF43926U}, {CLFFT_CRC_CASTAGNOLI, 0xE3069283U}}) {
    Crc(machine().context(), digits.size(), 1, polynomial).run(machine().queue(), data(), checksum());
    EXPECT_EQ(download<cl_uint>(checksum)[0], value);
    EXPECT_EQ(client::crc_on_host(polynomial, std::as_bytes(std::span(digits))), value);
  }
}

// An odd distance takes the ends of a batch through every alignment. The longest is joined in several rounds.
void check_every_length(Pose pose) {
  for (const cl_ulong bytes : {0, 1, 3, 15, 16, 17, 63, 64, 65, 127, 128, 129, 4095, 4096, 4097, 8200, 65536, 65537})
    check_checksums({.size = 0,
                     .polynomial = 0,
                     .continued = bytes % 3 == 0 ? 1U : 0U,
                     .bytes = bytes,
                     .batch = 35,
                     .distance = bytes | 1U},
                    0, pose);
  check_checksums({0, 0, CL_TRUE, (2 << 20) + 77, 2, 5}, 3, pose);
  Dice dice(1);
  for (int i = 0; i < 30; ++i) check_checksums(drawn_messages(dice, 18), dice.between(0, 40), pose);
}

TEST(Crc, TakesEveryLengthAndAlignment) { check_every_length(Pose::real); }
TEST(Crc, TakesThemWithoutExtras) { check_every_length(Pose::no_extras); }
TEST(Crc, TakesThemOnAGpu) { check_every_length(Pose::gpu); }

TEST(Crc, CallsItsPreCallbackOnceForEachByte) {
  constexpr std::size_t bytes = 5003, batch = 2;
  std::vector<std::byte> supplied(bytes * batch);
  for (std::size_t i = 0; i < supplied.size(); ++i) supplied[i] = static_cast<std::byte>(i * i / 7);
  const auto crc_of = [&](std::size_t i) {
    return client::crc_on_host(CLFFT_CRC_ZLIB, std::span(supplied).subspan(i * bytes, bytes));
  };
  for (const Pose pose : {Pose::real, Pose::gpu}) {
    const cl::Buffer calls = upload(std::vector<cl_int>(bytes * batch)), checksums = zeros(batch * sizeof(cl_uint));
    Crc plan(machine().context(), bytes, batch);
    assume(plan.handle(), pose);
    plan.set_callback(PRECALLBACK, {"square", R"(uchar square(__global void* calls, uint i, __global void* data) {
                                                   atomic_inc((__global int*)calls + i); return i * i / 7; })"});
    plan.run(machine().queue(), calls(), checksums());
    EXPECT_THAT(download<cl_uint>(checksums), testing::ElementsAre(crc_of(0), crc_of(1)));
    EXPECT_THAT(download<cl_int>(calls), testing::Each(1));
  }
}

TEST(Crc, RefusesWithTheCause) {
  clfftPlanHandle plan = 0;
  const auto create = [&](const clfftCrc& crc) { return clfftCreateCrcPlan(&plan, machine().context(), &crc); };
  EXPECT_TRUE(refused(create({sizeof(clfftCrc), 0x04C11DB7, 0, 9, 1, 0}), CLFFT_INVALID_ARG_VALUE, {"reflected"}));
  EXPECT_TRUE(refused(create({sizeof(clfftCrc), 0, 0, ~cl_ulong{}, 1, 0}), CLFFT_INVALID_BUFFER_SIZE, {"too large"}));
  const OwnedPlan pages(clfftCreateCrcPlan, clfftCrc{sizeof(clfftCrc), 0, 0, 9, 2, 0});
  EXPECT_TRUE(refused(run_operator(pages, {{zeros(17)(), 0}, {zeros(8)(), 0}}), CLFFT_INVALID_BUFFER_SIZE, {"data"}));
}

TEST_P(DrawnDevice, TakesChecksums) {
  clfftCrc crc = drawn_messages(dice, 22);
  crc.polynomial = static_cast<cl_uint>(dice.between(0x80000000, 0xffffffff));
  expect_right_or_refused([&] { check_checksums(crc, dice.between(0, 40), pose); });
}

}  // namespace
}  // namespace clfft::test
