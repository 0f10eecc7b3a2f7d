// The getters and setters of a plan's shape, storage and arithmetic.
#include <algorithm>
#include <tuple>

#include "api/arguments.hpp"
#include "api/fft_plan.hpp"

using namespace clfft::api;

namespace {

void give_sizes(const Sizes& stored, clfftDim dim, size_t* result, std::string_view what) {
  size_t& first = pointee(result, what);
  const std::size_t rank = rank_of(dim);
  if (rank > stored.size())
    throw Error(CLFFT_INVALID_ARG_INDEX, "{} of {} were asked for, and the plan has {}", rank, what, stored.size());
  std::copy_n(stored.begin(), rank, &first);
}

clfftStatus set_scale(clfftPlanHandle plan, clfftDirection direction, Scale scale) {
  return with_object<FftPlan>(plan, [&](FftPlan& self) { self.set_scale(is_backward(direction), scale); });
}

template <class Real>
clfftStatus get_scale(clfftPlanHandle plan, clfftDirection direction, Real* scale) {
  return get(plan, [&](const FftSettings& s) {
    pointee(scale, "the scale") = static_cast<Real>(scale_of(s, is_backward(direction)));
  });
}

}  // namespace

clfftStatus clfftGetPlanDim(clfftPlanHandle plan, clfftDim* dim, cl_uint* count) {
  return get(plan, [&](const FftSettings& s) {
    const auto rank = static_cast<cl_uint>(s.lengths.size());
    if (rank > 3) throw Error(CLFFT_NOTIMPLEMENTED, "the plan has {} axes, which no clfftDim can say", rank);
    std::tie(pointee(dim, "the dimension"), pointee(count, "the count")) = std::pair(static_cast<clfftDim>(rank), rank);
  });
}

clfftStatus clfftSetPlanDim(clfftPlanHandle plan, clfftDim dim) {
  return set(plan, [&](FftSettings& s) {
    for (Sizes* sizes : {&s.lengths, &s.in.strides, &s.out.strides}) sizes->resize(rank_of(dim));
  });
}

clfftStatus clfftGetPlanLength(clfftPlanHandle plan, clfftDim dim, size_t* lengths) {
  return get(plan, [&](const FftSettings& s) { give_sizes(s.lengths, dim, lengths, "the lengths"); });
}

clfftStatus clfftSetPlanLength(clfftPlanHandle plan, clfftDim dim, const size_t* lengths) {
  return set(plan, [&](FftSettings& s) { s.lengths = positive(sizes_at(lengths, dim, "the lengths")); });
}

clfftStatus clfftGetPlanBatchSize(clfftPlanHandle plan, size_t* batch) {
  return get(plan, [&](const FftSettings& s) { pointee(batch, "the batch size") = s.batch; });
}

clfftStatus clfftSetPlanBatchSize(clfftPlanHandle plan, size_t batch) {
  return set(plan, [&](FftSettings& s) { s.batch = batch; });
}

clfftStatus clfftGetLayout(clfftPlanHandle plan, clfftLayout* input, clfftLayout* output) {
  return get(plan, [&](const FftSettings& s) {
    std::tie(pointee(input, "the input layout"), pointee(output, "the output layout")) =
        std::pair(s.in.layout, s.out.layout);
  });
}

clfftStatus clfftSetLayout(clfftPlanHandle plan, clfftLayout input, clfftLayout output) {
  return set(plan, [&](FftSettings& s) {
    const bool was_complex = is_complex(s.in.layout);
    s.in.layout = one_of(input, CLFFT_COMPLEX_INTERLEAVED, CLFFT_REAL, "input layout");
    s.out.layout = one_of(output, CLFFT_COMPLEX_INTERLEAVED, CLFFT_REAL, "output layout");
    const bool complex = is_complex(input) && is_complex(output);
    const bool real = (input == CLFFT_REAL && is_hermitian(output)) || (is_hermitian(input) && output == CLFFT_REAL);
    if (!complex && !real)
      throw Error(CLFFT_NOTIMPLEMENTED,
                  "no transform leads from layout {} to layout {}: complex goes with complex, and real with Hermitian",
                  static_cast<int>(input), static_cast<int>(output));
    s.trig_kinds.clear();
    if (!was_complex || !complex) s.filter.reset();
  });
}

