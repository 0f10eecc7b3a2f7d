#include "bench/operation.hpp"
#include "bench/operators/loop_threads.hpp"
#include "references/baum_welch.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

// One iteration of Baum-Welch, on sequences that another model has emitted.
class Hmm : public Operation {
 public:
  Hmm(const Request& request, const std::string& size) : Operation(request), loop_threads_(request, 3) {
    const Words sizes = split(size, 'x');
    if (sizes.size() != 3 || request.fields.size() > 4)
      throw Error(
          "hmm takes a precision, SEQUENCESxLENGTHxSTATES and optionally the threads of the loops, as in "
          "hmm:f32:64x1000x16:1");
    request.require_precision_and_size(1);
    constexpr std::size_t most_observations = 1'000'000'000;
    count_ = number_in(sizes[0], 1, most_observations, "the number of sequences");
    length_ = number_in(sizes[1], 1, most_observations / count_, "the length");
    states_ = number_in(sizes[2], 1, CLFFT_HMM_MAX_STATES, "the number of states");
    name += fmt::format(":{}x{}x{}{}", count_, length_, states_, loop_threads_.suffix());
    peers = {"loops"};
    result_bytes = states_ * (1 + states_ + symbols) * request.scalar_bytes();
    flops = 6 * static_cast<double>(count_ * length_) * static_cast<double>(states_ * states_);
    wrong_above = is_double ? 1e-11 : 1e-4;
    in_place = true;
    warms_up = false;
  }

  void set_up(Operands& operands) override {
    start_ = random_markov_model(states_, symbols, 1);
    observations_ = emitted_by(random_markov_model(states_, symbols, 2), std::vector(count_, length_));
    model_ = operands.output(result_bytes);
    original_ = with_precision([&]<class Real>(Real) { return operands.input(start_.as<Real>().numbers); });
  }

  OperatorPlan plan(const Session& session) override {
    clfftHmm hmm = observations_.descriptor(start_, CLFFT_HMM_TRAIN);
    hmm.precision = precision();
    return {session, clfftCreateHmmPlan, hmm, buffers_of({model_})};
  }

  void restore() const override { model_->copy(0, *original_, result_bytes); }

  void run_loops(unsigned threads) const override {
    with_precision([&]<class Real>(Real) {
      MarkovModel<Real> model = start_.as<Real>();
      improve_on_host(model, observations_, loop_threads_.instead_of(threads));
      std::ranges::copy(model.numbers, pointer_to<Real>(model_));
    });
  }

  [[nodiscard]] double error() const override {
    MarkovModel<double> expected = start_;
    improve_on_host(expected, observations_, host_threads());
    return with_precision([&]<class Real>(Real) {
      const MarkovModel<Real> found{states_, symbols, download<Real>(model_, start_.numbers.size())};
      return model_difference(found.template as<double>(), expected);
    });
  }

 private:
  static constexpr std::size_t symbols = 20;
  LoopThreads loop_threads_;
  std::size_t count_, length_, states_;
  MarkovModel<double> start_;
  Observations observations_;
  Array model_, original_;
};

// Without a size: many sequences with many states, and one long sequence with few.
Operations hmm_operations(const Request& request) {
  const Words usual = request.on_cpu ? Words{"256x1000x64", "1x2000000x4"} : Words{"4096x1000x64", "1x10000000x4"};
  const Words sizes = request.fields.size() > 2 ? Words{request.fields[2]} : usual;
  Operations operations;
  for (const std::string& size : sizes) operations.push_back(std::make_shared<Hmm>(request, size));
  return operations;
}

const Registered<Operator> hmm_operator(
    {.name = "hmm", .operations = hmm_operations, .example = "hmm:f32:64x1000x16", .place = 170});

}  // namespace
}  // namespace clfft::client::bench
