#include <gmock/gmock.h>
#include <parasail.h>

#include <algorithm>
#include <clFFT.hpp>
#include <cstring>
#include <memory>
#include <sstream>

#include "api/testing.hpp"
#include "ops/drawn.hpp"
#include "ops/harness.hpp"
#include "ops/swat/traceback.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

using Sequence = std::vector<cl_uchar>;

// Kernels depend on the number of letters, so tests share one.
constexpr Count letters = 6;

struct Case {
  // The matrix is not symmetric. Subjects are noise around parts of a query, so that alignments have long gaps.
  Case(Dice& dice, bool whole, Count amplitude, const std::vector<Count>& query_lengths, Count subject_count)
      : global(whole),
        extend(static_cast<cl_int>(dice.between(0, amplitude / 3))),
        open(extend + static_cast<cl_int>(dice.between(0, amplitude))) {
    for (Count i = 0; i < letters * letters; ++i)
      matrix.push_back(static_cast<cl_int>(i % (letters + 1) == 0 ? dice.between(amplitude / 2, amplitude)
                                                                  : dice.between(-amplitude, amplitude / 4)));
    const auto add_noise = [&](Sequence& sequence, Count length) {
      while (length-- > 0) sequence.push_back(static_cast<cl_uchar>(dice.between(0, letters - 1)));
    };
    for (const Count length : query_lengths) add_noise(queries.emplace_back(), length);
    const Sequence& model = queries[0];
    subjects = {{}, model};
    while (std::ssize(subjects) < subject_count) {
      Sequence& subject = subjects.emplace_back();
      for (Count at = dice.size(8); at < std::ssize(model); at += dice.size(6)) {
        for (Count run = dice.size(6); run > 0 && at < std::ssize(model); --run) subject.push_back(model[at++]);
        add_noise(subject, dice.size(4) - 1);
      }
      add_noise(subject, dice.size(4));
    }
    index();
  }

  // After a change of the subjects.
  void index() {
    residues.assign(3, 0);  // the offsets need not start at 0
    offsets = {residues.size()};
    for (const Sequence& subject : subjects) {
      residues.insert(residues.end(), subject.begin(), subject.end());
      offsets.push_back(residues.size());
    }
  }

  [[nodiscard]] clfftScoring scoring() const { return {global ? 1U : 0U, letters, matrix.data(), open, extend}; }

  [[nodiscard]] clfftSwat descriptor() const {
    const std::size_t longest = std::ranges::max(queries, {}, &Sequence::size).size();
    return {sizeof(clfftSwat), scoring(), subjects.size(), offsets.data(), residues.data(), longest, queries.size()};
  }

  [[nodiscard]] Sequence rows() const {
    const std::size_t length = descriptor().queryLength;
    Sequence all(queries.size() * length, CLFFT_END_OF_QUERY);
    for (std::size_t i = 0; i < queries.size(); ++i) std::ranges::copy(queries[i], &all[i * length]);
    return all;
  }

  [[nodiscard]] cl_int gap(std::size_t length) const { return open + (static_cast<cl_int>(length) - 1) * extend; }

  // parasail's, except that it takes no empty sequence.
  [[nodiscard]] cl_int expected(const Sequence& query, const Sequence& subject) const {
    if (query.empty() || subject.empty()) return global && query != subject ? -gap(query.size() + subject.size()) : 0;
    const std::unique_ptr<parasail_matrix_t, void (*)(parasail_matrix_t*)> table(parasail_matrix_create("ABCDEF", 0, 0),
                                                                                 parasail_matrix_free);
    for (int i = 0; i < letters * letters; ++i)
      parasail_matrix_set_value(table.get(), i / int{letters}, i % int{letters}, matrix[i]);
    const auto spelled = [](const Sequence& sequence) {
      std::string text;
      for (const cl_uchar code : sequence) text += static_cast<char>('A' + code);
      return text;
    };
    const std::unique_ptr<parasail_result_t, void (*)(parasail_result_t*)> result(
        (global ? parasail_nw : parasail_sw)(spelled(query).c_str(), static_cast<int>(query.size()),
                                             spelled(subject).c_str(), static_cast<int>(subject.size()), open, extend,
                                             table.get()),
        parasail_result_free);
    return parasail_result_get_score(result.get());
  }

