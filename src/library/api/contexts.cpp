#include "api/contexts.hpp"

#include "runtime/opencl/context.hpp"

namespace clfft::api {

runtime::ContextPointer context_of(cl_context context) {
  if (context == nullptr) throw base::Error(CLFFT_INVALID_CONTEXT, "the context is NULL");
  return std::make_shared<runtime::OpenClContext>(cl::Context(context, true));
}

}  // namespace clfft::api
