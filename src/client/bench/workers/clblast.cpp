// CLBlast's gemm, with the tuning that it ships.
#include "bench/workers/call.hpp"
#include "bench/workers/opencl_backend.hpp"
// After the project's choice of an OpenCL version.
#include <clblast.h>

namespace clfft::client::bench {
namespace {

void check(clblast::StatusCode status) {
  if (status != clblast::StatusCode::kSuccess) throw Error("CLBlast gave status {}", static_cast<int>(status));
}

class ClblastBackend : public OpenclBackend {
 public:
  using OpenclBackend::OpenclBackend;

  [[nodiscard]] std::string version() const override {
    return fmt::format("{}.{}.{}", CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR, CLBLAST_VERSION_PATCH);
  }

  std::unique_ptr<Routine> plan_operation(const Operation& operation, const Operands& operands) override {
    return operation.is_double ? plan_gemm<double>(operation, operands) : plan_gemm<float>(operation, operands);
  }

 private:
  // It is given its scratch, which it would otherwise allocate in every call.
  template <class Real>
  std::unique_ptr<Routine> plan_gemm(const Operation& operation, const Operands& operands) {
    constexpr auto rows = clblast::Layout::kRowMajor;
    constexpr auto plain = clblast::Transpose::kNo;
    const std::size_t m = operation.rows;
    const std::size_t n = operation.columns;
    const std::size_t k = operation.depth;
    cl_command_queue queue = session().queue();
    std::size_t scratch_bytes = 0;
    check(clblast::GemmTempBufferSize<Real>(rows, plain, plain, m, n, k, 0, k, 0, n, 0, n, &queue, scratch_bytes));
    const cl::Buffer scratch = scratch_bytes > 0 ? session().allocate(scratch_bytes) : cl::Buffer();
    return std::make_unique<Call>([=]() mutable {
      check(clblast::Gemm<Real>(rows, plain, plain, m, n, k, 1, buffer_of(*operands.a), 0, k, buffer_of(*operands.b), 0,
                                n, 0, buffer_of(*operands.result), 0, n, &queue, nullptr, scratch()));
    });
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<ClblastBackend>(settings); }

}  // namespace clfft::client::bench
