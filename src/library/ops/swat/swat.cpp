#include <limits>

#include "ops/matrix.hpp"
#include "ops/swat/search.hpp"
#include "ops/swat/traceback.hpp"

namespace clfft::ops::swat {
namespace {

Search search_of(const clfftSwat& given, const ArrayReader& reader) {
  const Scoring scoring(given.scoring, reader);
  const Count length = length_of(given.queryLength, "a query"),
              count = size_or_one(given.queryCount, "the query count");
  if (length == 0) throw Error(CLFFT_INVALID_ARG_VALUE, "the query length is 0, and must be at least 1");
  // Jobs are drawn from a counter of 32 bits.
  if (count * size_of(given.subjectCount, "the number of subjects") > std::numeric_limits<std::int32_t>::max())
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} queries and {} subjects make more than 2^31 - 1 pairs for one run", count,
                given.subjectCount);
  Search search{scoring, Database(given, scoring, reader), length, count};
  scoring.check_range(length, search.database.longest);
  return search;
}

class Swat : public Operator {
 public:
  Swat(const clfftSwat& given, const ArrayReader& reader) : search_(search_of(given, reader)) {}

  [[nodiscard]] const char* name() const override { return "swat"; }

  [[nodiscard]] std::vector<Need> needs() const override {
    return {{"the buffer of queries", search_.query_count * search_.query_length, 1},
            {"the buffer of scores", search_.query_count * search_.database.size(), sizeof(std::int32_t),
             Need::Use::plain, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override { return swat::bake(search_, target); }

 private:
  Search search_;
};

Residues sequence_at(const std::uint8_t* residues, std::uint64_t length, const Scoring& scoring, const char* what) {
  if (length_of(length, what) == 0) return {};
  const Residues sequence = base::array_at(residues, length, what);
  if (const Count stray = scoring.first_stray(sequence); stray < std::ssize(sequence))
    throw Error(CLFFT_INVALID_ARG_VALUE, "residue {} of {} is {}, and the scoring has {} letters", stray, what,
                sequence[stray], scoring.letters);
  return sequence;
}

}  // namespace

Trace trace_of(const clfftSequencePair& pair) {
  const Scoring scoring(pair.scoring);
  const Residues query = sequence_at(pair.query, pair.queryLength, scoring, "the query");
  const Residues subject = sequence_at(pair.subject, pair.subjectLength, scoring, "the subject");
  scoring.check_range(std::ssize(query), std::ssize(subject));
  return trace(scoring, query, subject);
}

}  // namespace clfft::ops::swat

namespace clfft::ops {

template <>
OperatorPointer operator_of(const clfftSwat& given, const ArrayReader& reader) {
  return std::make_shared<swat::Swat>(given, reader);
}

}  // namespace clfft::ops
