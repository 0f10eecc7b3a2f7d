// CLBlast's gemm, with the tuning that it ships.
#include "bench/operators/gemm.hpp"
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

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    const auto& gemm = dynamic_cast<const Gemm&>(operation);
    return gemm.is_double ? plan_gemm<double>(gemm) : plan_gemm<float>(gemm);
  }

 private:
  // It is given its scratch, which it would otherwise allocate in every call.
  template <class Real>
  std::unique_ptr<Routine> plan_gemm(const Gemm& gemm) {
    constexpr auto rows = clblast::Layout::kRowMajor;
    constexpr auto plain = clblast::Transpose::kNo;
    const std::size_t m = gemm.m, n = gemm.n, k = gemm.k;
    cl_command_queue queue = session().queue();
    std::size_t scratch_bytes = 0;
    check(clblast::GemmTempBufferSize<Real>(rows, plain, plain, m, n, k, 0, k, 0, n, 0, n, &queue, scratch_bytes));
    const Buffer scratch = scratch_bytes > 0 ? session().allocate(scratch_bytes) : Buffer();
    return std::make_unique<Call>([=, &gemm]() mutable {
      check(clblast::Gemm<Real>(rows, plain, plain, m, n, k, 1, buffer_of(*gemm.a), 0, k, buffer_of(*gemm.b), 0, n, 0,
                                buffer_of(*gemm.c), 0, n, &queue, nullptr, scratch()));
    });
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<ClblastBackend>(settings); }

}  // namespace clfft::client::bench
