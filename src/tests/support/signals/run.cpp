// Runs a pipeline on the device, and judges the result.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/memory.hpp"
#include "support/plan.hpp"
#include "support/signals/pipeline.hpp"

namespace clfft::test {
namespace {

using Hook = Pipeline::Hook;

bool stores_reals(const Pipeline& p, clfftSide side) { return p.is_real(side) || (side == CLFFT_OUTPUT && p.power); }

// One for each axis of an item, and then for each batch axis; and at last the span of them all.
Counts strides_of(const Pipeline& p, clfftSide side) {
  Counts extents = p.shape(side), strides{p.gap};
  extents.insert(extents.end(), p.batch.begin(), p.batch.end());
  for (const Count extent : extents) strides.push_back(strides.back() * extent);
  if (p.frames_fastest && side == p.spectrum_side()) {
    strides[0] = p.gap * extents[1];
    strides[1] = p.gap;
  }
  return strides;
}

// Calls `use` with a zero of the type in which the numbers are stored.
template <class Use>
auto with_type(clfftStorage storage, bool is_double, const Use& use) {
  if (storage == CLFFT_STORAGE_INT8) return use(cl_char{});
  if (storage == CLFFT_STORAGE_UINT8) return use(cl_uchar{});
  if (storage == CLFFT_STORAGE_INT16) return use(cl_short{});
  if (storage == CLFFT_STORAGE_UINT16) return use(cl_ushort{});
  return is_double ? use(double{}) : use(float{});
}

// An array on the device that begins one element into its buffers.
class DeviceArray {
 public:
  struct Form {
    clfftStorage storage;
    bool is_double, real, planar;
  };

  DeviceArray(const Form& form, Count span, GuardedBuffer::Role role)
      : form_(form),
        scalar_bytes_(with_type(form.storage, form.is_double, [](auto zero) { return Count{sizeof zero}; })),
        element_bytes_(scalar_bytes_ * (form.real || form.planar ? 1 : 2)) {
    for (int plane = 0; plane < (form.planar && !form.real ? 2 : 1); ++plane)
      planes_.emplace_back((span + 1) * element_bytes_, role);
  }

  [[nodiscard]] Buffer plane(std::size_t i) const {
    return i < planes_.size() ? Buffer(planes_[i].handle(), element_bytes_) : Buffer();
  }

  // Returns what the storage makes of the value. Integers take nearly their whole range.
  Precise::value_type store(Count offset, Precise::value_type value) {
    const auto put = [&](int part, long double number) {
      return with_type(form_.storage, form_.is_double, [&]<class T>(T stored) -> long double {
        constexpr long double least = std::numeric_limits<T>::min(), most = std::numeric_limits<T>::max();
        stored = static_cast<T>(std::is_integral_v<T> ? std::lerp(least, most, (number + 0.875L) / 2) : number);
        std::memcpy(&buffer(part).bytes()[first_byte(offset, part)], &stored, sizeof stored);
        return stored;
      });
    };
    return {put(0, value.real()), form_.real ? 0 : put(1, value.imag())};
  }

  Precise::value_type load(Count offset) {
    const auto get = [&](int part) {
      buffer(part).excuse(first_byte(offset, part), scalar_bytes_);
      return with_type(form_.storage, form_.is_double, [&](auto stored) -> long double {
        std::memcpy(&stored, &buffer(part).bytes()[first_byte(offset, part)], sizeof stored);
        return stored;
      });
    };
    return {get(0), form_.real ? 0 : get(1)};
  }

  void send() { std::ranges::for_each(planes_, &GuardedBuffer::send); }
  void fetch() { std::ranges::for_each(planes_, &GuardedBuffer::fetch); }
  void check_untouched(std::string_view name) const {
    for (const GuardedBuffer& plane : planes_) plane.check_untouched(name);
  }

 private:
  GuardedBuffer& buffer(int part) { return planes_[form_.planar ? part : 0]; }
  [[nodiscard]] Count first_byte(Count offset, int part) const {
    return (offset + 1) * element_bytes_ + (form_.planar ? 0 : part * scalar_bytes_);
  }

