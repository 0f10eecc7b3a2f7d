#include "support/memory.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace clfft::test {
namespace {

constexpr Count guard_bytes = 4096;  // also meets any device's alignment for sub-buffers

template <class T>
void put(std::byte* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

template <class T>
T get(const std::byte* address) {
  T value{};
  std::memcpy(&value, address, sizeof value);
  return value;
}

void put_scalar(std::byte* address, Count bytes, double value) {
  if (bytes == sizeof(cl_half)) put(address, cl_half_from_double(value, CL_HALF_RTE));
  if (bytes == sizeof(float)) put(address, static_cast<float>(value));
  if (bytes == sizeof(double)) put(address, value);
}

double get_scalar(const std::byte* address, Count bytes) {
  if (bytes == sizeof(cl_half)) return cl_half_to_float(get<cl_half>(address));
  return bytes == sizeof(float) ? get<float>(address) : get<double>(address);
}

Count scalar_bytes_of(const Problem& problem, clfftSide side) {
  if (problem.side(side).half) return sizeof(cl_half);
  return problem.is_double ? sizeof(double) : sizeof(float);
}

}  // namespace

GuardedBuffer::GuardedBuffer(Count bytes, Role role) : image_(static_cast<std::size_t>(bytes + 2 * guard_bytes)) {
  const auto not_a_number = static_cast<std::uint16_t>(0xFFF1 + static_cast<int>(role));
  for (std::size_t i = 0; i + 1 < image_.size(); i += 2) put(&image_[i], not_a_number);
  outer_ = cl::Buffer(machine().context, CL_MEM_READ_WRITE, image_.size());
  const cl_buffer_region region{guard_bytes, static_cast<std::size_t>(bytes)};
  inner_ = outer_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

std::span<std::byte> GuardedBuffer::bytes() { return {image_.begin() + guard_bytes, image_.end() - guard_bytes}; }

void GuardedBuffer::send() {
  sent_ = image_;
  machine().queue.enqueueWriteBuffer(outer_, CL_TRUE, 0, image_.size(), image_.data());
}

void GuardedBuffer::fetch() { machine().queue.enqueueReadBuffer(outer_, CL_TRUE, 0, image_.size(), image_.data()); }

void GuardedBuffer::excuse(Count first, Count count) {
  std::copy_n(image_.begin() + guard_bytes + first, count, sent_.begin() + guard_bytes + first);
}

void GuardedBuffer::check_untouched(std::string_view name) const {
  if (image_ == sent_) return;
  const auto first = std::ranges::mismatch(image_, sent_).in1 - image_.begin();
  throw std::runtime_error(fmt::format("the transform wrote to byte {} of the {} buffer, which has {} bytes",
                                       first - guard_bytes, name, std::ssize(image_) - 2 * guard_bytes));
}

Storage::Storage(const Problem& problem, clfftSide side)
    : offsets_(offsets_of(problem.extents(side), problem.strides(side))),
      parts_(problem.is_real(side) ? 1 : 2),
      planes_(problem.side(side).planar ? parts_ : 1),
      scalar_bytes_(scalar_bytes_of(problem, side)),
      element_bytes_(scalar_bytes_ * static_cast<Count>(parts_ / planes_)),
      first_byte_(problem.side(side).offset * element_bytes_) {}

Count Storage::end_byte() const { return first_byte_ + (offsets_.back() + 1) * element_bytes_; }

std::byte* Storage::address(std::span<GuardedBuffer> buffers, Count offset, std::size_t part) const {
  std::byte* const element = buffers[part % planes_].bytes().data() + first_byte_ + offset * element_bytes_;
  return element + static_cast<Count>(part / planes_) * scalar_bytes_;
}

void Storage::store(const Values& values, std::span<GuardedBuffer> buffers) const {
  for (std::size_t i = 0; i < offsets_.size(); ++i) {
    put_scalar(address(buffers, offsets_[i], 0), scalar_bytes_, values.at(i).real());
    if (parts_ == 2) put_scalar(address(buffers, offsets_[i], 1), scalar_bytes_, values[i].imag());
  }
}

Values Storage::load(std::span<GuardedBuffer> buffers) const {
  Values values(offsets_.size());
  for (std::size_t i = 0; i < offsets_.size(); ++i) {
    values[i].real(get_scalar(address(buffers, offsets_[i], 0), scalar_bytes_));
    if (parts_ == 2) values[i].imag(get_scalar(address(buffers, offsets_[i], 1), scalar_bytes_));
  }
  return values;
}

void Storage::excuse(std::span<GuardedBuffer> buffers) const {
  for (GuardedBuffer& buffer : buffers) {
    for (const Count offset : offsets_) buffer.excuse(first_byte_ + offset * element_bytes_, element_bytes_);
  }
}

}  // namespace clfft::test
