#include <atomic>

#include "bench/operation.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

class Transpose : public Operation {
 public:
  explicit Transpose(const Request& request) : Operation(request) {
    request.require_precision_and_size();
    const std::vector<std::size_t> sides = request.sides(2, request.default_side());
    std::tie(rows_, columns_) = std::tie(sides[0], sides[1]);
    name += fmt::format(":{}x{}", rows_, columns_);
    peers = {"copy"};
    result_bytes = rows_ * columns_ * request.scalar_bytes();
    wrong_above = 0;
  }

  void set_up(Operands& operands) override {
    output_ = operands.output(result_bytes);
    input_ = with_precision([&]<class Real>(Real) { return operands.input(noise<Real>(0, rows_ * columns_)); });
  }

  OperatorPlan plan(const Session& session) override {
    auto transpose = blank<clfftTranspose>();
    transpose.elementBytes = is_double ? sizeof(double) : sizeof(float);
    std::tie(transpose.rows, transpose.columns) = std::tie(rows_, columns_);
    return {session, clfftCreateTransposePlan, transpose, buffers_of({input_, output_})};
  }

  // The share of the elements that are wrong.
  [[nodiscard]] double error() const override {
    const std::size_t count = rows_ * columns_;
    const std::size_t wrong = with_precision(
        [&]<class Real>(Real) { return wrong_elements(noise<Real>(0, count), download<Real>(output_, count)); });
    return static_cast<double>(wrong) / static_cast<double>(count);
  }

 private:
  // It goes through bands of rows, so that both matrices stay in the cache.
  template <class Real>
  [[nodiscard]] std::size_t wrong_elements(const std::vector<Real>& input, const std::vector<Real>& output) const {
    constexpr std::size_t band = 32;
    std::atomic<std::size_t> total = 0;
    const auto compare_rows = [&](std::size_t begin, std::size_t end) {
      std::size_t wrong = 0;
      for (std::size_t top = begin; top < end; top += band) {
        for (std::size_t column = 0; column < columns_; ++column) {
          for (std::size_t row = top; row < std::min(end, top + band); ++row)
            wrong += input[row * columns_ + column] == output[column * rows_ + row] ? 0 : 1;
        }
      }
      total += wrong;
    };
    in_parallel(rows_, compare_rows, columns_);
    return total;
  }

  std::size_t rows_, columns_;  // Of the input.
  Array input_, output_;
};

const Registered<Operator> transpose_operator({.name = "transpose", .operations = one<Transpose>, .place = 20});

}  // namespace
}  // namespace clfft::client::bench
