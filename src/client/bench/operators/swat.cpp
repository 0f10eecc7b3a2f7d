#include "bench/operators/swat.hpp"

#include <atomic>

#include "system/parallel.hpp"

namespace clfft::client::bench {

const Registered<Operator> swat_operator(
    {.name = "swat", .operations = one<Swat>, .example = "swat:5000x8", .place = 80, .turn = 105});

Swat::Swat(const Request& request) : Operation(request) {
  const Words sizes = split(request.field(1, request.on_cpu ? 1000 : 500'000), 'x');
  if (request.fields.size() > 2 || sizes.size() > 2)
    throw Error("swat takes SUBJECTS or SUBJECTSxQUERIES, as in swat:5000x8");
  subject_count_ = number_in(sizes[0], 1, 10'000'000, "the number of subjects");
  query_count_ = sizes.size() > 1 ? number_in(sizes[1], 1, 100'000, "the number of queries") : 32;
  name = fmt::format("swat:{}x{}", subject_count_, query_count_);
  peers = {"parasail"};
  result_bytes = subject_count_ * query_count_ * sizeof(cl_int);
  warms_up = false;
}

void Swat::set_up(Operands& operands) {
  scores = operands.output(result_bytes);
  queries = random_proteins(query_count_, query_seed);
  subjects = random_proteins(subject_count_, subject_seed);
  query_rows_ = operands.input(queries.as_rows(0, query_count_, queries.longest()));
}

OperatorPlan Swat::plan(const Session& session) {
  return {session, clfftCreateSwatPlan, search_of(blosum62(), subjects, queries.longest(), query_count_),
          buffers_of({query_rows_, scores})};
}

// The number of wrong scores. One that was never written is negative; the definition is too slow for more than a
// sample.
double Swat::error() const {
  const auto found = download<cl_int>(scores, subject_count_ * query_count_);
  std::atomic wrong = std::ranges::count_if(found, [](cl_int score) { return score < 0; });
  const std::size_t samples = std::min<std::size_t>(found.size(), 2000);
  const Scheme scheme = blosum62();
  for_each_in_parallel(samples, [&](std::size_t sample) {
    const std::size_t i = sample * found.size() / samples;
    if (found[i] != defined_score(scheme, queries[i / subject_count_], subjects[i % subject_count_])) ++wrong;
  });
  return static_cast<double>(wrong);
}

double Swat::cells() const {
  return static_cast<double>(random_offsets(subject_count_, subject_seed).back()) *
         static_cast<double>(random_offsets(query_count_, query_seed).back());
}

}  // namespace clfft::client::bench
