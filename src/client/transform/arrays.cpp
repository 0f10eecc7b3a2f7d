#include "transform/arrays.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "command_line/progress.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "system/sizes.hpp"

namespace clfft::client::transform {

UserArray::UserArray(const Flags& flags, std::size_t most_item_bytes)
    : source_(flags, text_of(flags, "input")),
      request_(request_of(flags, source_)),
      destination_(flags, source_, request_),
      range_(source_.name(), job().problem.is_double) {
  source_.limit_items(request_.input_axes, most_item_bytes);
}

template <class Real>
std::vector<Real> UserArray::input_of(NpyArray part) {
  if (request_.has_frames_on(CLFFT_INPUT)) part = part.transposed();
  return range_.scalars_of<Real>(part, job().placement.input.width() == 2);
}

NpyArray UserArray::output_of(std::span<const std::byte> results) const {
  const NpyType type = request_.output_type();
  const std::vector<std::size_t>& extents = job().placement.output.extents;
  NpyArray part{type, {results.size() / type.bytes / checked_product(extents)}, {results.begin(), results.end()}};
  part.shape.insert(part.shape.end(), extents.rbegin(), extents.rend());
  if (request_.has_frames_on(CLFFT_OUTPUT)) return part.transposed();
  return part;
}

template <class Real>
std::vector<Real> UserArray::read() {
  std::vector<Real> values = input_of<Real>(source_.all());
  range_.conclude();
  return values;
}

template <class Real>
void UserArray::write(const std::vector<Real>& result) const {
  if (destination_.path().empty()) return;
  NpyArray array = output_of(std::as_bytes(std::span(result)));
  array.shape = request_.output_shape;
  destination_.write(std::move(array));
}

template <class Real>
void UserArray::stream(Streamer& streamer) {
  if (!destination_.is_npy())
    throw Error("cannot write {}: a batch that is streamed can be saved only as .npy", destination_.path());
  constexpr std::size_t slab_bytes = 64 * mebibyte;
  const std::size_t rank = request_.input_axes, batch = job().problem.batch;
  const std::size_t result_bytes = job().placement.output.item_scalars() * sizeof(Real);
  const std::size_t item_bytes = std::max(result_bytes, job().placement.input.item_scalars() * sizeof(Real));
  const std::size_t slab = std::max(slab_bytes / item_bytes, streamer.device_count());
  const std::string preamble = npy_preamble(request_.output_type(), request_.output_shape);
  std::optional<Draft> draft;
  if (!destination_.path().empty()) draft.emplace(destination_.path()).append(preamble);

  Progress progress("Transforming", batch);
  std::vector<Real> results;
  for (std::size_t first = 0; first < batch; first += slab) {
    const std::size_t count = std::min(slab, batch - first);
    streamer.transform(input_of<Real>(source_.items(rank, first, count)), results,
                       [&](cl_ulong done, cl_ulong) { progress.advance_to(first + done); });
    if (range_.largest() > 1 || !streamer.outcome().passed) range_.require_range();
    if (!streamer.outcome().passed) return;
    if (!draft) continue;
    const NpyArray part = output_of(std::as_bytes(std::span(results)));
    for (std::size_t i = 0; i < count; ++i) {
      draft->seek(preamble.size() + source_.place_of(rank, first + i) * result_bytes);
      draft->append(as_text(part.data).substr(i * result_bytes, result_bytes));
    }
  }
  range_.conclude();
  if (draft) draft->commit();
}

void UserArray::explain_failed_check() const {
  if (destination_.path().empty()) return;
  const int exponent = job().stages.measure == Measure::value ? 1 : 2;
  const auto beyond_single = [&](double size) { return !std::isnormal(static_cast<float>(std::pow(size, exponent))); };
  const double largest = range_.largest();
  const bool is_range =
      largest != 0 && (beyond_single(largest * static_cast<double>(job().problem.points())) || beyond_single(largest));
  throw Error("the check failed, so {} was not written{}", destination_.path(),
              is_range ? "; results of this size need --double" : "");
}

template std::vector<float> UserArray::read();
template std::vector<double> UserArray::read();
template void UserArray::write(const std::vector<float>&) const;
template void UserArray::write(const std::vector<double>&) const;
template void UserArray::stream<float>(Streamer&);
template void UserArray::stream<double>(Streamer&);

}  // namespace clfft::client::transform
