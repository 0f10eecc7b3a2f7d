#include "transform/arrays.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "command_line/progress.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "system/sizes.hpp"
#include "system/terminal.hpp"

namespace clfft::client::transform {
namespace {

Problem array_problem(const Flags& flags, const NpyReader& array) {
  const std::string path = text_of(flags, "input");
  const std::vector<std::size_t>& shape = array.shape();
  const NpyType type = array.type();
  if (shape.empty()) throw Error("{} holds a scalar, which has no axis to transform", path);
  if (checked_product(shape) == 0) throw Error("{} holds no elements: its shape is ({})", path, fmt::join(shape, ", "));
  const std::size_t rank = given(flags, "axes") ? count_of(flags, "axes") : shape.size();
  if (rank == 0 || rank > std::min<std::size_t>(shape.size(), CLFFT_MAX_AXES)) {
    throw Error("cannot transform {} axes of {}: it has {}, and --axes is from 1 to at most {}", rank, path,
                shape.size(), CLFFT_MAX_AXES);
  }
  const bool narrow = (type.kind == 'f' || type.is_complex()) && type.scalar_bytes() <= sizeof(float);
  return {.kind = type.is_complex() || given(flags, "inv") ? Kind::c2c : Kind::r2c,
          .is_double = given(flags, "double") || (!narrow && !given(flags, "single")),
          .lengths = {shape.rbegin(), shape.rbegin() + static_cast<std::ptrdiff_t>(rank)},
          .batch = checked_product(std::span(shape).first(shape.size() - rank)),
          .inverse = given(flags, "inv")};
}

}  // namespace

UserArray::UserArray(const Flags& flags, std::size_t most_item_bytes)
    : input_(text_of(flags, "input")),
      output_(text_of(flags, "output")),
      reader_(input_),
      problem_(array_problem(flags, reader_)) {
  reader_.limit_items(problem_.lengths.size(), most_item_bytes);
  if (given(flags, "output")) require_writable_as(output_, {".npy"});
}

template <class Real>
std::vector<Real> UserArray::input_of(const NpyArray& part) {
  if (!problem_.is_double) {
    for (const double value : part.scalars<double>()) {
      if (std::isfinite(value)) largest_ = std::max(largest_, std::abs(value));
      if (value != 0 && static_cast<float>(value) == 0) ++flushed_;
    }
  }
  std::vector<Real> scalars = part.scalars<Real>();
  if (part.type.is_complex() || problem_.kind == Kind::r2c) return scalars;
  std::vector<Real> pairs(2 * scalars.size());
  for (std::size_t i = 0; i < scalars.size(); ++i) pairs[2 * i] = scalars[i];
  return pairs;
}

void UserArray::require_range() const {
  if (largest_ != 0 && !std::isnormal(static_cast<float>(largest_)))
    throw Error("{}: its largest value, {}, is outside the range of single precision; use --double", input_, largest_);
}

void UserArray::warn_of_underflow() const {
  if (flushed_ == 0) return;
  fmt::print(stderr, "Warning: {}: single precision makes zero of {} of its values; --double keeps them\n",
             terminal_text(input_name(input_)), flushed_);
}

template <class Real>
std::vector<Real> UserArray::read() {
  std::vector<Real> values = input_of<Real>(reader_.all());
  require_range();
  warn_of_underflow();
  return values;
}

std::string UserArray::output_preamble() const {
  std::vector<std::size_t> shape = reader_.shape();
  shape.back() = packed(problem_).output.extents[0];
  return npy_preamble({'c', 2 * problem_.scalar_bytes()}, shape);
}

template <class Real>
void UserArray::write(const std::vector<Real>& result) const {
  if (!output_.empty()) write_atomically(output_, {output_preamble(), as_text(std::as_bytes(std::span(result)))});
}

template <class Real>
void UserArray::stream(Streamer& streamer) {
  constexpr std::size_t slab_bytes = 64 * mebibyte;
  const std::size_t rank = problem_.lengths.size();
  const std::size_t result_bytes = problem_.output_scalars() * sizeof(Real);
  const std::size_t slab = std::max(slab_bytes / result_bytes, streamer.device_count());
  const std::string preamble = output_preamble();
  std::optional<Draft> draft;
  if (!output_.empty()) draft.emplace(output_).append(preamble);

  Progress progress("Transforming", problem_.batch);
  std::vector<Real> results;
  for (std::size_t first = 0; first < problem_.batch; first += slab) {
    const std::size_t count = std::min(slab, problem_.batch - first);
    streamer.transform(input_of<Real>(reader_.items(rank, first, count)), results,
                       [&](cl_ulong done, cl_ulong) { progress.advance_to(first + done); });
    if (largest_ > 1 || !streamer.outcome().passed) require_range();
    if (!streamer.outcome().passed) return;
    const std::string_view bytes = as_text(std::as_bytes(std::span(results)));
    for (std::size_t i = 0; draft && i < count; ++i) {
      draft->seek(preamble.size() + reader_.place_of(rank, first + i) * result_bytes);
      draft->append(bytes.substr(i * result_bytes, result_bytes));
    }
  }
  require_range();
  warn_of_underflow();
  if (draft) draft->commit();
}

void UserArray::explain_failed_check() const {
  if (output_.empty()) return;
  const bool overflows = std::isinf(static_cast<float>(largest_) * static_cast<float>(problem_.points()));
  throw Error("the check failed, so {} was not written{}", output_, overflows ? "; sums this large need --double" : "");
}

template std::vector<float> UserArray::read();
template std::vector<double> UserArray::read();
template void UserArray::write(const std::vector<float>&) const;
template void UserArray::write(const std::vector<double>&) const;
template void UserArray::stream<float>(Streamer&);
template void UserArray::stream<double>(Streamer&);

}  // namespace clfft::client::transform
