#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "binding.hpp"

namespace clfft::python {
namespace {

// Without a driver, or without devices, OpenCL fails and the list is empty.
template <class Item, class Query>
std::vector<Item> listed(const Query& query) {
  cl_uint count = 0;
  if (query(0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Item> items(count);
  if (query(count, items.data(), nullptr) != CL_SUCCESS) return {};
  return items;
}

template <class Query, class Object>
std::string text_of(const Query& query, Object object, cl_uint name) {
  std::size_t bytes = 0;
  check_opencl(query(object, name, 0, nullptr, &bytes), "asking for a name");
  std::vector<char> text(bytes + 1);
  check_opencl(query(object, name, bytes, text.data(), nullptr), "asking for a name");
  return text.data();
}

cl_ulong number_of(cl_device_id device, cl_device_info name) {
  cl_ulong number = 0;
  clGetDeviceInfo(device, name, sizeof number, &number, nullptr);  // a device without doubles may not know the question
  return number;
}

auto all_devices() {
  std::vector<std::tuple<std::string, std::string, bool, bool, cl_ulong, cl_ulong, Address>> found;
  for (const cl_platform_id platform : listed<cl_platform_id>(clGetPlatformIDs))
    for (const cl_device_id device :
         listed<cl_device_id>([&](auto... rest) { return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, rest...); }))
      found.emplace_back(
          text_of(clGetDeviceInfo, device, CL_DEVICE_NAME), text_of(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
          (number_of(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
          number_of(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0, number_of(device, CL_DEVICE_GLOBAL_MEM_SIZE),
          number_of(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE), address_of(device));
  return found;
}

std::pair<Address, Address> open_device(Address address) {
  const auto device = pointer_at<cl_device_id>(address);
  cl_int status = CL_SUCCESS;
  const cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check_opencl(status, "clCreateContext");
  const cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  if (status != CL_SUCCESS) clReleaseContext(context);
  check_opencl(status, "clCreateCommandQueue");
  return {address_of(context), address_of(queue)};
}

Address cuda_context(int device) {
  cl_context context = nullptr;
  check(clfftCudaGetContext(device, &context));
  return address_of(context);
}

}  // namespace

void bind_devices(nb::module_& module) {
  const nb::call_guard<WithoutGil> waits;
  module.def("devices", all_devices, waits);
  module.def("open_device", open_device, waits);
  module.def("cuda_context", cuda_context, waits);
  module.def("cuda_queue",
             [](Address stream) { return address_of(clfftCudaQueue(pointer_at<clfftCudaStream>(stream))); });
  module.def(
      "finish", [](Address queue) { check_opencl(clFinish(pointer_at<cl_command_queue>(queue)), "clFinish"); }, waits);
}

}  // namespace clfft::python
