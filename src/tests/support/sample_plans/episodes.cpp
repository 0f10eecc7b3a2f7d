#include "problems/events.hpp"
#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan episodes_sample(std::size_t events) {
  client::EpisodeSearch search{4, drawn<cl_uint>(events, 3), {}, 1, 4, {{0, 1, 2}, {1, 1}, {2}, {0, 3}}};
  for (std::size_t i = 0; i < events; ++i) search.times.push_back(static_cast<double>(i - i % 2));
  return operator_sample(fmt::format("episodes_{}", events), clfftCreateEpisodesPlan,
                         [=](clfftEpisodes& d) { d = search.descriptor(); },
                         {contents_of(search.rows()), blank_ints(2 * search.episodes.size())});
}

const Registered<SamplePlans> episodes_samples({
    .name = "episodes",
    .usual = [] { return std::vector{episodes_sample(60)}; },
    .rarer = [] { return std::vector{episodes_sample(900)}; },
});

}  // namespace
}  // namespace clfft::test