  [[nodiscard]] std::vector<cl_int> expected() const {
    std::vector<cl_int> scores;
    for (const Sequence& query : queries)
      for (const Sequence& subject : subjects) scores.push_back(expected(query, subject));
    return scores;
  }

  bool global;
  cl_int extend, open;
  std::vector<cl_int> matrix;
  std::vector<Sequence> queries, subjects;
  Sequence residues;
  std::vector<cl_ulong> offsets;
};

// Twice on one plan, with other queries, and within exactly the scratch that it asks for.
void check_plan(Case test, const OwnedPlan& plan) {
  SCOPED_TRACE(testing::Message() << (test.global ? "global" : "local") << ", open " << test.open);
  const auto scratch_size = static_cast<Count>(scratch_bytes(plan));
  GuardedBuffer scratch(16 + scratch_size, GuardedBuffer::Role::scratch);
  scratch.send();
  for (int run = 0; run < 2; ++run, std::ranges::reverse(test.queries)) {
    const std::vector<cl_int> expected = test.expected();
    GuardedBuffer output(4 + 4 * std::ssize(expected), GuardedBuffer::Role::output);
    output.send();
    const cl::Buffer queries = upload(test.rows());
    require(run_operator(plan, {{queries(), 0}, {output.handle(), 4}}, {scratch.handle(), 16}));
    output.fetch();
    std::vector<cl_int> scores(expected.size());
    std::memcpy(scores.data(), &output.bytes()[4], 4 * scores.size());
    EXPECT_EQ(scores, expected);
    output.excuse(4, 4 * std::ssize(expected));
    output.check_untouched("the scores");
  }
  scratch.fetch();
  scratch.excuse(16, scratch_size);
  scratch.check_untouched("the scratch");
}

void check_search(const Case& test, Pose pose) {
  SCOPED_TRACE(name_of(pose));
  check_plan(test, OwnedPlan(clfftCreateSwatPlan, test.descriptor(), pose));
}

// With two subjects in a word: in PTX if the device can, and else in OpenCL C. Gives the plan's description.
std::string check_packed(const Case& test) {
  runtime::DeviceInfo info = info_of(info_of(Pose::real).has_packed_max ? Pose::real : Pose::gpu);
  info.has_packed_max = true;
  info.compute_units = 1;
  const OwnedPlan plan(clfftCreateSwatPlan, test.descriptor());
  api::assume_device(plan, info);
  check_plan(test, plan);
  return description(plan);
}

TEST(Swat, PacksTwoSubjectsInAWord) {
  Dice dice(7);
  for (const bool global : {false, true}) {
    Case test(dice, global, 30, {300, 0, 1, 32, 33, 70, 128}, 37);
    test.subjects[2].insert(test.subjects[2].begin() + 50, 900, 5);  // more than a tile
    test.index();
    std::tie(test.open, test.extend) = std::pair(30, 3);
    EXPECT_THAT(check_packed(test), testing::HasSubstr("in 16 bits"));
  }
}

// A run of one letter against itself reaches the bound on the score, and against another letter the bound below. The
// lengths lie on both sides of each limit, so the plan has two parts.
TEST(Swat, PacksNoSubjectThatCouldOverflow) {
  Dice dice(8);
  for (const bool global : {false, true}) {
    Case test(dice, global, 9, {1}, 2);
    std::tie(test.open, test.extend) = std::pair(27, 27);
    std::ranges::fill(test.matrix, -60);
    test.matrix[0] = 67;
    const std::size_t longest = global ? 480 : 970;
    test.queries = {Sequence(longest + 31, 0), Sequence(longest + 31, 2)};
    for (std::size_t more = 0; more < 32; ++more) {
      test.subjects.emplace_back(longest + more, 0);
      test.subjects.emplace_back(680 + more, 1);
    }
    test.index();
    EXPECT_THAT(check_packed(test), testing::ContainsRegex("in 16 bits\nalign: .* for each\n"));
    test.queries = {Sequence(9, 0)};
    test.matrix[0] = 68;  // with open and the lift, no longer 7 bits
    EXPECT_THAT(check_packed(test), testing::Not(testing::HasSubstr("in 16 bits")));
  }
}

