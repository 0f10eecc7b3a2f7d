#include "references/srad.hpp"

#include "bench/operation.hpp"
#include "problems/noise.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

// Diffusion of noise, timed by the iteration. The region is the whole image, which is the most work.
class Srad : public Operation {
 public:
  explicit Srad(const Request& request) : Operation(request) {
    request.require_precision_and_size();
    const std::vector<std::size_t> sides = request.sides(2, request.default_order());
    std::tie(srad_.precision, srad_.rows, srad_.columns) = std::tuple(precision(), sides[0], sides[1]);
    srad_.lambda = 0.5;
    srad_.iterations = stages = 10;
    name += fmt::format(":{}x{}", sides[0], sides[1]);
    peers = {"copy", "loops"};
    result_bytes = pixels() * request.scalar_bytes();
  }

  void set_up(Operands& operands) override {
    output_ = operands.output(result_bytes);
    input_ = with_precision([&]<class Real>(Real) { return operands.input(image<Real>()); });
  }

  OperatorPlan plan(const Session& session) override {
    return {session, clfftCreateSradPlan, srad_, buffers_of({input_, output_})};
  }

  void run_loops(unsigned threads) const override {
    output_->copy(0, *input_, result_bytes);
    with_precision(
        [&]<class Real>(Real) { diffuse_on_host<Real>(srad_, {pointer_to<Real>(output_), pixels()}, threads); });
  }

  [[nodiscard]] double error() const override {
    std::vector<double> expected = image<double>();
    diffuse_on_host<double>(srad_, expected, host_threads());
    return with_precision(
        [&]<class Real>(Real) { return pixel_error<Real>(download<Real>(output_, pixels()), expected); });
  }

 private:
  [[nodiscard]] std::size_t pixels() const { return srad_.rows * srad_.columns; }

  template <class Real>
  [[nodiscard]] std::vector<Real> image() const {
    std::vector<Real> values = noise<Real>(0, pixels());
    for (Real& value : values) value += 2;
    return values;
  }

  clfftSrad srad_ = blank<clfftSrad>();
  Array input_, output_;
};

const Registered<Operator> srad_operator(
    {.name = "srad", .operations = one<Srad>, .example = "srad:f32:900x700", .place = 140});

}  // namespace
}  // namespace clfft::client::bench
