#include "api/contexts.hpp"

#include "runtime/cuda/context.hpp"
#include "runtime/opencl/context.hpp"

namespace clfft::api {

runtime::ContextPointer context_of(cl_context context) {
  if (context == nullptr) throw base::Error(CLFFT_INVALID_CONTEXT, "the context is NULL");
  if (const auto device = cuda_value(context))
    return std::make_shared<runtime::cuda::CudaContext>(static_cast<int>(*device), context);
  return std::make_shared<runtime::OpenClContext>(cl::Context(context, true));
}

}  // namespace clfft::api
