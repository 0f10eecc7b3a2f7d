#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <cmath>
#include <limits>

#include "ops/drawn.hpp"
#include "ops/harness.hpp"
#include "references/episodes.hpp"

namespace clfft::test {
namespace {

using client::EpisodeSearch;
using EpisodeCounts = std::vector<cl_ulong>;

EpisodeCounts counted(const EpisodeSearch& search, Pose pose, cl_ulong first = 0, cl_ulong count = 0) {
  const Episodes plan(machine().context(), search.descriptor());
  assume(plan.handle(), pose);
  const cl::Buffer counts = upload(EpisodeCounts(search.episodes.size(), 777));
  plan.run(machine().queue(), upload(search.rows())(), counts(), first, count);
  return download<cl_ulong>(counts);
}

// Whether the types up to `last` occur with the last at that place, and start no earlier than `earliest`.
bool occurs(const EpisodeSearch& s, const std::vector<cl_uint>& episode, std::size_t last, std::size_t place,
            double earliest) {
  if (s.types[place] != episode[last]) return false;
  if (last == 0) return s.times[place] >= earliest;
  for (std::size_t before = 0; before < place; ++before) {
    const double gap = s.times[place] - s.times[before];
    if (gap >= s.least_gap && gap <= s.most_gap && occurs(s, episode, last - 1, before, earliest)) return true;
  }
  return false;
}

EpisodeCounts counted_by_trying_all(const EpisodeSearch& search) {
  EpisodeCounts counts;
  for (const std::vector<cl_uint>& episode : search.episodes) {
    counts.push_back(0);
    double earliest = search.times[0];
    for (std::size_t place = 0; place < search.times.size() && !episode.empty(); ++place) {
      if (!occurs(search, episode, episode.size() - 1, place, earliest)) continue;
      ++counts.back();
      earliest = search.times[place];
    }
  }
  return counts;
}

// Whole times, so that many are equal and many gaps are on a bound. Types come in bursts, and one never comes.
EpisodeSearch drawn_search(Dice& dice, Count events) {
  const Count types = dice.between(1, 5), burst = dice.size(4);
  EpisodeSearch search{static_cast<std::size_t>(types) + 1, {}, {}, static_cast<double>(dice.between(0, 3)), 0, {}};
  search.most_gap = search.least_gap + static_cast<double>(dice.size(4) - 1);
  double time = -20;
  for (Count i = 0; i < events; ++i) {
    search.times.push_back(time += static_cast<double>(dice.between(0, 2)));
    search.types.push_back(i > 0 && dice.between(1, burst) > 1 ? search.types.back() : dice.between(0, types - 1));
  }
  search.episodes = {{}, {0, static_cast<cl_uint>(types), 0}};
  for (int i = 0; i < 20; ++i)
    for (cl_uint& type : search.episodes.emplace_back(dice.between(1, 4))) type = dice.between(0, types - 1);
  return search;
}

void check_counts(const EpisodeSearch& search, Pose pose) {
  EXPECT_EQ(counted(search, pose), client::EpisodeCounter(search).counts(1)) << name_of(pose);
}

TEST(Episodes, CountsAWorkedExample) {
  // A at 0, 1, 4; B at 2, 4, 7. The first event starts a match, and an end and the next start may share a time.
  const EpisodeSearch search{2, {0, 0, 1, 0, 1, 1}, {0, 1, 2, 4, 4, 7}, 2, 3, {{0, 1}, {1, 0}, {0}, {1, 1}, {0, 0, 0}}};
  for (const Pose pose : {Pose::real, Pose::gpu, Pose::no_double})
    EXPECT_THAT(counted(search, pose), testing::ElementsAre(2, 1, 3, 2, 0));
}

TEST(Episodes, AgreesWithTryingEveryOccurrence) {
  Dice dice(1);
  for (int trial = 0; trial < 25; ++trial) {
    const EpisodeSearch search = drawn_search(dice, dice.size(7));
    const EpisodeCounts right = counted_by_trying_all(search);
    EXPECT_EQ(client::EpisodeCounter(search).counts(1), right) << trial;
    for (const Pose pose : {Pose::real, Pose::gpu}) EXPECT_EQ(counted(search, pose), right) << trial;
  }
}

TEST(Episodes, KeepsTimesInDoublePrecision) {
  const EpisodeSearch search{2, {0, 1, 0, 1}, {1e9, 1e9 + 0.005, 1e9 + 1, 1e9 + 1.007}, 0.004, 0.006, {{0, 1}}};
  EXPECT_THAT(counted(search, Pose::real), testing::ElementsAre(1));
}

// One end has every later event for a follower, and the lists are longer than a launch takes.
TEST(Episodes, TakesLongListsInSeveralLaunches) {
  EpisodeSearch search{2, {1}, {0}, 1, std::numeric_limits<double>::infinity(), {{1, 0}, {0, 0, 0}, {0}, {1, 0, 0}}};
  for (int i = 1; i <= 300'000; ++i) {
    search.types.push_back(0);
    search.times.push_back(i);
  }
  for (const Pose pose : {Pose::real, Pose::cramped_gpu})
    EXPECT_THAT(counted(search, pose), testing::ElementsAre(1, 149'999, 300'000, 1));
}

TEST(Episodes, TakesManyEpisodesInBatchesOrSomeAlone) {
  const EpisodeSearch search = client::random_spikes(20'000, 1200);
  check_counts(search, Pose::real);
  EpisodeCounts some(search.episodes.size(), 777);
  std::copy_n(client::EpisodeCounter(search).counts(1).begin() + 7, 50, some.begin() + 7);
  EXPECT_EQ(counted(search, Pose::gpu, 7, 50), some);
}

TEST(Episodes, RefusesBadStreamsWithTheirPlace) {
  const auto is_refused = [](const auto& change, const char* cause) {
    EpisodeSearch search{2, {0, 1, 0}, {1, 2, 3}, 0, 1, {{0}}};
    change(search);
    const clfftEpisodes given = search.descriptor();
    clfftPlanHandle plan = 0;
    return refused(clfftCreateEpisodesPlan(&plan, machine().context(), &given), CLFFT_INVALID_ARG_VALUE, {cause});
  };
  EXPECT_TRUE(is_refused([](auto& s) { s.types[1] = 2; }, "types[1] is 2"));
  EXPECT_TRUE(is_refused([](auto& s) { s.times[2] = 1.5; }, "times[2] is 1.5"));
  EXPECT_TRUE(is_refused([](auto& s) { s.times[0] = NAN; }, "times[0] is nan"));
  EXPECT_TRUE(is_refused([](auto& s) { s.least_gap = -1; }, "least gap"));
  EXPECT_TRUE(is_refused([](auto& s) { s.least_gap = 2; }, "most gap"));
  EXPECT_TRUE(is_refused([](auto& s) { s.type_count = 0; }, "0 types"));
  EXPECT_TRUE(is_refused([](auto& s) { s.types.clear(); }, "0 events"));
}

TEST_P(DrawnDevice, CountsEpisodes) {
  expect_right_or_refused([&] { check_counts(drawn_search(dice, dice.between(1, 9000)), pose); });
}

class EpisodesPoses : public FullTest<Pose> {};

TEST_P(EpisodesPoses, AgreeWithPlainLoops) {
  Dice dice(static_cast<std::uint64_t>(GetParam()));
  for (int trial = 0; trial < 10; ++trial) check_counts(drawn_search(dice, dice.size(14)), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Full, EpisodesPoses, testing::ValuesIn(capable_poses));

}  // namespace
}  // namespace clfft::test
