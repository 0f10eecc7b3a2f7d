#include <algorithm>
#include <vector>

#include "binding.hpp"

namespace clfft::python {
namespace {

// From the array's first byte to its last.
std::size_t extent_of(const Memory::Array& array) {
  if (array.size() == 0) return 0;
  std::size_t last = 0;
  for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
    if (array.shape(axis) > 1 && array.stride(axis) < 0) throw nb::value_error("the array has a negative stride");
    last += (array.shape(axis) - 1) * static_cast<std::size_t>(array.stride(axis));
  }
  return (last + 1) * array.itemsize();
}

// Equal for arrays that one plan can take: their device, type, alignment, shape and strides.
nb::bytes signature(nb::handle capsule) {
  const auto& [data, device, rank, type, shape, strides, offset] = tensor_in(capsule);
  const auto misalignment = static_cast<std::int64_t>((address_of(data) + offset) % std::max(type.bits / 8, 1));
  std::vector<std::int64_t> facts;
  facts.reserve(6 + 2 * std::size_t(rank));
  facts = {device.device_type, device.device_id, type.code, type.bits, misalignment, rank};
  facts.insert(facts.end(), shape, shape + rank);
  if (strides != nullptr) facts.insert(facts.end(), strides, strides + rank);
  return nb::bytes(facts.data(), facts.size() * sizeof facts[0]);
}

}  // namespace

// Kernels take a buffer's start to be aligned, so a shared one starts at the cache line in which the array does.
Memory::Memory(Array on_host, Address context, Address queue, bool is_shared)
    : host_(std::move(on_host)),
      queue_(pointer_at<cl_command_queue>(queue)),
      bytes_(extent_of(host_)),
      is_shared_(is_shared && bytes_ > 0) {
  constexpr Address line_bytes = 128;
  const Address first = address_of(host_.data());
  place_.offset = is_shared_ ? first % line_bytes : 0;
  cl_int status = CL_SUCCESS;
  place_.memory = clCreateBuffer(pointer_at<cl_context>(context), is_shared_ ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE,
                                 std::max<std::size_t>(place_.offset + bytes_, 1),
                                 is_shared_ ? pointer_at<void*>(first - place_.offset) : nullptr, &status);
  if (status == CL_INVALID_BUFFER_SIZE)
    throw Failure(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                  "an array of " + std::to_string(bytes_) + " bytes exceeds the device's largest buffer");
  check_opencl(status, "clCreateBuffer");
}

Memory::~Memory() {
  if (queue_ != nullptr && !is_disowned()) clReleaseMemObject(place_.memory);
}

void Memory::synchronise(cl_map_flags direction) const {
  cl_int status = CL_SUCCESS;
  void* const mapped = clEnqueueMapBuffer(queue_, place_.memory, CL_TRUE, direction, place_.offset, bytes_, 0, nullptr,
                                          nullptr, &status);
  check_opencl(status, "clEnqueueMapBuffer");
  check_opencl(clEnqueueUnmapMemObject(queue_, place_.memory, mapped, 0, nullptr, nullptr), "clEnqueueUnmapMemObject");
}

void Memory::upload() const {
  if (is_shared_) return synchronise(CL_MAP_WRITE_INVALIDATE_REGION);
  if (bytes_ > 0)
    check_opencl(clEnqueueWriteBuffer(queue_, place_.memory, CL_TRUE, 0, bytes_, host_.data(), 0, nullptr, nullptr),
                 "clEnqueueWriteBuffer");
}

void Memory::download() const {
  if (is_shared_) return synchronise(CL_MAP_READ);
  if (bytes_ > 0)
    check_opencl(clEnqueueReadBuffer(queue_, place_.memory, CL_TRUE, 0, bytes_,
                                     pointer_at<void*>(address_of(host_.data())), 0, nullptr, nullptr),
                 "clEnqueueReadBuffer");
}

const nb::dlpack::dltensor& tensor_in(nb::handle capsule) {
  const void* tensor = PyCapsule_GetPointer(capsule.ptr(), "dltensor");
  if (tensor == nullptr) throw nb::python_error();
  return *static_cast<const nb::dlpack::dltensor*>(tensor);
}

void bind_memory(nb::module_& module) {
  const nb::call_guard<WithoutGil> waits;
  module.def("signature", signature);
  nb::class_<Memory>(module, "Memory")
      .def(nb::init<const Memory::Array&>())
      .def(nb::init<Address, cl_ulong>())
      .def(nb::init<Memory::Array, Address, Address, bool>())
      .def("upload", &Memory::upload, waits)
      .def("download", &Memory::download, waits);
}

}  // namespace clfft::python
