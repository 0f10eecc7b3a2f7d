#include <fmt/format.h>
#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "api/testing.hpp"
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
  const std::vector<double> scores =
      client::improve_without_underflow(expected, observations, client::least_count_of<Real>);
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

// Each pair is a symbol, and how often it is repeated.
void add_sequence(Observations& observations, std::initializer_list<std::pair<cl_uint, std::size_t>> runs) {
  for (const auto& [symbol, count] : runs) observations.symbols.insert(observations.symbols.end(), count, symbol);
  observations.offsets.push_back(observations.symbols.size());
}

template <class Real = float>
std::string check_every_task(const MarkovModel<double>& model, const Observations& observations, Pose pose) {
  check_decoding<Real>(model, observations, pose);
  return check_training<Real>(model, observations, pose);
}

// Each state stays or goes on to the next, and prefers the symbol of its number, modulo 3.
MarkovModel<double> left_to_right(std::size_t states) {
  MarkovModel<double> model{states, 3, std::vector<double>(states * (states + 4))};
  model.row(0)[0] = 1;
  for (std::size_t i = 0; i < states; ++i) {
    model.row(1 + i)[i] = 0.99;
    model.row(1 + i)[std::min(i + 1, states - 1)] += 0.01;
    std::ranges::fill(model.row(1 + states + i), 0.05);
    model.row(1 + states + i)[i % 3] = 0.9;
  }
  return model;
}

