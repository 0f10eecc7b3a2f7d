// What goes wrong here does so on the last rank alone, and every rank must hear of it.
#include <gmock/gmock.h>

#include <optional>

#include "harness.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

using testing::HasSubstr;

bool is_culprit() { return world_rank() == world_size() - 1; }

void expect_from_culprit(clfftStatus status, clfftStatus expected, std::string_view cause) {
  EXPECT_EQ(status, expected);
  EXPECT_THAT(clfftMpiGetLastMessage(), testing::StartsWith("rank " + std::to_string(world_size() - 1) + ": "));
  EXPECT_THAT(clfftMpiGetLastMessage(), HasSubstr(cause));
}

// An out-of-place transform of ones, with its buffers at offsets between guards.
class OneRankFails : public testing::Test {
 protected:
  static constexpr std::size_t side = 12, margin = 4;
  static constexpr float guard = -7;

  void SetUp() override {
    descriptor.location = CLFFT_OUTOFPLACE;
    ASSERT_EQ(clfftMpiCreatePlan(MPI_COMM_WORLD, &plan, &descriptor), CLFFT_SUCCESS);
    given = guarded(1);
    for (std::size_t i = margin + 1; i + margin < given.size(); i += 2) given[i] = 0;
    input = rank_session().upload(given);
    output = rank_session().upload(guarded(guard));
    operands = {sizeof operands, CLFFT_FORWARD, {input(), 4 * margin}, {output(), 4 * margin}, {}};
  }

  void TearDown() override { EXPECT_EQ(clfftMpiDestroyPlan(MPI_COMM_WORLD, &plan), CLFFT_SUCCESS); }

  [[nodiscard]] static std::vector<float> guarded(float value) {
    std::vector<float> values(2 * side * side / world_size() + 2 * margin, guard);
    std::fill(values.begin() + margin, values.end() - margin, value);
    return values;
  }

  [[nodiscard]] clfftStatus transform(const clfftMpiOperands& with) const {
    return clfftMpiTransform(MPI_COMM_WORLD, plan, rank_session().queue(), &with);
  }

  [[nodiscard]] clfftStatus transform_but(void (*spoil)(clfftMpiOperands&)) const {
    clfftMpiOperands spoilt = operands;
    if (is_culprit()) spoil(spoilt);
    return transform(spoilt);
  }

  void expect_usable() const {
    rank_session().write(output, guarded(guard));
    ASSERT_EQ(transform(operands), CLFFT_SUCCESS) << clfftMpiGetLastMessage();
    std::vector<float> expected = guarded(0);
    if (world_rank() == 0) expected[margin] = side * side;
    EXPECT_THAT(rank_session().read<float>(output), testing::Pointwise(testing::FloatNear(1e-4F), expected));
    EXPECT_EQ(rank_session().read<float>(input), given);
  }

  // Fails each of the culprit's OpenCL calls in turn, until `attempt` makes no more.
  template <class Attempt>
  static void fail_in_turn(const char* calls, const Attempt& attempt) {
    for (int spared = 0;; ++spared) {
      std::optional<Fault> fault;
      if (is_culprit()) fault.emplace(spared, calls);
      const clfftStatus status = attempt();
      int struck = static_cast<int>(fault && !fault->victim().empty());
      fault.reset();
      MPI_Bcast(&struck, 1, MPI_INT, world_size() - 1, MPI_COMM_WORLD);
      if (struck == 0) {
        EXPECT_GT(spared, 0);
        EXPECT_EQ(status, CLFFT_SUCCESS);
        return;
      }
      expect_from_culprit(status, CLFFT_OUT_OF_HOST_MEMORY, "");
    }
  }

  clfftMpiProblem descriptor = descriptor_of(client::parse_shape("c2c:f32:12x12"));
  clfftMpiPlan plan = nullptr;
  std::vector<float> given;
  client::Buffer input, output;
  clfftMpiOperands operands{};
};

TEST_F(OneRankFails, InItsProblem) {
  clfftMpiPlan other = nullptr;
  if (is_culprit()) descriptor.lengths[1] = 0;
  expect_from_culprit(clfftMpiCreatePlan(MPI_COMM_WORLD, &other, &descriptor), CLFFT_INVALID_ARG_VALUE,
                      "axis 1 has length 0");
  EXPECT_EQ(other, nullptr);
}

TEST_F(OneRankFails, InItsOperands) {
  expect_from_culprit(transform_but([](clfftMpiOperands& o) { o.input.memory = nullptr; }), CLFFT_INVALID_MEM_OBJECT,
                      "the input buffer");
  expect_from_culprit(transform_but([](clfftMpiOperands& o) { o.output.offset = 64; }), CLFFT_INVALID_BUFFER_SIZE,
                      "the output buffer");
  expect_from_culprit(transform_but([](clfftMpiOperands& o) { o.output = o.input; }), CLFFT_INVALID_ARG_VALUE,
                      "overlaps");
  expect_from_culprit(clfftMpiBakePlan(MPI_COMM_WORLD, is_culprit() ? nullptr : plan, rank_session().queue()),
                      CLFFT_INVALID_PLAN, "is NULL");
  expect_usable();
}

TEST_F(OneRankFails, ToAgreeWithTheOthers) {
  if (world_size() == 1) GTEST_SKIP() << "there are no others";
  clfftMpiPlan other = nullptr;
  if (is_culprit()) descriptor.lengths[1] = 5;
  EXPECT_EQ(clfftMpiCreatePlan(MPI_COMM_WORLD, &other, &descriptor), CLFFT_INVALID_ARG_VALUE);
  EXPECT_THAT(clfftMpiGetLastMessage(), HasSubstr("differ in lengths[1]"));
  EXPECT_EQ(transform_but([](clfftMpiOperands& o) { o.direction = CLFFT_BACKWARD; }), CLFFT_INVALID_ARG_VALUE);
  EXPECT_THAT(clfftMpiGetLastMessage(), HasSubstr("differ in the direction"));
  EXPECT_EQ(is_culprit() ? clfftMpiDestroyPlan(MPI_COMM_WORLD, &plan) : transform(operands), CLFFT_INVALID_OPERATION);
  expect_usable();
}

TEST_F(OneRankFails, InItsBake) {
  fail_in_turn("clCreate", [&] { return clfftMpiBakePlan(MPI_COMM_WORLD, plan, rank_session().queue()); });
  expect_usable();
}

TEST_F(OneRankFails, OnItsDevice) {
  expect_usable();
  fail_in_turn("clEnqueue", [&] { return transform(operands); });
  expect_usable();
}

TEST_F(OneRankFails, InItsScratch) {
  if (world_size() == 1) GTEST_SKIP() << "a lone rank needs no scratch";
  std::size_t bytes = 0;
  ASSERT_EQ(clfftMpiGetTmpBufSize(plan, &bytes), CLFFT_SUCCESS);
  const client::Buffer scratch = rank_session().allocate(bytes);
  operands.scratch = {scratch(), 0};
  expect_from_culprit(transform_but([](clfftMpiOperands& o) { o.scratch.offset = 16; }), CLFFT_INVALID_BUFFER_SIZE,
                      "the scratch buffer");
  expect_usable();
}

}  // namespace
}  // namespace clfft::test
