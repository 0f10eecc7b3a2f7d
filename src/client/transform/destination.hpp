#pragma once

#include <cstdint>
#include <string>

#include "transform/picture.hpp"
#include "transform/request.hpp"

namespace clfft::client::transform {

// The file of --output, in the format that its extension names. Any other name gets NumPy's.
class Destination {
 public:
  // Throws if the result could not be saved there.
  Destination(const Flags& flags, const Source& source, const Request& request);

  // Empty without --output.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_npy() const { return format_ == Format::npy; }

  void write(NpyArray result) const;

 private:
  enum class Format : std::uint8_t { npy, picture, wav, matrix };

  void require_recording(const Request& request) const;

  std::string path_;
  Format format_ = Format::npy;
  PictureStyle style_;
  std::size_t sample_rate_;
  bool is_quiet_;
};

}  // namespace clfft::client::transform
