// Wherever the sizes allow, a thread moves four numbers at once, and tables stay in the cache. So these kernels are
// bound by memory, as a copy is.
#include <type_traits>

#include "cuda_steps.hpp"

namespace clfft::client::bench {
namespace {

using std::size_t;

constexpr unsigned block_threads = 256;

template <class Real, int width>
struct alignas(width * sizeof(Real)) Pack {
  Real at[width];
};

template <int width, class Real>
__device__ Pack<Real, width> load(const Real* from) {
  return *reinterpret_cast<const Pack<Real, width>*>(from);
}

template <class Real, int width>
__device__ void store(Real* to, const Pack<Real, width>& pack) {
  *reinterpret_cast<Pack<Real, width>*>(to) = pack;
}

__device__ size_t thread_number() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

unsigned blocks_for(size_t threads) { return static_cast<unsigned>((threads + block_threads - 1) / block_threads); }

// Calls `launch` with the widest pack that divides all the sizes.
template <class Launch, class... Sizes>
void in_packs(const Launch& launch, Sizes... sizes) {
  if (((sizes % 4 == 0) && ...)) return launch(std::integral_constant<int, 4>{});
  if (((sizes % 2 == 0) && ...)) return launch(std::integral_constant<int, 2>{});
  launch(std::integral_constant<int, 1>{});
}

template <int width, class Real>
__global__ void cut(Real* __restrict__ frames, const Real* __restrict__ signal, const Real* __restrict__ window,
                    size_t length, size_t hop, size_t count) {
  const size_t place = thread_number() * width;
  if (place >= count) return;
  const size_t frame = place / length, n = place - frame * length;
  auto samples = load<width>(signal + frame * hop + n);
  if (window != nullptr) {
    const auto weights = load<width>(window + n);
    for (int i = 0; i < width; ++i) samples.at[i] *= weights.at[i];
  }
  store(frames + place, samples);
}

// A block takes a frame, and its second reading finds it in the cache.
template <int width, class Real>
__global__ void cut_detrended(Real* __restrict__ frames, const Real* __restrict__ signal,
                              const Real* __restrict__ window, unsigned length, size_t hop) {
  constexpr unsigned warp = 32;
  __shared__ Real sums[block_threads / warp];
  signal += blockIdx.x * hop;
  frames += size_t{blockIdx.x} * length;
  Real sum = 0;
#pragma unroll 4
  for (unsigned n = threadIdx.x * width; n < length; n += block_threads * width) {
    const auto samples = load<width>(signal + n);
    for (int i = 0; i < width; ++i) sum += samples.at[i];
  }
  for (unsigned distance = warp / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % warp == 0) sums[threadIdx.x / warp] = sum;
  __syncthreads();
  Real mean = 0;
  for (const Real part : sums) mean += part;
  mean /= length;
#pragma unroll 4
  for (unsigned n = threadIdx.x * width; n < length; n += block_threads * width) {
    auto samples = load<width>(signal + n);
    const auto weights = load<width>(window + n);
    for (int i = 0; i < width; ++i) samples.at[i] = (samples.at[i] - mean) * weights.at[i];
    store(frames + n, samples);
  }
}

// A thread takes one channel of a run of frames. They share most of their samples, which slide through its registers.
constexpr int run_frames = 8;

template <class Real>
__global__ void weigh_taps(Real* __restrict__ frames, const char2* __restrict__ signal,
                           const Real* __restrict__ weights, size_t length, unsigned taps, size_t frame_count) {
  const size_t first = thread_number() / length * run_frames, channel = thread_number() % length;
  if (first >= frame_count) return;
  const size_t rows = frame_count - first + taps - 1;
  signal += first * length + channel;
  const auto sample = [&](unsigned row) {
    const char2 pair = row < rows ? signal[row * length] : char2{};
    return Pack<Real, 2>{{static_cast<Real>(pair.x), static_cast<Real>(pair.y)}};
  };
  Pack<Real, 2> samples[run_frames]{}, sums[run_frames]{};
#pragma unroll
  for (int frame = 1; frame < run_frames; ++frame) samples[frame] = sample(frame - 1);
#pragma unroll run_frames
  for (unsigned tap = 0; tap < taps; ++tap) {
    const Real weight = weights[tap * length + channel];
#pragma unroll
    for (int frame = 0; frame < run_frames; ++frame) {
      samples[frame] = frame + 1 < run_frames ? samples[(frame + 1) % run_frames] : sample(tap + frame);
      for (int i = 0; i < 2; ++i) sums[frame].at[i] += weight * samples[frame].at[i];
    }
  }
#pragma unroll
  for (int frame = 0; frame < run_frames; ++frame) {
    if (first + frame < frame_count) store(frames + 2 * ((first + frame) * length + channel), sums[frame]);
  }
}

// Each thread gathers the frames that cover its samples, so none adds to what another writes.
template <int width, class Real>
__global__ void add_overlaps(Real* __restrict__ signal, const Real* __restrict__ frames,
                             const Real* __restrict__ window, size_t length, size_t hop, size_t frame_count,
                             size_t first, size_t count, Real scale) {
  const size_t place = thread_number() * width, time = first + place;
  if (place >= count) return;
  const size_t begin = time < length ? 0 : (time - length) / hop + 1;
  const size_t end = time / hop < frame_count ? time / hop + 1 : frame_count;
  Pack<Real, width> sums{}, squares{};
#pragma unroll 4
  for (size_t frame = begin; frame < end; ++frame) {
    const size_t n = time - frame * hop;
    const auto samples = load<width>(frames + frame * length + n), weights = load<width>(window + n);
    for (int i = 0; i < width; ++i) {
      sums.at[i] += weights.at[i] * samples.at[i];
      squares.at[i] += weights.at[i] * weights.at[i];
    }
  }
  for (int i = 0; i < width; ++i) sums.at[i] *= scale / squares.at[i];
  store(signal + place, sums);
}

template <int width, class Real>
__global__ void square_bins(Real* __restrict__ powers, const Real* __restrict__ bins, size_t count) {
  const size_t place = thread_number() * width;
  if (place >= count) return;
  const auto parts = load<2 * width>(bins + 2 * place);
  Pack<Real, width> result;
  for (int i = 0; i < width; ++i)
    result.at[i] = parts.at[2 * i] * parts.at[2 * i] + parts.at[2 * i + 1] * parts.at[2 * i + 1];
  store(powers + place, result);
}

// Row y of `sums` gets every gridDim.y-th row from y on: real numbers as they are, or the powers of complex ones.
template <int parts, class Real>
__global__ void sum_rows(Real* __restrict__ sums, const Real* __restrict__ values, size_t columns, size_t rows) {
  const size_t column = thread_number();
  if (column >= columns) return;
  Real sum = 0;
#pragma unroll 8
  for (size_t row = blockIdx.y; row < rows; row += gridDim.y) {
    const auto value = load<parts>(values + parts * (row * columns + column));
    for (int i = 0; i < parts; ++i) sum += parts == 1 ? value.at[i] : value.at[i] * value.at[i];
  }
  sums[blockIdx.y * columns + column] = sum;
}

template <int width, class Real>
__global__ void multiply_bins(Real* __restrict__ values, const Real* __restrict__ factors, size_t period,
                              size_t count) {
  const size_t place = thread_number() * width;
  if (place >= count) return;
  const auto a = load<2 * width>(values + 2 * place), b = load<2 * width>(factors + 2 * (place % period));
  Pack<Real, 2 * width> product;
  for (int i = 0; i < 2 * width; i += 2) {
    product.at[i] = a.at[i] * b.at[i] - a.at[i + 1] * b.at[i + 1];
    product.at[i + 1] = a.at[i] * b.at[i + 1] + a.at[i + 1] * b.at[i];
  }
  store(values + 2 * place, product);
}

}  // namespace

template <class Real>
void CudaSteps<Real>::cut_frames(Real* frames, const Real* signal, const Real* window, size_t length, size_t hop,
                                 size_t count) {
  const auto launch = [&](auto pack) {
    constexpr int width = decltype(pack)::value;
    cut<width><<<blocks_for(count / width), block_threads>>>(frames, signal, window, length, hop, count);
  };
  in_packs(launch, length, hop, count, reinterpret_cast<std::uintptr_t>(signal) / sizeof(Real));
}

template <class Real>
void CudaSteps<Real>::cut_detrended_frames(Real* frames, const Real* signal, const Real* window, size_t length,
                                           size_t hop, size_t frame_count) {
  const auto launch = [&](auto pack) {
    constexpr int width = decltype(pack)::value;
    cut_detrended<width><<<static_cast<unsigned>(frame_count), block_threads>>>(frames, signal, window,
                                                                                static_cast<unsigned>(length), hop);
  };
  in_packs(launch, length, hop);
}

template <class Real>
void CudaSteps<Real>::sum_taps(Real* frames, const std::int8_t* signal, const Real* weights, size_t length, size_t taps,
                               size_t frame_count) {
  const size_t runs = (frame_count + run_frames - 1) / run_frames;
  weigh_taps<<<blocks_for(runs * length), block_threads>>>(frames, reinterpret_cast<const char2*>(signal), weights,
                                                           length, static_cast<unsigned>(taps), frame_count);
}

template <class Real>
void CudaSteps<Real>::overlap_add(Real* signal, const Real* frames, const Real* window, size_t length, size_t hop,
                                  size_t frame_count, size_t first, size_t count, Real scale) {
  const auto launch = [&](auto pack) {
    constexpr int width = decltype(pack)::value;
    add_overlaps<width><<<blocks_for(count / width), block_threads>>>(signal, frames, window, length, hop, frame_count,
                                                                      first, count, scale);
  };
  in_packs(launch, length, hop, first, count);
}

template <class Real>
void CudaSteps<Real>::power(Real* powers, const Real* bins, size_t count) {
  if (count % 2 == 0) {
    square_bins<2><<<blocks_for(count / 2), block_threads>>>(powers, bins, count);
  } else {
    square_bins<1><<<blocks_for(count), block_threads>>>(powers, bins, count);
  }
}

template <class Real>
void CudaSteps<Real>::sum_power(Real* sums, Real* partial, const Real* spectra, size_t bins, size_t frame_count) {
  sum_rows<2><<<dim3(blocks_for(bins), partial_rows), block_threads>>>(partial, spectra, bins, frame_count);
  sum_rows<1><<<blocks_for(bins), block_threads>>>(sums, partial, bins, partial_rows);
}

template <class Real>
void CudaSteps<Real>::multiply(Real* values, const Real* factors, size_t period, size_t count) {
  if (period % 2 == 0) {
    multiply_bins<2><<<blocks_for(count / 2), block_threads>>>(values, factors, period, count);
  } else {
    multiply_bins<1><<<blocks_for(count), block_threads>>>(values, factors, period, count);
  }
}

template struct CudaSteps<float>;
template struct CudaSteps<double>;

}  // namespace clfft::client::bench
