#include <limits>

#include "api/arguments.hpp"
#include "api/operator_plan.hpp"
#include "ops/matrix.hpp"
#include "ops/swat/search.hpp"
#include "ops/swat/traceback.hpp"

namespace clfft::ops::swat {
namespace {

using runtime::Error;

Search search_of(const clfftSwat& given) {
  const Scoring scoring(given.scoring);
  const Count length = length_of(given.queryLength, "a query"),
              count = size_or_one(given.queryCount, "the query count");
  if (length == 0) throw Error(CLFFT_INVALID_ARG_VALUE, "the query length is 0, and must be at least 1");
  // Jobs are drawn from a counter of 32 bits.
  if (count * size_of(given.subjectCount, "the number of subjects") > std::numeric_limits<cl_int>::max())
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} queries and {} subjects make more than 2^31 - 1 pairs for one run", count,
                given.subjectCount);
  Search search{scoring, Database(given, scoring), length, count};
  scoring.check_range(length, search.database.longest);
  return search;
}

class Swat : public Operator {
 public:
  explicit Swat(const clfftSwat& given) : search_(search_of(given)) {}

  [[nodiscard]] const char* name() const override { return "swat"; }
  [[nodiscard]] bool needs_double() const override { return false; }

  [[nodiscard]] std::vector<Need> needs() const override {
    return {{"the buffer of queries", search_.query_count * search_.query_length, 1},
            {"the buffer of scores", search_.query_count * search_.database.size(), sizeof(cl_int), Need::Use::plain,
             true}};
  }

  [[nodiscard]] std::unique_ptr<Executable> bake(const Target& target) const override {
    return swat::bake(search_, target);
  }

 private:
  Search search_;
};

Residues sequence_at(const cl_uchar* residues, cl_ulong length, const Scoring& scoring, const char* what) {
  if (length_of(length, what) == 0) return {};
  const Residues sequence = api::array_at(residues, length, what);
  if (const Count stray = scoring.first_stray(sequence); stray < std::ssize(sequence))
    throw Error(CLFFT_INVALID_ARG_VALUE, "residue {} of {} is {}, and the scoring has {} letters", stray, what,
                sequence[stray], scoring.letters);
  return sequence;
}

Trace trace_of(const clfftSequencePair& pair) {
  const Scoring scoring(pair.scoring);
  const Residues query = sequence_at(pair.query, pair.queryLength, scoring, "the query");
  const Residues subject = sequence_at(pair.subject, pair.subjectLength, scoring, "the subject");
  scoring.check_range(std::ssize(query), std::ssize(subject));
  return trace(scoring, query, subject);
}

}  // namespace
}  // namespace clfft::ops::swat

clfftStatus clfftCreateSwatPlan(clfftPlanHandle* plan, cl_context context, const clfftSwat* swat) {
  using namespace clfft;
  return api::create_operator_plan(
      plan, context, [&] { return std::make_shared<ops::swat::Swat>(api::descriptor_at(swat, "the clfftSwat")); });
}

clfftStatus clfftAlignPair(const clfftSequencePair* pair, clfftAlignment* alignment, size_t capacity, char* cigar,
                           size_t* needed) {
  using namespace clfft;
  return api::status_of([&] {
    clfftAlignment& result = api::pointee(alignment, "the clfftAlignment");
    const ops::swat::Trace trace = ops::swat::trace_of(api::descriptor_at(pair, "the clfftSequencePair"));
    api::copy_text(trace.cigar, capacity, cigar, needed);
    result = trace.alignment;
  });
}
