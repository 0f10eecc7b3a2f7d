#include <fmt/format.h>
#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "ops/drawn.hpp"
#include "ops/harness.hpp"
#include "references/baum_welch.hpp"

namespace clfft::test {
namespace {

using client::MarkovModel;
using client::Observations;
using client::random_markov_model;
using testing::HasSubstr;

template <class Real = float>
struct Markov {
  Markov(const MarkovModel<double>& given, const Observations& observations, clfftHmmTask task, Pose pose,
         std::size_t iterations = 1)
      : start(given.as<Real>()),
        plan(machine().context(), observations.descriptor(start, task, iterations)),
        model(upload(start.numbers)),
        logs(upload(std::vector<Real>(task == CLFFT_HMM_TRAIN ? iterations : observations.size(), 7))),
        paths(upload(std::vector<cl_uint>(observations.symbols.size(), 7777))) {
    assume(plan.handle(), pose);
  }

  MarkovModel<double> train(cl_ulong first = 0, cl_ulong count = 0) {
    plan.train(machine().queue(), model(), logs(), first, count);
    return MarkovModel<Real>{start.states, start.symbols, download<Real>(model)}.template as<double>();
  }

  [[nodiscard]] std::vector<double> logarithms() const {
    const std::vector<Real> found = download<Real>(logs);
    return {found.begin(), found.end()};
  }