// The largest scores overflow 16 bits at once, and the middle ones only in the longer pairs.
TEST(Swat, ScoresAsParasailDoes) {
  Dice dice(1);
  for (const Pose pose : {Pose::real, Pose::gpu})
    for (const bool global : {false, true})
      for (const Count amplitude : {9, 250, 40000})
        check_search(Case(dice, global, amplitude, {300, 0, 1, 128, 129}, 37), pose);
}

TEST(Swat, FitsACrampedDeviceAndDrawsManyJobs) {
  Dice dice(2);
  check_search(Case(dice, true, 9, {45, 3, 17, 8}, 300), Pose::cramped_gpu);
}

// Has the score of the longest pair come out when only the first launch that aligns has run?
bool scores_in_one_launch(const Case& test, Pose pose) {
  const OwnedPlan plan(clfftCreateSwatPlan, test.descriptor(), pose);
  require(bake(plan));
  const cl::Buffer queries = upload(test.rows()), scores = upload(std::vector(test.subjects.size(), CL_INT_MIN));
  const Fault fault(2, "clEnqueueNDRangeKernel");
  EXPECT_EQ(run_operator(plan, {{queries(), 0}, {scores(), 0}}), CLFFT_OUT_OF_HOST_MEMORY);
  return download<cl_int>(scores).at(1) != CL_INT_MIN;
}

// The query meets itself, which on a CPU overflows 16 bits late.
TEST(Swat, ALongPairTakesSeveralLaunches) {
  Dice dice(5);
  for (const Pose pose : {Pose::narrow_cpu, Pose::gpu}) {
    EXPECT_TRUE(scores_in_one_launch(Case(dice, false, 9, {1100}, 3), pose));
    for (const bool global : {false, true}) {
      const Case test(dice, global, 12, {4300}, 3);
      EXPECT_FALSE(scores_in_one_launch(test, pose));
      check_search(test, pose);
    }
  }
}

TEST(Swat, MeasuresLongQueriesAndManyInPieces) {
  Dice dice(6);
  Case test(dice, true, 9, {5, 16383, 16384, 16385, 33000}, 2);
  check_search(test, Pose::real);
  test.queries.resize(1);
  test.queries.resize(16390, {1, 2});
  check_search(test, Pose::real);
}

TEST_P(DrawnDevice, AlignsSequences) {
  const Case test(dice, dice.between(0, 1) == 1, dice.size(14), {dice.between(1, 1500), dice.size(8)}, dice.size(6));
  expect_right_or_refused([&] { check_search(test, pose); });
}

class RandomSwat : public Seeded {};

TEST_P(RandomSwat, ScoresAsParasailDoes) {
  Dice dice(GetParam());
  const Case test(dice, GetParam() % 2 == 1, dice.size(14), {dice.size(10), dice.size(9), dice.size(5)}, dice.size(7));
  check_search(test, dice.pose());
  check_packed(Case(dice, test.global, dice.size(6), {dice.size(11), dice.size(9), dice.size(5)}, 32 + dice.size(6)));
}

INSTANTIATE_TEST_SUITE_P(Full, RandomSwat, testing::Range(Seeded::quick, Seeded::all));

void check_alignment(const Case& test, const Sequence& query, const Sequence& subject) {
  const Alignment found(test.scoring(), query.data(), query.size(), subject.data(), subject.size());
  SCOPED_TRACE(found.cigar);
  EXPECT_EQ(found.score, test.expected(query, subject));
  cl_long score = 0;
  std::size_t i = found.queryBegin, j = found.subjectBegin;
  std::istringstream runs(found.cigar);
  char move = 0;
  for (std::size_t length = 0; runs >> length >> move;) {
    if (move != 'M') {
      score -= test.gap(length);
      (move == 'I' ? i : j) += length;
    }
    while (move == 'M' && length-- > 0) score += test.matrix[query.at(i++) * letters + subject.at(j++)];
  }
  EXPECT_EQ(std::tie(score, i, j), std::tie(found.score, found.queryEnd, found.subjectEnd));
  EXPECT_TRUE(!test.global || (i - found.queryBegin == query.size() && j - found.subjectBegin == subject.size()));
  EXPECT_EQ(ops::swat::trace(ops::swat::Scoring(test.scoring()), query, subject, 50).cigar, found.cigar);
}