clfftStatus clfftGetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return get(plan, [&](const FftSettings& s) { give_sizes(s.in.strides, dim, strides, "the input strides"); });
}

clfftStatus clfftSetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return set(plan, [&](FftSettings& s) { s.in.strides = sizes_at(strides, dim, "the input strides"); });
}

clfftStatus clfftGetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return get(plan, [&](const FftSettings& s) { give_sizes(s.out.strides, dim, strides, "the output strides"); });
}

clfftStatus clfftSetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return set(plan, [&](FftSettings& s) { s.out.strides = sizes_at(strides, dim, "the output strides"); });
}

clfftStatus clfftGetPlanDistance(clfftPlanHandle plan, size_t* input, size_t* output) {
  return get(plan, [&](const FftSettings& s) {
    std::tie(pointee(input, "the input distance"), pointee(output, "the output distance")) =
        std::pair(s.in.distance, s.out.distance);
  });
}

clfftStatus clfftSetPlanDistance(clfftPlanHandle plan, size_t input, size_t output) {
  return set(plan, [&](FftSettings& s) {
    s.in.distance = input;
    s.out.distance = output;
  });
}

clfftStatus clfftGetResultLocation(clfftPlanHandle plan, clfftResultLocation* location) {
  return get(plan, [&](const FftSettings& s) { pointee(location, "the location") = s.location; });
}

clfftStatus clfftSetResultLocation(clfftPlanHandle plan, clfftResultLocation location) {
  return set(
      plan, [&](FftSettings& s) { s.location = one_of(location, CLFFT_INPLACE, CLFFT_OUTOFPLACE, "result location"); });
}

clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed* transposed) {
  return get(plan, [&](const FftSettings& s) { pointee(transposed, "the transposition") = s.transposed; });
}

clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed transposed) {
  return set(plan, [&](FftSettings& s) {
    s.transposed = one_of(transposed, CLFFT_NOTRANSPOSE, CLFFT_TRANSPOSED, "transposition");
  });
}

clfftStatus clfftGetPlanPrecision(clfftPlanHandle plan, clfftPrecision* precision) {
  return get(plan, [&](const FftSettings& s) { pointee(precision, "the precision") = s.precision; });
}

clfftStatus clfftSetPlanPrecision(clfftPlanHandle plan, clfftPrecision precision) {
  return set(plan, [&](FftSettings& s) {
    s.precision = one_of(precision, CLFFT_SINGLE, CLFFT_DOUBLE_FAST, "precision");
    if (precision > CLFFT_DOUBLE)
      throw Error(CLFFT_NOTIMPLEMENTED, "there are no _FAST precisions: use CLFFT_SINGLE or CLFFT_DOUBLE");
  });
}

clfftStatus clfftGetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float* scale) {
  return get_scale(plan, direction, scale);
}

clfftStatus clfftGetPlanScaleDouble(clfftPlanHandle plan, clfftDirection direction, cl_double* scale) {
  return get_scale(plan, direction, scale);
}

clfftStatus clfftSetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float scale) {
  return set_scale(plan, direction, {.value = scale, .rounded = true});
}

clfftStatus clfftSetPlanScaleDouble(clfftPlanHandle plan, clfftDirection direction, cl_double scale) {
  return set_scale(plan, direction, {.value = scale, .rounded = false});
}

clfftStatus clfftSetPlanEffort(clfftPlanHandle plan, clfftEffort effort) {
  return set(plan, [&](FftSettings& s) { s.effort = one_of(effort, CLFFT_ESTIMATE, CLFFT_QUICK, "effort"); });
}
