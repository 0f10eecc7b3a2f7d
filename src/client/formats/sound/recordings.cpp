#include "formats/sound/recordings.hpp"

#ifdef CLFFT_HAS_SNDFILE
#include <sndfile.h>
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "formats/memory_file.hpp"
#include "formats/text.hpp"
#include "system/sizes.hpp"

namespace clfft::client {

// Each name could also begin a table's heading, but no text holds a zero.
bool is_recording(std::string_view bytes) {
  const auto has = [&](std::size_t offset, std::string_view name) {
    return bytes.substr(std::min(offset, bytes.size())).starts_with(name);
  };
  constexpr std::size_t header_bytes = 64;
  return bytes.substr(0, header_bytes).find('\0') != std::string_view::npos &&
         (has(8, "WAVE") || has(24, "wave") || has(8, "AIF") || has(0, "fLaC") || has(0, "OggS"));
}

#ifndef CLFFT_HAS_SNDFILE
Matrix read_recording(std::string_view /*bytes*/, const std::string& path) {
  throw Error("{}: this is a recording, and this program was built without libsndfile; save it as .npy",
              input_name(path));
}

void require_wav_room(const std::string& path, std::size_t /*channels*/, std::size_t /*samples*/) {
  throw Error("cannot write {}: this program was built without libsndfile; use .npy", path);
}

void write_wav(const std::string& path, const Matrix& /*recording*/) { require_wav_room(path, 0, 0); }
#else
namespace {

using Sound = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

Sound open_sound(MemoryFile& file, int mode, SF_INFO& info) {
  static constexpr auto self = [](void* data) -> MemoryFile& { return *static_cast<MemoryFile*>(data); };
  using Count = sf_count_t;
  using Size = std::size_t;
  SF_VIRTUAL_IO calls{[](void* data) { return static_cast<Count>(self(data).bytes().size()); },
                      [](Count to, int origin, void* data) {
                        return static_cast<Count>(self(data).seek(static_cast<Size>(to), origin));
                      },
                      [](void* to, Count count, void* data) {
                        return static_cast<Count>(self(data).read(to, static_cast<Size>(count)));
                      },
                      [](const void* from, Count count, void* data) {
                        return static_cast<Count>(self(data).write(from, static_cast<Size>(count)));
                      },
                      [](void* data) { return static_cast<Count>(self(data).offset()); }};
  Sound sound(sf_open_virtual(&calls, mode, &info, &file), sf_close);
  if (!sound) throw Error("libsndfile cannot open the recording: {}", sf_strerror(nullptr));
  return sound;
}

// libsndfile takes the length of WAV and AIFF from the file if their header claims more, and tells only its log.
bool header_claims_more(const Sound& sound) {
  std::array<char, 1U << 14U> log{};
  sf_command(sound.get(), SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size()));
  return std::ranges::any_of(split_words(log.data(), "\n"), [](std::string_view line) {
    return (line.starts_with("data :") || line.starts_with(" SSND :")) &&
           line.find("should be") != std::string_view::npos;
  });
}

sf_count_t read_frames(const Sound& sound, float* to, sf_count_t count) {
  return sf_readf_float(sound.get(), to, count);
}
sf_count_t read_frames(const Sound& sound, double* to, sf_count_t count) {
  return sf_readf_double(sound.get(), to, count);
}

// Memory is taken as samples arrive, whatever the header claims.
template <class Real>
NpyArray channels_of(const Sound& sound, std::size_t channels) {
  const std::size_t most = std::min(most_elements, FileLimit{}.mebibytes * mebibyte / sizeof(Real));
  std::vector<Real> interleaved, piece(std::max(mebibyte / 16, channels));
  const auto piece_frames = static_cast<sf_count_t>(piece.size() / channels);
  for (sf_count_t count = 0; (count = read_frames(sound, piece.data(), piece_frames)) > 0;) {
    interleaved.insert(interleaved.end(), piece.data(), piece.data() + static_cast<std::size_t>(count) * channels);
    if (interleaved.size() > most) throw Error("the recording has more than the limit of {} samples", most);
  }
  if (sf_error(sound.get()) != SF_ERR_NO_ERROR) throw Error("the recording is damaged: {}", sf_strerror(sound.get()));
  if (interleaved.empty()) throw Error("the recording has no samples");
  const std::size_t samples = interleaved.size() / channels;
  if (channels == 1) return NpyArray::of({samples}, interleaved);
  return NpyArray::of({samples, channels}, interleaved).transposed();
}

}  // namespace

Matrix read_recording(std::string_view bytes, const std::string& path) {
  return naming(path, [&] {
    MemoryFile file(bytes);
    SF_INFO info{};
    const Sound sound = open_sound(file, SFM_READ, info);
    const auto channels = static_cast<std::size_t>(info.channels);
    const unsigned coding = static_cast<unsigned>(info.format) & unsigned{SF_FORMAT_SUBMASK};
    const bool is_wide = coding == SF_FORMAT_PCM_32 || coding == SF_FORMAT_DOUBLE;
    Matrix recording{.array = is_wide ? channels_of<double>(sound, channels) : channels_of<float>(sound, channels),
                     .name = std::string(input_name(path)),
                     .item_axes = 1,
                     .sample_rate = static_cast<unsigned>(info.samplerate)};
    const std::size_t samples = recording.array.shape.back();
    if (header_claims_more(sound) || (info.frames != SF_COUNT_MAX && std::cmp_less(samples, info.frames))) {
      recording.notes.push_back(
          fmt::format("{}: it is shorter than its header says, so it may be cut off; {} samples are read",
                      recording.name, samples));
    }
    if (channels > 1)
      recording.notes.push_back(fmt::format("{}: its {} channels are read as a batch", recording.name, channels));
    return recording;
  });
}

void require_wav_room(const std::string& path, std::size_t channels, std::size_t samples) {
  constexpr std::size_t most_channels = 1024, most_samples = (UINT32_MAX - mebibyte) / sizeof(float);
  if (channels <= most_channels && channels * samples <= most_samples) return;
  throw Error("cannot write {}: WAV holds at most {} channels and 4 GiB, and this is {} x {} samples; use .npy", path,
              most_channels, channels, samples);
}

void write_wav(const std::string& path, const Matrix& recording) {
  const NpyArray& array = recording.array;
  const std::size_t samples = array.shape.back(), channels = checked_product(array.shape) / samples;
  require_wav_room(path, channels, samples);
  const std::vector<float> interleaved = (channels == 1 ? array : array.transposed()).scalars<float>();
  MemoryFile file;
  SF_INFO info{};
  info.samplerate = static_cast<int>(recording.sample_rate);
  info.channels = static_cast<int>(channels);
  info.format = unsigned{SF_FORMAT_WAV} | unsigned{SF_FORMAT_FLOAT};
  Sound sound = naming(path, [&] { return open_sound(file, SFM_WRITE, info); });
  sf_command(sound.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);  // It would hold the time of day.
  if (sf_write_float(sound.get(), interleaved.data(), std::ssize(interleaved)) != std::ssize(interleaved))
    throw Error("cannot write {}: {}", path, sf_strerror(sound.get()));
  sound.reset();
  write_atomically(path, {file.bytes()});
}
#endif

}  // namespace clfft::client
