#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>

#include "bench/workers/opencl_backend.hpp"

namespace clfft::client::bench {

inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) throw Error("CUDA: {}", cudaGetErrorString(status));
}

class CudaMemory : public Memory {
 public:
  explicit CudaMemory(std::size_t bytes) : size_(bytes) { check_cuda(cudaMalloc(&data_, bytes)); }
  CudaMemory(const CudaMemory&) = delete;
  CudaMemory& operator=(const CudaMemory&) = delete;
  ~CudaMemory() override { cudaFree(data_); }

  void write(std::size_t offset, std::span<const std::byte> bytes) override {
    check_cuda(cudaMemcpy(at(offset), bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  }
  void read(std::size_t offset, std::span<std::byte> bytes) override {
    check_cuda(cudaMemcpy(bytes.data(), at(offset), bytes.size(), cudaMemcpyDeviceToHost));
  }
  void copy(std::size_t offset, Memory& source, std::size_t bytes) override {
    check_cuda(cudaMemcpy(at(offset), source.handle(), bytes, cudaMemcpyDeviceToDevice));
  }
  void poison() override { check_cuda(cudaMemset(data_, 0xff, size_)); }
  void* handle() override { return data_; }

 private:
  [[nodiscard]] void* at(std::size_t offset) const { return static_cast<std::byte*>(data_) + offset; }

  void* data_ = nullptr;
  std::size_t size_;
};

// The part that all CUDA libraries share. Everything runs in order on the default stream.
class CudaBackend : public Backend {
 public:
  // One driver serves CUDA and NVIDIA's OpenCL platform, and numbers the devices alike for both.
  explicit CudaBackend(const Settings& settings) : device_(static_cast<int>(settings.device)) {
    constexpr cl_uint nvidia = 0x10de;
    const Device chosen = device_of(settings);
    if (chosen.handle.getInfo<CL_DEVICE_VENDOR_ID>() != nvidia) throw Error("{} is not a CUDA device", chosen.name());
    check_cuda(cudaSetDevice(device_));
    check_cuda(cudaFree(nullptr));  // Makes the context now, and not during the first plan.
  }

  Array allocate(std::size_t bytes) override { return std::make_shared<CudaMemory>(bytes); }
  void finish() override { check_cuda(cudaDeviceSynchronize()); }

 protected:
  [[nodiscard]] std::string device_name() const {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, device_));
    return +properties.name;
  }

  [[nodiscard]] static std::string cuda_versions() {
    int runtime = 0;
    int driver = 0;
    check_cuda(cudaRuntimeGetVersion(&runtime));
    check_cuda(cudaDriverGetVersion(&driver));
    const auto text = [](int number) { return fmt::format("{}.{}", number / 1000, number / 10 % 100); };
    return fmt::format("CUDA {} with a driver for {}", text(runtime), text(driver));
  }

  // `get` is a library's own function for the parts of its version.
  template <class Get>
  [[nodiscard]] static std::string version_from(const Get& get) {
    const auto part = [&](libraryPropertyType type) {
      int number = 0;
      get(type, &number);
      return number;
    };
    return fmt::format("{}.{}.{}", part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL));
  }

 private:
  int device_;
};

}  // namespace clfft::client::bench
