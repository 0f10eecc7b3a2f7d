#include "fft/kernel/callbacks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "codegen/snippets.hpp"

namespace clfft::fft {
namespace {

// Takes both planes, the offset, the userdata, the value if it is a post-callback's, and the local memory if any.
class Adapter {
 public:
  Adapter(const Side& side, const Callback& callback, Precision precision, bool post)
      : layout_(side.layout),
        callback_(callback),
        pair_(precision == Precision::f32 ? "float2" : "double2"),
        post_(post) {}

  [[nodiscard]] std::string heading() const {
    std::vector<std::string> parameters{"__global void* clfft_plane0", "__global void* clfft_plane1",
                                        fmt::format("{} clfft_offset", offset_type(callback_))};
    for (int i = 0; i < callback_.userdata_count; ++i)
      parameters.push_back(fmt::format("__global void* clfft_data{}", i));
    if (post_) parameters.push_back(fmt::format("{} clfft_value", pair_));
    if (callback_.local_bytes > 0) parameters.emplace_back("__local void* clfft_local");
    return fmt::format("{} {}({})", post_ ? "void" : pair_, adapter_name(post_), fmt::join(parameters, ", "));
  }

  [[nodiscard]] std::string definition() const {
    std::vector<std::string> arguments{"clfft_plane0"};
    if (layout_ == Layout::planar) arguments.emplace_back("clfft_plane1");
    arguments.emplace_back("clfft_offset");
    for (int i = 0; i < callback_.userdata_count; ++i) arguments.push_back(fmt::format("clfft_data{}", i));
    // Any spelling of a swizzle could be a user's macro.
    if (post_) arguments.emplace_back(layout_ == Layout::interleaved ? "clfft_value" : "clfft_real(clfft_value)");
    if (post_ && layout_ == Layout::planar) arguments.emplace_back("clfft_imaginary(clfft_value)");
    if (callback_.local_bytes > 0) arguments.emplace_back("clfft_local");
    return fmt::format("{} {{ {}{}({}); }}\n", heading(), post_ ? "" : "return ", callback_.name,
                       fmt::join(arguments, ", "));
  }

 private:
  Layout layout_;
  const Callback& callback_;
  const char* pair_;
  bool post_;
};

std::vector<Adapter> adapters(const Problem& problem) {
  std::vector<Adapter> result;
  if (problem.in.callback) result.emplace_back(problem.in, *problem.in.callback, problem.precision, false);
  if (problem.out.callback) result.emplace_back(problem.out, *problem.out.callback, problem.precision, true);
  return result;
}

}  // namespace

const char* adapter_name(bool post) { return post ? "clfft_post" : "clfft_pre"; }

const char* offset_type(const Callback& callback) { return callback.wide_offsets ? "ulong" : "uint"; }

std::string adapter_declarations(const Problem& problem) {
  std::string text;
  if (problem.out.callback && problem.out.layout != Layout::interleaved)
    text = fmt::format("{0} clfft_real({0}2 z) {{ return z.x; }}\n{0} clfft_imaginary({0}2 z) {{ return z.y; }}\n",
                       problem.precision == Precision::f32 ? "float" : "double");
  for (const Adapter& adapter : adapters(problem)) text += adapter.heading() + ";\n";
  return text;
}

std::string with_callbacks(std::string kernels, const Problem& problem) {
  std::vector<codegen::Snippet> snippets;
  if (problem.in.callback) snippets.push_back({"pre-callback", problem.in.callback->source});
  if (problem.out.callback) snippets.push_back({"post-callback", problem.out.callback->source});
  std::string calls;
  for (const Adapter& adapter : adapters(problem)) calls += adapter.definition();
  return codegen::with_snippets(std::move(kernels), snippets, calls);
}

}  // namespace clfft::fft
