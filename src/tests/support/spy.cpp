#include "support/spy.hpp"

#include <dlfcn.h>

#include <mutex>

#include "runtime/opencl.hpp"

namespace {

std::mutex mutex;
clfft::test::Usage seen;

template <class Function>
Function* loaders(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <class Change>
void note(Change change) {
  const std::scoped_lock lock(mutex);
  change(seen);
}

}  // namespace

clfft::test::Usage clfft::test::usage() {
  const std::scoped_lock lock(mutex);
  return seen;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr, cl_int* errcode_ret) {
  static auto* const forward = loaders(clCreateBuffer, "clCreateBuffer");
  note([&](auto& usage) { usage.buffer_bytes += size; });
  return forward(context, flags, size, host_ptr, errcode_ret);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                                     cl_int* errcode_ret) {
  static auto* const forward = loaders(clCreateProgramWithSource, "clCreateProgramWithSource");
  note([&](auto& usage) {
    ++usage.compiles;
    usage.last_source = lengths == nullptr ? std::string(*strings) : std::string(*strings, *lengths);
  });
  return forward(context, count, strings, lengths, errcode_ret);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
  static auto* const forward = loaders(clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel");
  note([](auto& usage) { ++usage.launches; });
  return forward(command_queue, kernel, work_dim, global_work_offset, global_work_size, local_work_size,
                 num_events_in_wait_list, event_wait_list, event);
}