  Form form_;
  Count scalar_bytes_, element_bytes_;
  std::vector<GuardedBuffer> planes_;
};

// Of all the elements of the batch, in their logical order.
Counts offsets_of(const Pipeline& p, clfftSide side) {
  Counts extents = p.shape(side), offsets{0};
  extents.insert(extents.end(), p.batch.begin(), p.batch.end());
  const Counts strides = strides_of(p, side);
  for (std::size_t axis = 0; axis < extents.size(); ++axis)
    for (Count inner = std::ssize(offsets), i = inner; i < inner * extents[axis]; ++i)
      offsets.push_back(offsets[i - inner] + strides[axis]);
  return offsets;
}

Callback doubling(const Pipeline& p, clfftSide side) {
  const bool local = (side == CLFFT_INPUT ? p.pre : p.post) == Hook::with_local_memory;
  const std::string type = fmt::format("{}{}", p.is_double ? "double" : "float", stores_reals(p, side) ? "" : "2");
  const char* const last = local ? ", __local void* room" : "";
  if (side == CLFFT_INPUT)
    return {"load",
            fmt::format(
                "{0} load(__global void* x, uint i, __global void* data{1}) {{ return 2 * ((__global {0}*)x)[i]; }}",
                type, last),
            {},
            local ? 16U : 0U};
  return {"store",
          fmt::format("void store(__global void* y, uint i, __global void* data, {0} value{1}) {{ ((__global "
                      "{0}*)y)[i] = 2 * value; }}",
                      type, last),
          {},
          local ? 16U : 0U};
}

clfftLayout layout_of(const Pipeline& p, clfftSide side) {
  if (p.is_real(side)) return CLFFT_REAL;
  if (p.is_real(CLFFT_INPUT) || p.is_real(CLFFT_OUTPUT))
    return p.planar ? CLFFT_HERMITIAN_PLANAR : CLFFT_HERMITIAN_INTERLEAVED;
  return p.planar ? CLFFT_COMPLEX_PLANAR : CLFFT_COMPLEX_INTERLEAVED;
}

// Three times the FFT's, and what is lost in rounding so many decibels.
double error_bound(const Pipeline& p, long double most_decibels) {
  const auto is_smooth = [](Count n) {
    for (const Count prime : {2, 3, 5, 7, 11, 13})
      while (n % prime == 0) n /= prime;
    return n == 1;
  };
  const double single = std::ranges::all_of(p.lengths, is_smooth) ? 2.5e-7 : 4e-7,
               fourier = p.is_double ? 1e-15 : single;
  return 3 * fourier + (p.is_double ? 0x1p-52 : 0x1p-23) * static_cast<double>(most_decibels) * std::log(10.0) / 10;
}

class PipelineRun {
 public:
  explicit PipelineRun(const Pipeline& p)
      : p_(p),
        plan_(plan_of(p)),
        input_({p.storage, p.is_double, p.is_real(CLFFT_INPUT), p.planar}, strides_of(p, CLFFT_INPUT).back(),
               GuardedBuffer::Role::input),
        output_({CLFFT_STORAGE_NATIVE, p.is_double, stores_reals(p, CLFFT_OUTPUT), p.planar},
                strides_of(p, CLFFT_OUTPUT).back(), GuardedBuffer::Role::output) {
    if (p.is_filter()) add_filters();
    plan_.bake(machine().queue());
  }

  [[nodiscard]] std::string description() const { return plan_.description(); }

  // The results as they are stored.
  Precise run() {
    const Counts offsets = offsets_of(p_, CLFFT_INPUT);
    inputs_.clear();
    for (auto offset = offsets.begin(); offset != offsets.end();) {
      Precise& item = inputs_.emplace_back(sound_input(p_, inputs_.size()));
      for (Precise::value_type& value : item) value = input_.store(*offset++, value);
    }
    input_.send();
    output_.send();
    plan_.enqueue(machine().queue(), {input_.plane(0),
                                      output_.plane(0),
                                      p_.backward ? CLFFT_BACKWARD : CLFFT_FORWARD,
                                      input_.plane(1),
                                      output_.plane(1),
                                      {},
                                      0,
                                      filters_ && p_.filter.at_enqueue ? filters_->plane(0) : Buffer()});
    input_.fetch();
    output_.fetch();
    Precise results;
    for (const Count offset : offsets_of(p_, CLFFT_OUTPUT))
      results.push_back((p_.in_place ? input_ : output_).load(offset));
    input_.check_untouched("the input");
    output_.check_untouched("the output");
    return results;
  }

  [[nodiscard]] Precise expected() const {
    Precise all;
    for (Count item = 0; item < std::ssize(inputs_); ++item)
      std::ranges::copy(defined_result(p_, inputs_[item], filters_ ? bank_[filter_of(item)] : Precise()),
                        std::back_inserter(all));
    return all;
  }

 private:
  [[nodiscard]] Count filter_of(Count item) const {
    Count number = 0, filters = 1;
    for (std::size_t axis = 0; axis < p_.batch.size(); item /= p_.batch[axis++])
      if ((p_.filter.bank_axes >> axis & 1U) != 0)
        number += item % p_.batch[axis] * std::exchange(filters, filters * p_.batch[axis]);
    return number;
  }

