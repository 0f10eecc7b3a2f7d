// Routes follow from the problem alone, so those of many ranks can be checked against each other without any.
#include "mpi/route.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <random>

namespace clfft::mpi {
namespace {

std::vector<Route> routes_of(const clfftMpiProblem& given, int ranks) {
  const Problem problem = problem_of(given, ranks);
  std::vector<Route> routes(ranks);
  for (int rank = 0; rank < ranks; ++rank) routes[rank] = route_of(problem, rank);
  return routes;
}

void expect_tiling(const Box& whole, const std::vector<Box>& pieces) {
  Count volume = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    volume += pieces[i].volume();
    EXPECT_EQ(intersection(whole, pieces[i]).volume(), pieces[i].volume());
    for (std::size_t j = 0; j < i; ++j) EXPECT_TRUE(intersection(pieces[i], pieces[j]).empty());
  }
  EXPECT_EQ(volume, whole.volume());
}

void expect_what_was_sent(const Step& sender, int receiver, std::size_t chunk, const Array& received) {
  const auto peer = std::ranges::find(sender.receivers, receiver);
  ASSERT_NE(peer, sender.receivers.end());
  const Array& sent = sender.chunks.at(chunk).sent.at(peer - sender.receivers.begin());
  EXPECT_EQ(sent.bytes(), received.bytes());
  EXPECT_LE(sent.bytes(), sender.longest_message);
  if (sent.box.empty()) return;
  EXPECT_EQ(sent.box.first, received.box.first);
  EXPECT_EQ(sent.box.count, received.box.count);
  EXPECT_EQ(sent.strides, received.strides);
}

void expect_each_element_once(const std::vector<Route>& routes, std::size_t index) {
  std::ptrdiff_t unmatched = 0;
  for (int rank = 0; rank < std::ssize(routes); ++rank) {
    const Step& step = routes[rank].steps.at(index);
    ASSERT_EQ(step.chunks.size(), routes[0].steps[index].chunks.size());
    unmatched += std::ssize(step.receivers) - std::ssize(step.senders);
    std::vector<Box> arrivals;
    for (std::size_t chunk = 0; chunk < step.chunks.size(); ++chunk) {
      arrivals.push_back(step.chunks[chunk].kept);
      for (std::size_t peer = 0; peer < step.senders.size(); ++peer) {
        const Array& received = step.chunks[chunk].received.at(peer);
        expect_what_was_sent(routes[step.senders[peer]].steps[index], rank, chunk, received);
        arrivals.push_back(received.box);
      }
    }
    expect_tiling(step.target.box, arrivals);
  }
  EXPECT_EQ(unmatched, 0);
}

void expect_consistent(const std::vector<Route>& routes) {
  for (std::size_t index = 0; index < routes[0].steps.size(); ++index)
    if (routes[0].steps[index].exchanges) expect_each_element_once(routes, index);
}

std::ptrdiff_t exchanges_in(const Route& route) { return std::ranges::count_if(route.steps, &Step::exchanges); }

TEST(Route, EveryElementArrivesOnce) {
  std::mt19937 random(7);
  const auto up_to = [&](unsigned most) { return std::uniform_int_distribution<unsigned>(1, most)(random); };
  for (int trial = 0; trial < 300; ++trial) {
    clfftMpiProblem given{};
    given.axisCount = 1 + up_to(2);
    for (cl_uint axis = 0; axis < given.axisCount; ++axis) given.lengths[axis] = up_to(14);
    given.kind = static_cast<clfftMpiKind>(up_to(3) - 1);
    if (up_to(2) == 1)
      given.order = given.kind == CLFFT_MPI_REAL_BACKWARD ? CLFFT_MPI_TRANSPOSED_IN : CLFFT_MPI_TRANSPOSED_OUT;
    if (given.axisCount == 3 && up_to(2) == 1) given.split = CLFFT_MPI_PENCILS;
    given.chunkBytes = up_to(600);
    SCOPED_TRACE(trial);
    expect_consistent(routes_of(given, static_cast<int>(up_to(12))));
  }
}

TEST(Route, CountsPast32Bits) {
  clfftMpiProblem given{};
  given.axisCount = 3;
  std::ranges::copy(std::array{4096, 4099, 2048}, given.lengths);
  given.chunkBytes = cl_ulong{1} << 40;
  const std::vector<Route> routes = routes_of(given, 3);
  expect_consistent(routes);
  EXPECT_GT(routes[0].steps[0].chunks[0].sent[0].box.volume(), INT_MAX);
}

TEST(Route, ATransposedSideSavesAnExchange) {
  clfftMpiProblem given{};
  given.axisCount = 3;
  std::fill_n(given.lengths, 3, 16);
  for (const auto split : {CLFFT_MPI_SLABS, CLFFT_MPI_PENCILS}) {
    given.split = split;
    given.order = CLFFT_MPI_NATURAL;
    EXPECT_EQ(exchanges_in(routes_of(given, 4)[0]), split == CLFFT_MPI_SLABS ? 2 : 3);
    given.order = CLFFT_MPI_TRANSPOSED_OUT;
    EXPECT_EQ(exchanges_in(routes_of(given, 4)[0]), split == CLFFT_MPI_SLABS ? 1 : 2);
  }
}

}  // namespace
}  // namespace clfft::mpi
