#pragma once

#include "runtime/backend.hpp"
#include "runtime/cuda/driver.hpp"
#include "runtime/opencl/bindings.hpp"

namespace clfft::runtime::cuda {

// The OpenCL device that is the same card, whose compiler makes our kernels. Throws, with what to do about it, where
// there is no such CUDA device, or its driver has no OpenCL part.
[[nodiscard]] cl::Device compiler_of(int device);

// A device's primary context, which CUDA's runtime and the libraries built on it use too.
class CudaContext : public Context, public std::enable_shared_from_this<CudaContext> {
 public:
  // Makes the context current for a while, and then leaves the thread as it was.
  class Current {
   public:
    explicit Current(const CudaContext& context);
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current();

   private:
    bool pushed_ = false;
  };

  // Also allows the calls that would otherwise spoil a graph that any thread is capturing, such as an allocation.
  class Aside : Current {
   public:
    explicit Aside(const CudaContext& context);
    ~Aside();

   private:
    int mode_;
  };

  CudaContext(int device, cl_context handle);
  CudaContext(const CudaContext&) = delete;
  CudaContext& operator=(const CudaContext&) = delete;
  ~CudaContext() override { driver().release_context.attempt(device_); }

  [[nodiscard]] const cl::Device& compiler() const { return compiler_; }

  [[nodiscard]] cl_context handle() const override { return handle_; }
  [[nodiscard]] Buffer checked(const clfftBuffer& buffer, std::string_view what) const override;
  [[nodiscard]] Buffer retained(Buffer buffer) const override { return buffer; }  // a pointer has no owners
  [[nodiscard]] Buffer allocate(Count bytes, const void* contents) const override;
  [[nodiscard]] std::shared_ptr<const void> on_host(const void* array, std::size_t bytes,
                                                    std::string_view what) const override;

  // Takes over one of the driver's objects, and keeps the context alive for it.
  [[nodiscard]] Handle owned(void* object, const Function<void*>& destroy) const;

  // One that does not wait for the default stream.
  [[nodiscard]] Handle new_stream() const;

 private:
  void copy(void* to, const void* from, std::size_t bytes) const;

  cl::Device compiler_;
  cl_context handle_;
  int ordinal_, device_ = 0;
  void* primary_ = nullptr;
};

}  // namespace clfft::runtime::cuda
