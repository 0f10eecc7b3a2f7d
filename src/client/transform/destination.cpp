#include "transform/destination.hpp"

#include <climits>
#include <utility>

#include "formats/images/images.hpp"
#include "formats/sound/recordings.hpp"
#include "system/sizes.hpp"

namespace clfft::client::transform {
namespace {

Quantity quantity_of(const Flags& flags, const Stages& stages) {
  if (stages.measure == Measure::decibels) return Quantity::decibels;
  if (stages.measure == Measure::power) return Quantity::powers;
  return stages.filters || given(flags, "inv") ? Quantity::samples : Quantity::amplitudes;
}

}  // namespace

Destination::Destination(const Flags& flags, const Source& source, const Request& request)
    : path_(text_of(flags, "output")),
      style_{.quantity = quantity_of(flags, request.job.stages),
             .has_one_axis = request.job.placement.output.extents.size() == 1 && source.white() == 0,
             .has_frames = request.has_frames_on(CLFFT_OUTPUT),
             .white = source.white()},
      sample_rate_(given(flags, "rate") ? count_of(flags, "rate") : source.sample_rate()),
      is_quiet_(given(flags, "json")) {
  const std::string extension = extension_of(path_);
  if (extension != ".wav") forbid(flags, {"rate"}, "needs an --output that ends in .wav");
  if (!given(flags, "output")) return;
  require_writable_as(path_, {".npy", ".png", ".tif", ".tiff", ".pgm", ".wav", ".csv", ".tsv", ".txt", ".mtx"});
  if (extension == ".png") {
    format_ = Format::picture;
  } else if (extension == ".wav") {
    format_ = Format::wav;
    require_recording(request);
  } else if (extension != ".npy" && names_a_format(extension)) {
    format_ = Format::matrix;
    require_storable(path_, request.output_type(), request.output_shape);
  }
}

void Destination::require_recording(const Request& request) const {
  const std::vector<std::size_t>& shape = request.output_shape;
  if (request.output_type().is_complex())
    throw Error("cannot write {}: WAV holds no complex numbers; use .npy, or --real with --inv", path_);
  if (shape.size() > 2 || style_.has_frames)
    throw Error("cannot write {}: WAV holds channels of samples, and this result is no such thing; use .npy", path_);
  if (sample_rate_ == 0 || sample_rate_ > INT_MAX)
    throw Error("cannot write {}: it needs a sample rate from 1 to {} Hz; give --rate", path_, INT_MAX);
  require_wav_room(path_, checked_product(shape) / shape.back(), shape.back());
}

void Destination::write(NpyArray result) const {
  if (format_ == Format::npy) return write_npy(path_, result.type, result.shape, result.data);
  if (format_ == Format::picture) {
    const Picture picture = picture_of(result, style_);
    write_png(path_, picture.planes);
    if (!is_quiet_) fmt::print("Picture: {}\n", picture.legend);
    return;
  }
  const Matrix matrix{.array = std::move(result),
                      .white = style_.quantity == Quantity::samples ? style_.white : 0,
                      .sample_rate = static_cast<unsigned>(sample_rate_)};
  if (format_ == Format::wav) return write_wav(path_, matrix);
  if (const std::string loss = write_matrix(path_, matrix); !loss.empty()) warn(loss);
}

}  // namespace clfft::client::transform
