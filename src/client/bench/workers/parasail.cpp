// parasail on the host: its striped search on a query's profile, in 8 bits and again in more after an overflow.
#include <parasail.h>

#include "bench/operators/swat.hpp"
#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

std::vector<std::string> spelled(const Sequences& sequences, const Scheme& scheme) {
  std::vector<std::string> texts(sequences.size());
  for (std::size_t i = 0; i < texts.size(); ++i)
    for (const cl_uchar code : sequences[i]) texts[i] += scheme.alphabet[code];
  return texts;
}

class ParasailBackend : public HostBackend {
 public:
  explicit ParasailBackend(const Settings& settings) : threads_(settings.threads) {}

  [[nodiscard]] std::string version() const override {
    return fmt::format("{}.{}.{}, {} threads", PARASAIL_VERSION_MAJOR, PARASAIL_VERSION_MINOR, PARASAIL_VERSION_PATCH,
                       threads_);
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    const auto& swat = dynamic_cast<const Swat&>(operation);
    return std::make_unique<Call>([this, queries = spelled(swat.queries, scheme_),
                                   subjects = spelled(swat.subjects, scheme_),
                                   scores = pointer_to<cl_int>(swat.scores)] {
      for (std::size_t i = 0; i < queries.size(); ++i) search(queries[i], subjects, scores + i * subjects.size());
    });
  }

 private:
  void search(const std::string& query, const std::vector<std::string>& subjects, cl_int* scores) const {
    const std::unique_ptr<parasail_profile_t, void (*)(parasail_profile_t*)> profile(
        parasail_profile_create_sat(query.data(), static_cast<int>(query.size()), parasail_matrix_lookup("blosum62")),
        parasail_profile_free);
    const auto score = [&](std::size_t i) {
      parasail_result_t* const result = parasail_sw_striped_profile_sat(
          profile.get(), subjects[i].data(), static_cast<int>(subjects[i].size()), scheme_.open, scheme_.extend);
      scores[i] = parasail_result_get_score(result);
      parasail_result_free(result);
    };
    for_each_in_parallel(subjects.size(), score, threads_);
  }

  Scheme scheme_ = blosum62();
  unsigned threads_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<ParasailBackend>(settings); }

}  // namespace clfft::client::bench
