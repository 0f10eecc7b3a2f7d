// Seeded random problems, and the long sweeps that CLFFT_TEST_FULL=1 adds.

#include "support/checker.hpp"
#include "support/full.hpp"
#include "support/random_problem.hpp"

namespace clfft::test {
namespace {

constexpr std::uint64_t quick_seeds = 40, quick_large_seeds = 8;

class RandomProblem : public testing::TestWithParam<std::uint64_t> {};

TEST_P(RandomProblem, MatchesFftw) { EXPECT_TRUE(is_solved(random_problem(GetParam()))); }

INSTANTIATE_TEST_SUITE_P(Seed, RandomProblem, testing::Range(std::uint64_t{0}, quick_seeds));

// The second pass has an odd number of columns, so its last vector overlaps the one before and must not run in place.
TEST(LongLength, WithAnOddFactorIsRightOutOfPlace) {
  for (const Pose pose : {Pose::real, Pose::narrow_cpu}) EXPECT_TRUE(is_solved(c2c({50625}).on(pose)));
}

class LargeProblem : public testing::TestWithParam<std::uint64_t> {};

TEST_P(LargeProblem, MatchesFftw) { EXPECT_TRUE(is_solved(large_random_problem(GetParam()))); }

INSTANTIATE_TEST_SUITE_P(Seed, LargeProblem, testing::Range(std::uint64_t{0}, quick_large_seeds));

// The parameter is the first of a slice of lengths or seeds. Slices are tests, so that shards can share them out.
using Sweep = FullTest<Count>;

constexpr Count lengths_in_slice = 32;
constexpr Count seeds_in_slice = 25;

class EveryLength : public Sweep {};
class ManyProblems : public Sweep {};
class ManyLargeProblems : public Sweep {};

TEST_P(EveryLength, MatchesFftw) {
  for (Count length = GetParam(); length < GetParam() + lengths_in_slice; ++length) {
    EXPECT_TRUE(is_solved(c2c({length})));
  }
}

void solve_slice(const auto& problem_of, std::uint64_t first_seed) {
  for (std::uint64_t seed = first_seed; seed < first_seed + seeds_in_slice; ++seed)
    EXPECT_TRUE(is_solved(problem_of(seed))) << "Seed: " << seed;
}

TEST_P(ManyProblems, MatchFftw) { solve_slice(random_problem, quick_seeds + GetParam()); }
TEST_P(ManyLargeProblems, MatchFftw) { solve_slice(large_random_problem, quick_large_seeds + GetParam()); }

INSTANTIATE_TEST_SUITE_P(Full, ManyLargeProblems, testing::Range<Count>(0, 500, seeds_in_slice),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Full, EveryLength, testing::Range<Count>(1, 4097, lengths_in_slice),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Full, ManyProblems, testing::Range<Count>(0, 2000, seeds_in_slice),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clfft::test
