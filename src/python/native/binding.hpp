#pragma once

#include <clFFT.cuda.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <stdexcept>
#include <string>

// The module clfft._core: the C interface, and the few calls to OpenCL that NumPy's arrays need. All decisions are
// made in Python. _core.pyi describes what is here.
namespace clfft::python {

namespace nb = nanobind;

// Python holds contexts, queues, buffers and events as integers, as PyOpenCL hands them out.
using Address = std::uintptr_t;

template <class Pointer>
[[nodiscard]] Pointer pointer_at(Address address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

[[nodiscard]] inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

// It becomes one of the exceptions of _errors.py.
struct Failure : std::runtime_error {
  Failure(clfftStatus cause, const std::string& message) : std::runtime_error(message), status(cause) {}
  clfftStatus status;
};

void check(clfftStatus status);
void check_opencl(cl_int status, const char* call);

// In a forked child the driver's threads are gone, so nothing of the parent's may be released.
[[nodiscard]] bool is_disowned();

// Releases the GIL for its scope. Unlike nanobind's guard, it lets the process end while a daemon thread is inside.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* thread_;
};

// An array as the library takes it.
class Memory {
 public:
  using Array = nb::ndarray<nb::ro>;

  // A buffer that the caller keeps alive.
  Memory(Address buffer, cl_ulong offset) : place_{pointer_at<cl_mem>(buffer), offset} {}
  explicit Memory(const Array& on_cuda) : place_{clfftCudaMemory(on_cuda.data()), 0} {}
  // A device that shares the host's memory works in the array itself, and another in a buffer of its own.
  Memory(Array on_host, Address context, Address queue, bool is_shared);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  [[nodiscard]] clfftBuffer place() const { return place_; }

  // Each waits until the device has what the host's array holds, or the reverse.
  void upload() const;
  void download() const;

 private:
  void synchronise(cl_map_flags direction) const;

  clfftBuffer place_{};
  Array host_;
  cl_command_queue queue_ = nullptr;
  std::size_t bytes_ = 0;
  bool is_shared_ = false;
};

[[nodiscard]] inline clfftBuffer place_of(const Memory* memory) {
  return memory != nullptr ? memory->place() : clfftBuffer{};
}

// What a capsule of DLPack describes. The capsule stays its owner.
[[nodiscard]] const nb::dlpack::dltensor& tensor_in(nb::handle capsule);

struct Plan {
  Plan() = default;
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  clfftPlanHandle handle = 0;
  bool is_transform = false;
  clfftDirection direction = CLFFT_FORWARD;
};

// A descriptor of the C interface, zeroed and with its size.
template <class Descriptor>
[[nodiscard]] Descriptor blank() {
  Descriptor descriptor{};
  descriptor.size = sizeof descriptor;
  return descriptor;
}

void bind_devices(nb::module_& module);
void bind_memory(nb::module_& module);
void bind_plans(nb::module_& module);
void bind_operators(nb::module_& module);

}  // namespace clfft::python
