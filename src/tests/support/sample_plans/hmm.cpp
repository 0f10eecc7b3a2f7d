#include <utility>

#include "problems/markov.hpp"
#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan hmm_sample(clfftHmmTask task, std::size_t states, const std::vector<std::size_t>& lengths,
                      bool is_wide = false) {
  client::MarkovModel<double> model = client::random_markov_model(states, 5, 1);
  // A first state that cannot be entered again calls for wide numbers.
  for (std::size_t row = 1; is_wide && row <= states; ++row) model.row(row)[1] += std::exchange(model.row(row)[0], 0);
  const client::Observations observations = client::emitted_by(model, lengths);
  const client::MarkovModel<float> floats = model.as<float>();
  Arrays arrays{contents_of(floats.numbers), some_floats(lengths.size())};
  if (task == CLFFT_HMM_DECODE) arrays.push_back(blank_ints(observations.symbols.size()));
  return operator_sample(
      fmt::format("hmm_{}_{}{}", task == CLFFT_HMM_DECODE ? "decode" : "train", states, is_wide ? "_wide" : ""),
      clfftCreateHmmPlan, [=](clfftHmm& d) { d = observations.descriptor(floats, task); }, arrays);
}

// The long sequences are cut into pieces on a GPU.
const Registered<SamplePlans> hmm_samples({
    .name = "hmm",
    .usual = [] { return std::vector{hmm_sample(CLFFT_HMM_TRAIN, 6, {9, 1, 14})}; },
    .rarer =
        [] {
          return std::vector{hmm_sample(CLFFT_HMM_TRAIN, 3, {300, 2}), hmm_sample(CLFFT_HMM_DECODE, 5, {3, 170}),
                             hmm_sample(CLFFT_HMM_TRAIN, 5, {3, 170}, true),
                             hmm_sample(CLFFT_HMM_DECODE, 5, {3, 170}, true)};
        },
});

}  // namespace
}  // namespace clfft::test
