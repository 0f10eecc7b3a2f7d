#pragma once

#include <cstddef>
#include <vector>

#include "bench/pipelines/pipeline.hpp"

// The pipelines that cut a signal into frames, or join frames to a signal.
namespace clfft::client::bench {

// Frames of a real signal under Hann's window.
class Framed : public Pipeline {
 public:
  [[nodiscard]] std::size_t bins() const { return length / 2 + 1; }
  // The samples that the frames cover.
  [[nodiscard]] std::size_t span() const { return (frames - 1) * hop + length; }
  [[nodiscard]] Problem transforms(Kind kind, std::size_t count) const { return {kind, is_double, {length}, count}; }
  [[nodiscard]] std::vector<double> window() const;

  std::size_t length, hop, frames;

 protected:
  // By default the frames are so many that the larger side fills the request's bytes: the signal, or the spectra with
  // so many scalars in each bin.
  Framed(const Request& request, std::size_t usual_length, std::size_t usual_overlap, std::size_t scalars_in_bin);

  [[nodiscard]] std::vector<double> powers(std::size_t first, std::size_t count, bool without_mean) const;
  [[nodiscard]] std::unique_ptr<Plan> power_plan(const Session& session, Measure measure, bool without_mean) const;
};

// The power in each bin of each frame.
class Spectrogram : public Framed {
 public:
  Spectrogram(const Request& request, std::size_t usual_length);
  [[nodiscard]] std::unique_ptr<Plan> fused(const Session& session) const override;

 private:
  [[nodiscard]] std::vector<double> expected(std::size_t item) const override { return powers(item, 1, false); }
};

// The power in each bin, summed over all frames.
class Welch : public Framed {
 public:
  explicit Welch(const Request& request);
  [[nodiscard]] std::unique_ptr<Plan> fused(const Session& session) const override;

  bool without_mean;

 private:
  [[nodiscard]] std::vector<double> expected(std::size_t item) const override;
};

// From spectra to a signal by overlap-add, which lacks half a frame at each end.
class Resynthesis : public Framed {
 public:
  Resynthesis(const Request& request, std::size_t usual_length);
  void set_up(Operands& operands) override;
  [[nodiscard]] std::unique_ptr<Plan> fused(const Session& session) const override;

  [[nodiscard]] std::size_t lead() const { return length / 2; }
  // The frames that cover a time, which counts from the start of the first: the first of them, and the one past the
  // last.
  [[nodiscard]] std::pair<std::size_t, std::size_t> frames_at(std::size_t time) const {
    return {time < length ? 0 : (time - length) / hop + 1, std::min(frames, time / hop + 1)};
  }

 private:
  [[nodiscard]] std::vector<double> expected(std::size_t item) const override;
};

// A polyphase filter bank on complex 8-bit samples. A frame is the transform of the weighted sum of `taps` rows of
// `channels` samples, and the next frame starts one row later.
class Channeliser : public Pipeline {
 public:
  explicit Channeliser(const Request& request);
  [[nodiscard]] std::unique_ptr<Plan> fused(const Session& session) const override;

  [[nodiscard]] Problem transforms(std::size_t count) const { return {Kind::c2c, is_double, {channels}, count}; }
  // A sinc under Hann's window.
  [[nodiscard]] std::vector<double> weights() const;

  std::size_t channels, taps, frames;

 private:
  [[nodiscard]] std::vector<double> expected(std::size_t item) const override;
};

}  // namespace clfft::client::bench