  MarkovModel<Real> start;
  Hmm plan;
  cl::Buffer model, logs, paths;
};

template <class Real>
constexpr double score_limit = 8 * std::numeric_limits<Real>::epsilon();

// Gives the plan's description.
template <class Real = float>
std::string check_training(const MarkovModel<double>& model, const Observations& observations, Pose pose) {
  SCOPED_TRACE(fmt::format("{} states on {}", model.states, name_of(pose)));
  Markov<Real> scorer(model, observations, CLFFT_HMM_SCORE, pose), trainer(model, observations, CLFFT_HMM_TRAIN, pose);
  auto expected = trainer.start.template as<double>();
  const std::vector<double> scores = client::improve_on_host(expected, observations, 1);
  scorer.plan.score(machine().queue(), scorer.model(), scorer.logs());
  EXPECT_LT(client::score_difference(scorer.logarithms(), scores, observations), score_limit<Real>);
  EXPECT_LT(client::model_difference(trainer.train(), expected), sizeof(Real) == 8 ? 1e-13 : 1e-5);
  const double total = std::accumulate(scores.begin(), scores.end(), 0.0);
  const double slack = score_limit<Real> * (static_cast<double>(observations.symbols.size()) - total);
  EXPECT_THAT(trainer.logarithms()[0],
              testing::AnyOf(total, testing::DoubleNear(total, std::isinf(total) ? 0 : slack)));
  return trainer.plan.description();
}

template <class Real = float>
void check_decoding(const MarkovModel<double>& model, const Observations& observations, Pose pose) {
  SCOPED_TRACE(fmt::format("{} states on {}", model.states, name_of(pose)));
  Markov<Real> decoder(model, observations, CLFFT_HMM_DECODE, pose);
  decoder.plan.decode(machine().queue(), decoder.model(), decoder.logs(), decoder.paths());
  const auto seen = decoder.start.template as<double>();
  const std::vector<double> best = client::best_path_scores(seen, observations);
  EXPECT_LT(client::score_difference(decoder.logarithms(), best, observations), score_limit<Real>);
  const std::vector<double> taken = client::path_scores(seen, observations, download<cl_uint>(decoder.paths));
  EXPECT_LT(client::score_difference(taken, best, observations), score_limit<Real> / 8);
}

Observations sequences_for(std::size_t states, const std::vector<std::size_t>& lengths) {
  return client::emitted_by(random_markov_model(states, 7, 2), lengths);
}

// Kernels are built for a number of states, so the quick tests share two: for a work-item alone, and for a team.
constexpr std::size_t few_states = 3, many_states = 22;

TEST(Hmm, TheReferenceSumsOverEveryPath) {
  MarkovModel<double> model = random_markov_model(few_states, 7, 1);
  const Observations observations = sequences_for(few_states, {4});
  double total = 0, best = 0, from_first = 0, first_to_second = 0;
  for (cl_uint code = 0; code < 81; ++code) {
    const std::vector<cl_uint> path{code % 3, code / 3 % 3, code / 9 % 3, code / 27};
    const double probability = std::exp(client::path_scores(model, observations, path)[0]);
    total += probability;
    best = std::max(best, probability);
    for (int t = 0; t < 3; ++t) {
      from_first += path[t] == 0 ? probability : 0;
      first_to_second += path[t] == 0 && path[t + 1] == 1 ? probability : 0;
    }
  }
  EXPECT_NEAR(client::best_path_scores(model, observations)[0], std::log(best), 1e-13);
  EXPECT_NEAR(client::improve_on_host(model, observations, 1)[0], std::log(total), 1e-13);
  EXPECT_NEAR(model.row(1)[1], first_to_second / from_first, 1e-14);
}

TEST(Hmm, TrainsAndDecodesWholeSequences) {
  std::vector<std::size_t> lengths(90);
  std::iota(lengths.begin(), lengths.end(), 1);
  for (const Pose pose : {Pose::real, Pose::gpu}) {
    const MarkovModel<double> model = random_markov_model(many_states, 7, 1);
    EXPECT_THAT(check_training(model, sequences_for(many_states, lengths), pose), HasSubstr("90 pieces of 90"));
    check_decoding(model, sequences_for(many_states, lengths), pose);
  }
}

TEST(Hmm, CutsLongSequencesIntoPieces) {
  const MarkovModel<double> model = random_markov_model(few_states, 7, 1);
  const Observations observations = sequences_for(few_states, {1, 2900, 64, 65, 513});
  EXPECT_THAT(check_training(model, observations, Pose::gpu), HasSubstr("59 pieces of 5"));
  check_decoding(model, observations, Pose::gpu);
}

TEST(Hmm, SweepsALongSequenceInSeveralLaunches) {
  const MarkovModel<double> model = random_markov_model(few_states, 7, 1);
  const Observations observations = sequences_for(few_states, {140'000, 5, 65'536});
  check_training(model, observations, Pose::narrow_cpu);
  check_decoding(model, observations, Pose::narrow_cpu);
}

// Left to right: each state is left for good, so the pieces' rows differ by far more than a float's range. No sequence
// reaches the last state, and none can have symbol 2 after symbol 3.
TEST(Hmm, KeepsZerosAndSurvivesImpossibleSequences) {
  const MarkovModel<double> model{few_states, 4, {1,        0,   0,   /**/ 0.999, 0.001, 0,   0, 1,   0, 0.5, 0, 0.5,
                                                  /**/ 0.6, 0.3, 0.1, 0,          0.1,   0.3, 0, 0.6, 0, 0,   0, 1}};
  Observations observations = client::emitted_by(model, {3000, 2000});
  for (const Pose pose : {Pose::narrow_cpu, Pose::gpu}) {
    check_training(model, observations, pose);
    check_decoding(model, observations, pose);
  }
  std::tie(observations.symbols[4000], observations.symbols[4500]) = std::pair(3, 2);
  for (const Pose pose : {Pose::narrow_cpu, Pose::gpu}) {
    check_training(model, observations, pose);
    Markov trainer(model, observations, CLFFT_HMM_TRAIN, pose);
    EXPECT_THAT(trainer.train().row(3), testing::ElementsAre(0.5, 0, 0.5));
    EXPECT_EQ(trainer.logarithms()[0], -std::numeric_limits<double>::infinity());
  }
}

// Every path that takes only allowed steps is a best one, so pieces that broke ties differently would not meet.
TEST(Hmm, DecodesTiesAcrossPieces) {
  const MarkovModel<double> model{
      few_states, 1, {0.5, 0.5, 0, /**/ 0, 0.5, 0.5, 0.5, 0, 0.5, 0.5, 0.5, 0, /**/ 1, 1, 1}};
  check_decoding(model, {{0, 1001}, std::vector<cl_uint>(1001)}, Pose::gpu);
}

TEST(Hmm, AnyDivisionGivesTheSameBitsAndTheLikelihoodRises) {
  const MarkovModel<double> model = random_markov_model(few_states, 7, 1);
  const Observations observations = sequences_for(few_states, {700, 90});
  for (const Pose pose : {Pose::narrow_cpu, Pose::gpu}) {
    Markov whole(model, observations, CLFFT_HMM_TRAIN, pose, 6), parts(model, observations, CLFFT_HMM_TRAIN, pose, 6);
    parts.train(0, 1);
    parts.train(1, 3);
    EXPECT_EQ(parts.train(4).numbers, whole.train().numbers);
    EXPECT_EQ(parts.logarithms(), whole.logarithms());
    EXPECT_TRUE(std::ranges::is_sorted(whole.logarithms()));
  }
}

TEST(Hmm, AddsUpSeveralBatches) {
  const Observations observations = sequences_for(many_states, std::vector<std::size_t>(150, 600));
  const std::string description = check_training(random_markov_model(many_states, 7, 1), observations, Pose::real);
  if (info_of(Pose::real).is_cpu && info_of(Pose::real).compute_units <= 2) {
    EXPECT_THAT(description, testing::Not(HasSubstr(" 1 batches")));
  }
}

TEST(Hmm, RefusesBadSequencesWithTheirPlace) {
  const auto is_refused = [](const auto& change, const char* cause) {
    Observations observations{{0, 2, 3}, {0, 1, 1}};
    clfftHmm given = observations.descriptor(random_markov_model(2, 2, 1), CLFFT_HMM_TRAIN);
    change(observations, given);
    clfftPlanHandle plan = 0;
    return refused(clfftCreateHmmPlan(&plan, machine().context(), &given), CLFFT_INVALID_ARG_VALUE, {cause});
  };
  EXPECT_TRUE(is_refused([](auto& o, auto&) { o.symbols[2] = 2; }, "observations[2], of sequence 1, is 2"));
  EXPECT_TRUE(is_refused([](auto& o, auto&) { o.offsets[1] = 3; }, "sequence 1 is empty"));
  EXPECT_TRUE(is_refused([](auto& o, auto&) { o.offsets[1] = 4; }, "offsets[2] is 3"));
  EXPECT_TRUE(is_refused([](auto&, auto& d) { d.states = CLFFT_HMM_MAX_STATES + 1; }, "1025 states"));
  EXPECT_TRUE(is_refused([](auto&, auto& d) { d.symbols = 0; }, "0 symbols"));
  EXPECT_TRUE(is_refused([](auto&, auto& d) { d.task = static_cast<clfftHmmTask>(3); }, "not a valid task"));
}

TEST_P(DrawnDevice, TrainsAndDecodesAModel) {
  const bool single = drawn_precision() == CLFFT_SINGLE;
  const std::size_t states = dice.size(6), symbols = dice.size(9);
  std::vector<std::size_t> lengths(dice.size(4));
  for (std::size_t& length : lengths) length = dice.size(11);
  const MarkovModel<double> model = random_markov_model(states, symbols, 1);
  const Observations observations = client::emitted_by(random_markov_model(states, symbols, 2), lengths);
  expect_right_or_refused(
      [&] { (single ? check_training<float> : check_training<double>)(model, observations, pose); });
  expect_right_or_refused(
      [&] { (single ? check_decoding<float> : check_decoding<double>)(model, observations, pose); });
}

class HmmPoses : public FullTest<Pose> {};

TEST_P(HmmPoses, AgreeWithPlainLoopsInBothPrecisions) {
  check_training<double>(random_markov_model(9, 7, 1), sequences_for(9, {1500, 20}), GetParam());
  check_decoding<double>(random_markov_model(9, 7, 1), sequences_for(9, {1500, 20}), GetParam());
  check_training<float>(random_markov_model(64, 7, 1), sequences_for(64, {100, 1, 99, 30, 7}), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Full, HmmPoses, testing::ValuesIn(capable_poses));

class LargestHmm : public FullTest<Pose> {};

TEST_P(LargestHmm, AgreesWithPlainLoops) {
  constexpr std::size_t states = CLFFT_HMM_MAX_STATES;
  check_training(random_markov_model(states, 7, 1), sequences_for(states, {270, 3}), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Full, LargestHmm, testing::Values(Pose::real, Pose::gpu));

}  // namespace
}  // namespace clfft::test
