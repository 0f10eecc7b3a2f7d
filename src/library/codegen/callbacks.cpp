#include "codegen/callbacks.hpp"

#include <fmt/format.h>

#include "codegen/snippets.hpp"

namespace clfft::codegen {
namespace {

using base::Layout;

std::string heading(const Adapter& adapter) {
  const auto& [callback, post, element, layout] = adapter;
  return fmt::format("{} {}(__global void* clfft_plane0, {}{} clfft_offset{}{}{})", post ? "void" : element,
                     adapter.name(), layout ? "__global void* clfft_plane1, " : "", adapter.offset_type(),
                     adapter.userdata("__global void* "), post ? ", " + element + " clfft_value" : "",
                     callback.local_bytes > 0 ? ", __local void* clfft_local" : "");
}

// Any spelling of a swizzle could be a user's macro, so the parts of a value are taken by functions.
bool takes_parts(const Adapter& adapter) { return adapter.post && adapter.layout > Layout::interleaved; }

std::string definition(const Adapter& adapter) {
  const bool planar = adapter.layout == Layout::planar;
  std::string value = adapter.post ? ", clfft_value" : "";
  if (takes_parts(adapter))
    value = planar ? ", clfft_real(clfft_value), clfft_imaginary(clfft_value)" : ", clfft_real(clfft_value)";
  return fmt::format("{} {{ {}{}(clfft_plane0, {}clfft_offset{}{}{}); }}\n", heading(adapter),
                     adapter.post ? "" : "return ", adapter.callback.name, planar ? "clfft_plane1, " : "",
                     adapter.userdata(), value, adapter.callback.local_bytes > 0 ? ", clfft_local" : "");
}

}  // namespace

std::string Adapter::userdata(const char* type) const {
  std::string list;
  for (int i = 0; i < callback.userdata_count; ++i) list += fmt::format(", {}{}_data{}", type, name(), i);
  return list;
}

std::string declarations(const std::vector<Adapter>& adapters) {
  std::string text;
  for (const Adapter& adapter : adapters) {
    if (takes_parts(adapter))
      text.insert(
          0, fmt::format("{0} clfft_real({0}2 z) {{ return z.x; }}\n{0} clfft_imaginary({0}2 z) {{ return z.y; }}\n",
                         adapter.element.substr(0, adapter.element.size() - 1)));
    text += heading(adapter) + ";\n";
  }
  return text;
}

std::string with_callbacks(std::string kernels, const std::vector<Adapter>& adapters) {
  if (adapters.empty()) return kernels;
  constexpr std::string_view directive = "#define ";
  std::string endings, calls;
  for (std::size_t at = 0; (at = kernels.find(directive, at)) != std::string::npos;) {
    at += directive.size();
    endings += fmt::format("#undef {}\n", kernels.substr(at, kernels.find_first_of(" (\n", at) - at));
  }
  std::vector<Snippet> snippets;
  for (const Adapter& adapter : adapters) {
    snippets.push_back({adapter.post ? "post-callback" : "pre-callback", adapter.callback.source});
    calls += definition(adapter);
  }
  return fmt::format("{}\n{}{}\n#line 1 \"the call to the callback\"\n{}", kernels, endings, joined(snippets), calls);
}

}  // namespace clfft::codegen
