// A store that commit c607b88 wrote on an H100, by `clFFT-client -o --tune --explain`, and the plans that it printed.
// Users have such files, so they must never change. A bake needs no device, so this runs on any machine.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "fft/transform.hpp"
#include "runtime/temporary_store.hpp"

namespace clfft::fft {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
constexpr std::array released_entries{
    "clFFT store 1 09575d2e2cfcaa5d27ea3aa7ef041cc8 7c7e9cf19e423cdc70ecb8ecd63baf2c\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 256\nsweep 0 256\ntiling 512 -1 0 0 1 32 1\nradices 16 16\ntiling 512 -1 0 "
    "0 32 1 1\nradices 16 16\n",
    "clFFT store 1 13b5dd146e3c3930e45198ff1bde98b0 35f98769365c7e1314c11b08967b7735\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 768 1 3\nsweep 1 256\ntiling 256 -1 0 0 1 1 1 1\nradices 24 32\nradices "
    "3\ntiling 256 -1 0 0 16 1 1 1\nradices 16 16\n",
    "clFFT store 1 4537bf9d87bf369ab2b8f397e7395892 b3475e184c4a32883f9e5629d8843b64\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 768 1 4\nsweep 1 192\ntiling 192 -1 0 0 1 1 1 1\nradices 24 32\nradices "
    "4\ntiling 256 -1 0 0 32 1 1 1\nradices 16 12\n",
    "clFFT store 1 696b4f6dd92b98ed220e603c85d9e4a6 b33449330ebd15d7dc294e593ba9fb8d\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 1000\ntiling 224 -1 0 0 1 1\nradices 5 5 5 8\n",
    "clFFT store 1 aa9df319f0082b16a3c930152a18df47 38fd8e8ce58897b174d9faf38b09ce83\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 96 1 96\nsweep 2 96\ntiling 288 -1 0 0 1 1 1 1\nradices 8 12\nradices 8 "
    "12\ntiling 384 -1 0 0 32 1 1 1\nradices 8 12\n",
    "clFFT store 1 b48fbb08200faa773f792d9d4ec58ef0 7086f97aff1a2a9cb4655b2be56f0ba8\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 6144\ntiling 384 -1 0 0 1 1\nradices 16 16 24\n",
    "clFFT store 1 b765a27ebd403da34f397eb258634d87 5017aa66a82f0611d331e9da992f5b12\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 96 1 24\nsweep 1 4 2 96\ntiling 256 -1 0 0 1 1 1 1 1\nradices 8 12\nradices "
    "24\ntiling 256 -1 0 0 16 1 1 1 1\nradices 4\nradices 8 12\n",
    "clFFT store 1 c37b6278d8c52ef03d022de6bfdf8c9f b33449330ebd15d7dc294e593ba9fb8d\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 1000\ntiling 224 -1 0 0 1 1\nradices 5 5 5 8\n",
    "clFFT store 1 cd50af3c4636cce702ec94000e72c86a 9efde00ea3573328d9bdd51b2a4d5bcf\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 96 1 24\nsweep 1 4 2 96\ntiling 288 -1 0 0 1 1 1 1 1\nradices 8 12\nradices "
    "24\ntiling 1024 -1 0 0 16 1 1 1 1\nradices 4\nradices 8 12\n",
    "clFFT store 1 d71533e949b2853b80b8d50cafd43510 aec5d5666f0207b181a0d90e936d75d2\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 6144\ntiling 128 -1 0 0 1 1\nradices 24 16 16\n",
    "clFFT store 1 d9d6a7499901c040fc6ec13a5e0f6219 f3627749ddcf5ade2ff61e4c6a3b991b\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 512\nsweep 0 128\ntiling 256 -1 0 0 1 8 1\nradices 8 8 8\ntiling 256 -1 0 0 "
    "16 1 1\nradices 16 8\n",
    "clFFT store 1 fca101c5d6a2d7f3004f310bfef68da3 b32edc5f3f5fc3be84dd4c6709025076\n"
    "recipe 1\nlanes 1\nsegment 0\nsweep 0 768 1 8\nsweep 1 96\ntiling 768 -1 0 0 1 1 1 1\nradices 24 32\nradices "
    "8\ntiling 768 -1 0 0 64 1 1 1\nradices 8 12\n",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

struct Tuned {
  bool portable;  // with CLFFT_PORTABLE, and so with 48 KiB of local memory
  std::vector<Count> lengths;
  std::string passes;
};

std::vector<Tuned> released_plans() {
  return {
      {false, {1000}, "pass 1: input -> output: 1000 (5*5*5*8); 1 columns, 224 work-items\n"},
      {false, {6144}, "pass 1: input -> output: 6144 (16*16*24); 1 columns, 384 work-items\n"},
      {false,
       {65536},
       "pass 1: input -> scratch: 256 (16*16); 32 columns, 512 work-items\npass 2: scratch -> output: 256 (16*16); 32 "
       "columns, 512 work-items\n"},
      {false,
       {768, 768},
       "pass 1: input -> scratch: 768 (24*32) x 4 (4); 1 columns, 192 work-items\npass 2: scratch -> output: 192 "
       "(16*12); 32 columns, 256 work-items\n"},
      {false,
       {96, 96, 96},
       "pass 1: input -> output: 96 (8*12) x 96 (8*12); 1 columns, 288 work-items\npass 2: output -> output: 96 "
       "(8*12); 32 columns, 384 work-items\n"},
      {true, {1000}, "pass 1: input -> output: 1000 (5*5*5*8); 1 columns, 224 work-items\n"},
      {true, {6144}, "pass 1: input -> output: 6144 (24*16*16); 1 columns, 128 work-items\n"},
      {true,
       {65536},
       "pass 1: input -> scratch: 512 (8*8*8); 8 columns, 256 work-items\npass 2: scratch -> output: 128 (16*8); 16 "
       "columns, 256 work-items\n"},
      {true,
       {768, 768},
       "pass 1: input -> scratch: 768 (24*32) x 3 (3); 1 columns, 256 work-items\npass 2: scratch -> output: 256 "
       "(16*16); 16 columns, 256 work-items\n"},
      {true,
       {96, 96, 96},
       "pass 1: input -> scratch: 96 (8*12) x 24 (24); 1 columns, 256 work-items\npass 2: scratch -> output: 4 (4) x "
       "96 (8*12); 16 columns, 256 work-items\n"},
  };
}

// Without the probe, the driver says that a kernel can have only 256 work-items, and the plan is then baked again.
std::string description_of(const Tuned& tuned, Count largest_group = 1024) {
  Problem problem;
  Count stride = 1;
  for (const Count length : tuned.lengths) {
    problem.axes.push_back({length, {stride, {0, length}}, {stride, {0, length}}});
    stride *= length;
  }
  problem.batch_axes.push_back({3, {stride, {0, 3}}, {stride, {0, 3}}});
  const runtime::DeviceInfo h100{
      .identity = "NVIDIA Corporation | NVIDIA H100 80GB HBM3 | OpenCL 3.0 CUDA | 580.178.04",
      .compute_units = 132,
      .max_group_size = largest_group,
      .local_bytes = tuned.portable ? 49152 - 64 : 224 << 10,
      .local_reserve = tuned.portable ? 64 : 0,
      .max_buffer_bytes = Count{1} << 34};
  const runtime::Program program = Transform(problem, CLFFT_ESTIMATE).bake({h100, {}, {}, {}})->program;
  const Count group = std::ranges::max(program.kernels, {}, &runtime::Kernel::group_size).group_size;
  return tuned.portable && group > 256 ? description_of(tuned, 256) : program.description;
}

TEST(ReleasedStore, IsFoundAndFollowed) {
  const test::TemporaryStore store;
  const Tuned fills_local_memory = released_plans().at(6);
  EXPECT_THAT(description_of(fills_local_memory), testing::Not(testing::StartsWith(fills_local_memory.passes)));

  std::filesystem::create_directories("cache/clfft-store/tuning");
  for (const std::string entry : released_entries)
    test::overwrite("cache/clfft-store/tuning/" + entry.substr(std::strlen("clFFT store 1 "), 32), entry);
  for (const Tuned& tuned : released_plans()) EXPECT_THAT(description_of(tuned), testing::StartsWith(tuned.passes));
}

}  // namespace
}  // namespace clfft::fft
