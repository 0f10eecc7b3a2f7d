#include "support/spy.hpp"

#include <dlfcn.h>

#include <boost/callable_traits.hpp>
#include <boost/preprocessor/repetition.hpp>
#include <mutex>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/immortal.hpp"
#include "runtime/opencl/bindings.hpp"
#include "support/on_cuda.hpp"

namespace clfft::test {
namespace {

struct Watch {
  std::mutex mutex;
  Usage seen;
  Fault* fault = nullptr;
  const Misreport* misreport = nullptr;
};

template <class Visit>
auto with_watch(const Visit& visit) {
  auto& watch = base::immortal<Watch>();
  const std::scoped_lock lock(watch.mutex);
  return visit(watch);
}

void count_references(int change) {
  with_watch([&](Watch& watch) { watch.seen.references += change; });
}

template <class... Args>
void tally(Usage& seen, std::string_view name, const std::tuple<Args...>& args) {
  seen.contexts += name == "clCreateContext" ? 1 : 0;
  seen.launches += name == "clEnqueueNDRangeKernel" ? 1 : 0;
  if constexpr (std::is_invocable_v<decltype(clCreateBuffer), Args...>) seen.buffer_bytes += std::get<2>(args);
  if constexpr (std::is_invocable_v<decltype(clCreateProgramWithSource), Args...>) {
    const auto& [context, count, texts, lengths, status] = args;
    ++seen.compiles;
    seen.last_source = lengths == nullptr ? std::string(*texts) : std::string(*texts, *lengths);
  }
}

// A new reference comes back as the result, or as an event. A call that has a result gives its status last.
template <class Result, class... Args>
Result watched(Result (*forward)(Args...), const char* name, Args... args) {
  const std::tuple all(args...);
  const cl_int failure = with_watch([&](Watch& watch) {
    tally(watch.seen, name, all);
    return watch.fault != nullptr ? watch.fault->strikes(name) : CL_SUCCESS;
  });
  const bool fails = failure != CL_SUCCESS;
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int* const status = std::get<sizeof...(Args) - 1>(all); fails && status) *status = failure;
    if (fails) return nullptr;
  } else if (fails) {
    return failure;
  }
  const Result result = forward(args...);
  if constexpr (std::is_same_v<Result(Args...), decltype(clGetKernelWorkGroupInfo)>)
    with_watch([&](const Watch& watch) {
      auto* const answer = static_cast<std::uint64_t*>(std::get<4>(all));
      if (watch.misreport && watch.misreport->query == std::get<2>(all)) *answer = watch.misreport->change(*answer);
    });
  const bool succeeded = std::is_pointer_v<Result> == (result != Result{});
  if (succeeded && std::string_view(name).starts_with("clCreate")) count_references(1);
  if constexpr ((std::is_same_v<Args, cl_event*> || ...))
    if (succeeded && std::get<cl_event*>(all) != nullptr) count_references(1);
  return result;
}

template <class Function>
Function* loaders(const char* name) {
  void* const stand_in = cuda_stand_in(name);
  return reinterpret_cast<Function*>(stand_in != nullptr ? stand_in : dlsym(RTLD_NEXT, name));
}

}  // namespace

Usage usage() {
  return with_watch([](const Watch& watch) { return watch.seen; });
}

Fault::Fault(int spared, std::string name, cl_int status) : spared_(spared), name_(std::move(name)), status_(status) {
  with_watch([&](Watch& watch) { watch.fault = this; });
}

Fault::~Fault() {
  with_watch([](Watch& watch) { watch.fault = nullptr; });
}

std::string Fault::victim() const {
  return with_watch([&](const Watch&) { return victim_; });
}

cl_int Fault::strikes(const char* function) {
  if (!victim_.empty() || !std::string_view(function).starts_with(name_) || spared_-- > 0) return CL_SUCCESS;
  victim_ = function;
  return status_;
}

Misreport::Misreport(cl_kernel_work_group_info of, Change by) : query(of), change(std::move(by)) {
  with_watch([&](Watch& watch) { watch.misreport = this; });
}

Misreport::~Misreport() {
  with_watch([](Watch& watch) { watch.misreport = nullptr; });
}

}  // namespace clfft::test

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define PARAMETER(z, i, name) std::tuple_element_t<i, boost::callable_traits::args_t<decltype(name)>> a##i
#define WATCH(name, arity)                                                                            \
  boost::callable_traits::return_type_t<decltype(name)> name(BOOST_PP_ENUM(arity, PARAMETER, name)) { \
    static auto* const forward = clfft::test::loaders<decltype(name)>(#name);                         \
    return clfft::test::watched(forward, #name, BOOST_PP_ENUM_PARAMS(arity, a));                      \
  }
#define COUNT(name, change)                                                   \
  cl_int name(PARAMETER(, 0, name)) {                                         \
    static auto* const forward = clfft::test::loaders<decltype(name)>(#name); \
    clfft::test::count_references(change);                                    \
    return forward(a0);                                                       \
  }
#define COUNT_BOTH(kind) COUNT(clRetain##kind, 1) COUNT(clRelease##kind, -1)

// The test spy.complete holds this list to what the libraries call.
WATCH(clBuildProgram, 6)
WATCH(clCreateBuffer, 5)
WATCH(clCreateCommandQueue, 4)
WATCH(clCreateContext, 6)
WATCH(clCreateKernel, 3)
WATCH(clCreateProgramWithBinary, 7)
WATCH(clCreateProgramWithSource, 5)
WATCH(clCreateSubBuffer, 5)
WATCH(clEnqueueBarrierWithWaitList, 4)
WATCH(clEnqueueCopyBufferRect, 13)
WATCH(clEnqueueFillBuffer, 9)
WATCH(clEnqueueMapBuffer, 10)
WATCH(clEnqueueMarkerWithWaitList, 4)
WATCH(clEnqueueNDRangeKernel, 9)
WATCH(clEnqueueReadBuffer, 9)
WATCH(clEnqueueReadBufferRect, 14)
WATCH(clEnqueueUnmapMemObject, 6)
WATCH(clEnqueueWriteBuffer, 9)
WATCH(clEnqueueWriteBufferRect, 14)
WATCH(clFinish, 1)
WATCH(clFlush, 1)
WATCH(clGetCommandQueueInfo, 5)
WATCH(clGetContextInfo, 5)
WATCH(clGetDeviceIDs, 5)
WATCH(clGetDeviceInfo, 5)
WATCH(clGetEventInfo, 5)
WATCH(clGetEventProfilingInfo, 5)
WATCH(clGetKernelInfo, 5)
WATCH(clGetKernelWorkGroupInfo, 6)
WATCH(clGetMemObjectInfo, 5)
WATCH(clGetPlatformIDs, 3)
WATCH(clGetPlatformInfo, 5)
WATCH(clGetProgramBuildInfo, 6)
WATCH(clGetProgramInfo, 5)
WATCH(clSetKernelArg, 4)
WATCH(clWaitForEvents, 2)
COUNT_BOTH(CommandQueue)
COUNT_BOTH(Context)
COUNT_BOTH(Event)
COUNT_BOTH(Kernel)
COUNT_BOTH(MemObject)
COUNT_BOTH(Program)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