TEST(Swat, AlignmentsEarnTheirScoresWhateverIsHeldOfTheTable) {
  Dice dice(3);
  for (int round = 0; round < 40; ++round) {
    const Case test(dice, round % 2 == 1, dice.size(4), {dice.between(1, 150), 0, dice.size(4)}, 8);
    for (const Sequence& query : test.queries)
      for (const Sequence& subject : test.subjects) check_alignment(test, query, subject);
  }
}

TEST(Swat, BreaksTiesByItsRule) {
  const std::array<cl_int, 4> matrix{2, -9, -9, 2};
  const auto align = [&](cl_bool global, const Sequence& query, const Sequence& subject) {
    return Alignment({global, 2, matrix.data(), 2, 1}, query.data(), query.size(), subject.data(), subject.size());
  };
  EXPECT_EQ(align(CL_FALSE, {0}, {1, 0, 1, 0}).subjectEnd, 2U);
  EXPECT_EQ(align(CL_TRUE, {0, 0, 0}, {0}).cigar, "2I1M");
  EXPECT_EQ(align(CL_TRUE, {0}, {1}).cigar, "1D1I");
  EXPECT_EQ(align(CL_TRUE, {0}, {1, 1}).cigar, "1I2D");
}

TEST(Swat, RunsFromCppAndKeepsItsOwnDatabase) {
  Dice dice(4);
  Case test(dice, false, 9, {20}, 20);
  const std::vector<cl_int> expected = test.expected();
  const Swat search(machine().context(), test.descriptor());
  std::ranges::fill(test.residues, 99);
  const cl::Buffer queries = upload(test.rows()), scores = upload(std::vector<cl_int>(expected.size()));
  search.run(machine().queue(), queries(), scores());
  EXPECT_EQ(download<cl_int>(scores), expected);
}

TEST(Swat, RefusesBadInputWithItsPosition) {
  const auto expect_refused = [](const auto& spoil, std::string_view words) {
    std::array<cl_int, 4> matrix{1, -1, -1, 1};
    std::array<cl_ulong, 3> offsets{0, 2, 5};
    Sequence residues{0, 1, 1, 0, 1};
    clfftSwat swat{sizeof swat, {CL_TRUE, 2, matrix.data(), 3, 2}, 2, offsets.data(), residues.data(), 10, 1};
    spoil(swat, matrix, offsets, residues);
    clfftPlanHandle plan = 0;
    EXPECT_TRUE(refused(clfftCreateSwatPlan(&plan, machine().context(), &swat), CLFFT_INVALID_ARG_VALUE, {words}));
  };
  expect_refused([](auto&, auto&, auto&, auto& residues) { residues[3] = 2; }, "residue 1 of subject 1 is 2");
  expect_refused([](auto&, auto&, auto& offsets, auto&) { offsets[1] = 6; }, "subject 1 runs from offset 6 to 5");
  expect_refused([](auto&, auto& matrix, auto&...) { matrix[2] = CL_INT_MIN; }, "row 1, column 0");
  expect_refused([](auto& swat, auto&...) { swat.scoring.extend = 4; }, "extend is 4");
  expect_refused([](auto& swat, auto&...) { swat.scoring.letters = 129; }, "129 letters");
  expect_refused([](auto& swat, auto&...) { swat.queryLength = 0; }, "query length");
  expect_refused([](auto& swat, auto&...) { swat.queryLength = 1U << 30U; }, "could reach a score");
  expect_refused([](auto& swat, auto&...) { swat.queryCount = 1U << 30U; }, "pairs");

  const cl_int match = 1;
  const Sequence stray{0, 0, 7};
  const clfftSequencePair pair{sizeof pair, {CL_FALSE, 1, &match, 1, 1}, nullptr, 0, stray.data(), stray.size()};
  clfftAlignment alignment{};
  EXPECT_TRUE(refused(clfftAlignPair(&pair, &alignment, 0, nullptr, nullptr), CLFFT_INVALID_ARG_VALUE,
                      {"residue 2 of the subject is 7"}));
}

}  // namespace
}  // namespace clfft::test
