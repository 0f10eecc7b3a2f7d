#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/matrix.hpp"

// Sound, through libsndfile. A recording has the axes channels and samples, less the first if it has one channel.
// Integer samples are scaled so that their range is -1 to 1; floats keep their values.
namespace clfft::client {

// WAV in its several forms, AIFF, FLAC or Ogg.
[[nodiscard]] bool is_recording(std::string_view bytes);
[[nodiscard]] Matrix read_recording(std::string_view bytes, const std::string& path);

// Throws unless write_wav() can save so many channels and samples.
void require_wav_room(const std::string& path, std::size_t channels, std::size_t samples);
// As 32-bit floats, so nothing is clipped.
void write_wav(const std::string& path, const Matrix& recording);

}  // namespace clfft::client