// The first state falls 10^-500 behind, and then proves to be the right one.
Observations misleading_sequences() {
  Observations observations;
  add_sequence(observations, {{1, 400}, {0, 1000}, {1, 70}, {2, 30}});
  add_sequence(observations, {{2, 1}});
  add_sequence(observations, {{0, 9}, {2, 60}, {1, 90}});
  return observations;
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
  Observations misleading;
  add_sequence(misleading, {{1, 30'000}, {0, 35'530}, {1, 20}, {2, 9}});
  check_every_task(left_to_right(few_states), misleading, Pose::narrow_cpu);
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

// With two states, a path is the number of rows that it spends in the first.
TEST(Hmm, TheReferenceKeepsAStateThatFallsFarBehind) {
  MarkovModel<double> model = left_to_right(2);
  Observations observations;
  add_sequence(observations, {{1, 400}, {0, 1000}});
  std::vector<cl_uint> path(1400, 0);
  const double best = client::path_scores(model, observations, path)[0];
  double total = 1, stays = 1399;
  for (std::size_t rows = 1399; rows > 0; --rows) {
    path[rows] = 1;
    const double probability = std::exp(client::path_scores(model, observations, path)[0] - best);
    total += probability;
    stays += probability * static_cast<double>(rows - 1);
  }
  EXPECT_NEAR(client::improve_without_underflow(model, observations, 1e-300)[0], best + std::log(total), 1e-11);
  EXPECT_NEAR(model.row(1)[1] / model.row(1)[0] * stays / (total - 1), 1, 1e-11);
}

TEST(Hmm, KeepsAStateThatFallsFarBehind) {
  EXPECT_THAT(check_every_task(left_to_right(few_states), misleading_sequences(), Pose::narrow_cpu),
              HasSubstr("3 pieces of 3"));
  EXPECT_THAT(check_every_task(left_to_right(few_states), misleading_sequences(), Pose::gpu),
              HasSubstr("28 pieces of 3"));
  for (const Pose pose : {Pose::real, Pose::gpu})
    check_every_task(left_to_right(many_states), misleading_sequences(), pose);
}

// No transition is 0, but the only way to emit each sequence is far less probable than another way to begin it.
TEST(Hmm, KeepsTheLeastProbabilities) {
  constexpr double least = 1e-36;
  const MarkovModel<double> model{
      few_states, 3, {1,    least,  least, /**/ 1, least, least, 0.5, 0.25, 0.25, 0.5,  0.25,
                      0.25, /**/ 1, 0,     0,      0.5,   0.5,   0,   0.5,  0.5,  least}};
  for (const cl_uint rare : {1, 2}) {
    Observations first, last;
    add_sequence(first, {{rare, 1}});
    add_sequence(last, {{0, 639}, {rare, 1}});
    for (const Observations& observations : {first, last}) check_every_task(model, observations, Pose::gpu);
  }
}

// The last states' expected counts are on both sides of the least that a plan uses.
TEST(Hmm, LeavesRowsThatAreHardlyUsed) {
  Observations observations;
  add_sequence(observations, {{0, 25}});
  check_training(left_to_right(many_states), observations, Pose::real);
}

// Every path that takes only allowed steps is a best one, so pieces that broke ties differently would not meet.
TEST(Hmm, DecodesTiesAcrossPieces) {
  const MarkovModel<double> model{
      few_states, 1, {0.5, 0.5, 0, /**/ 0, 0.5, 0.5, 0.5, 0, 0.5, 0.5, 0.5, 0, /**/ 1, 1, 1}};
  check_decoding(model, {{0, 1001}, std::vector<cl_uint>(1001)}, Pose::gpu);
}

TEST(Hmm, AnyDivisionGivesTheSameBitsAndTheLikelihoodRises) {
  const auto check = [](const MarkovModel<double>& model, const Observations& observations, Pose pose,
                        std::size_t rising) {
    Markov whole(model, observations, CLFFT_HMM_TRAIN, pose, 6), parts(model, observations, CLFFT_HMM_TRAIN, pose, 6);
    parts.train(0, 1);
    parts.train(1, 3);
    EXPECT_EQ(parts.train(4).numbers, whole.train().numbers);
    auto logarithms = whole.logarithms();
    EXPECT_EQ(parts.logarithms(), logarithms);
    logarithms.resize(rising);
    EXPECT_EQ(std::ranges::adjacent_find(logarithms, std::greater_equal{}), logarithms.end());
  };
  for (const Pose pose : {Pose::narrow_cpu, Pose::gpu}) {
    check(random_markov_model(few_states, 7, 1), sequences_for(few_states, {700, 90}), pose, 6);
    // This one has converged after four iterations, and further ones change only its rounding.
    check(left_to_right(few_states), misleading_sequences(), pose, 4);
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

TEST(Hmm, ASequenceThatCannotFitIsRefusedBeforeItIsSorted) {
  const Observations observations{{0, 100'000}, std::vector<cl_uint>(100'000)};
  const Hmm plan(machine().context(), observations.descriptor(random_markov_model(16, 2, 1), CLFFT_HMM_TRAIN));
  api::assume_device(plan.handle(), {.local_bytes = 1 << 15, .max_buffer_bytes = 1 << 20});
  EXPECT_TRUE(refused(bake(plan.handle()), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, {"at least", "bytes of scratch"}));
}

TEST_P(DrawnDevice, TrainsAndDecodesAModel) {
  const bool single = drawn_precision() == CLFFT_SINGLE;
  const std::size_t states = dice.size(6), symbols = dice.size(9);
  std::vector<std::size_t> lengths(dice.size(4));
  for (std::size_t& length : lengths) length = dice.size(11);
  for (const MarkovModel<double>& model : {random_markov_model(states, symbols, 1), left_to_right(states)}) {
    const Observations observations = client::emitted_by(random_markov_model(states, model.symbols, 2), lengths);
    expect_right_or_refused(
        [&] { (single ? check_training<float> : check_training<double>)(model, observations, pose); });
    expect_right_or_refused(
        [&] { (single ? check_decoding<float> : check_decoding<double>)(model, observations, pose); });
  }
}

class HmmPoses : public FullTest<Pose> {};

TEST_P(HmmPoses, AgreeWithPlainLoopsInBothPrecisions) {
  check_training<double>(random_markov_model(9, 7, 1), sequences_for(9, {1500, 20}), GetParam());
  check_decoding<double>(random_markov_model(9, 7, 1), sequences_for(9, {1500, 20}), GetParam());
  check_every_task<double>(left_to_right(9), misleading_sequences(), GetParam());
  check_training<float>(random_markov_model(64, 7, 1), sequences_for(64, {100, 1, 99, 30, 7}), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Full, HmmPoses, testing::ValuesIn(capable_poses));

class LargestHmm : public FullTest<Pose> {};

TEST_P(LargestHmm, AgreesWithPlainLoops) {
  constexpr std::size_t states = CLFFT_HMM_MAX_STATES;
  check_training(random_markov_model(states, 7, 1), sequences_for(states, {270, 3}), GetParam());
  check_training(left_to_right(states), client::emitted_by(left_to_right(states), {20, 3}), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Full, LargestHmm, testing::Values(Pose::real, Pose::gpu));

}  // namespace
}  // namespace clfft::test