  void add_filters() {
    Count items = 1, offset = 0;
    for (const Count length : p_.batch) items *= length;
    const Pipeline like_a_filter{.kind = p_.kind, .lengths = {p_.filter.lengths.begin(), p_.filter.lengths.end()}};
    for (Count i = 0; i <= filter_of(items - 1); ++i) bank_.push_back(sound_input(like_a_filter, 1000 + i));
    DeviceArray& values =
        filters_.emplace(DeviceArray::Form{CLFFT_STORAGE_NATIVE, p_.is_double, p_.is_real(CLFFT_INPUT), false},
                         std::ssize(bank_) * std::ssize(bank_[0]), GuardedBuffer::Role::input);
    for (Precise& filter : bank_)
      for (Precise::value_type& value : filter) value = values.store(offset++, value);
    values.send();
    clfft::Filter filter = p_.filter;
    filter.layout = p_.is_real(CLFFT_INPUT) ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED;
    if (!filter.at_enqueue) filter.values = values.plane(0);
    plan_.set_filter(filter);
    if (p_.planar && filter.layout != CLFFT_REAL) plan_.set_layout(CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_PLANAR);
  }

  const Pipeline& p_;
  Fft plan_;
  DeviceArray input_, output_;
  std::optional<DeviceArray> filters_;
  std::vector<Precise> inputs_, bank_;
};

}  // namespace

Fft plan_of(const Pipeline& p) {
  const Counts in = strides_of(p, CLFFT_INPUT), out = strides_of(p, CLFFT_OUTPUT);
  const auto axis = [](Count length, Count in_stride, Count out_stride) {
    return clfftAxis{static_cast<cl_ulong>(length), static_cast<cl_ulong>(in_stride),
                     static_cast<cl_ulong>(out_stride)};
  };
  std::vector<clfftAxis> axes, batch_axes;
  for (std::size_t i = 0; i < p.lengths.size(); ++i) axes.push_back(axis(p.lengths[i], in[i], out[i]));
  for (std::size_t i = 0, later = p.batch.size() + 1; i < p.batch.size(); ++i, --later)
    batch_axes.push_back(axis(p.batch[i], in[in.size() - later], out[out.size() - later]));
  Fft plan = Fft::from_axes(machine().context(), axes, batch_axes);
  plan.set_precision(p.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE)
      .set_placement(p.in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE);
  plan.set_scale(CLFFT_FORWARD, p.scale).set_scale(CLFFT_BACKWARD, p.scale).set_storage(CLFFT_INPUT, p.storage);
  if (p.is_quick) plan.set_effort(CLFFT_QUICK);
  plan.set_centred(CLFFT_INPUT, p.centred_input).set_centred(CLFFT_OUTPUT, p.centred_output);
  if (p.kind == Pipeline::Kind::cosine)
    plan.set_trig_kinds(std::vector(p.lengths.size(), CLFFT_DCT_II));
  else if (!p.is_filter())
    plan.set_layout(layout_of(p, CLFFT_INPUT), layout_of(p, CLFFT_OUTPUT));
  if (p.bins > 0) {
    const Counts shape = p.shape(p.spectrum_side());
    Sizes first(p.lengths.size());
    first[0] = p.first_bin;
    plan.set_window(p.spectrum_side(), {shape.begin(), shape.begin() + std::ssize(first)}, first);
  }
  if (std::optional<Frames> frames = p.frames) {
    if (p.frames_fastest) frames->distance = p.gap;
    plan.set_frames(p.overlap_add ? CLFFT_OUTPUT : CLFFT_INPUT, *frames);
  }
  if (p.power) plan.set_power(*p.power);
  if (p.pre != Hook::none) plan.set_callback(PRECALLBACK, doubling(p, CLFFT_INPUT));
  if (p.post != Hook::none) plan.set_callback(POSTCALLBACK, doubling(p, CLFFT_OUTPUT));
  assume(plan.handle(), p.pose);
  return plan;
}

testing::AssertionResult follows_its_definition(const Pipeline& p, std::initializer_list<std::string> words) try {
  if (p.is_double && skipped_for_want_of_double()) return testing::AssertionSuccess();
  PipelineRun run(p);
  const std::string description = run.description();
  const auto failure = [&](const std::string& what) {
    return testing::AssertionFailure() << p << ": " << what << '\n' << description;
  };
  for (const std::string& word : words)
    if (description.find(word) == std::string::npos) return failure("the plan lacks '" + word + "'");
  const Precise results = run.run(), expected = run.expected();
  long double error = 0, signal = 0, most_decibels = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    Precise::value_type result = results.at(i) / (p.post != Hook::none ? 2.0L : 1.0L);
    if (p.power && p.power->decibels) {
      const long double decibels = result.real() / (p.power->magnitude ? 2 : 1);
      most_decibels = std::max(most_decibels, decibels);
      result = std::pow(10.0L, decibels / 10);
    }
    error += norm(result - expected[i]);
    signal += norm(expected[i]);
  }
  const auto relative = static_cast<double>(std::sqrt(error / signal));
  if (!(relative <= error_bound(p, most_decibels))) return failure(fmt::format("the relative error is {}", relative));
  return run.run() == results ? testing::AssertionSuccess() : failure("a second run gives other bits");
} catch (const std::exception& error) {
  return testing::AssertionFailure() << p << ": " << error.what();
}

}  // namespace clfft::test
