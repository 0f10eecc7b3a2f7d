#pragma once

#include <string>
#include <vector>

#include "fft/kernel/program.hpp"
#include "fft/transform.hpp"

namespace clfft::fft {

// A schedule's kernels and tables on a device.
class Executable {
 public:
  Executable(Problem problem, Schedule schedule, const runtime::Device& device, const std::string& dump_path = {});

  // The device's limits, lowered where a built kernel turned out to exceed them; nothing where all kernels fit.
  [[nodiscard]] std::optional<runtime::DeviceInfo> tighter_limits(const runtime::Device& device) const;

  void enqueue(runtime::Chain& chain, const Operands& operands);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] Count scratch_bytes() const { return schedule_.scratch_bytes(problem_.batch_axes.back().length); }
  [[nodiscard]] Count constant_bytes() const { return constant_bytes_; }

 private:
  struct Kernel {
    cl::Kernel handle;
    std::vector<Argument> arguments;
    std::vector<std::optional<std::uint64_t>> held =
        decltype(held)(arguments.size());  // the bits of those that are set already
  };
  // Some of a batch's items.
  struct Chunk {
    Count first, count;
  };
  struct Location {
    const cl::Buffer& memory;
    Count offset;
  };

  [[nodiscard]] Location locate(const Array& array, int plane, const Operands& operands, Chunk chunk) const;
  [[nodiscard]] double gain(const Array& array, bool imaginary, const Operands& operands) const;
  void launch(runtime::Chain& chain, Kernel& kernel, const Pass& pass, const Operands& operands, Chunk chunk,
              int number) const;
  void prepare_spectrum(runtime::Chain& chain, const Operands& operands);

  Problem problem_;
  Schedule schedule_;
  std::vector<Kernel> kernels_, filter_kernels_;
  cl::Buffer constants_, spectrum_;
  Count constant_bytes_ = 0;
  cl::Event spectrum_ready_;
};

}  // namespace clfft::fft
