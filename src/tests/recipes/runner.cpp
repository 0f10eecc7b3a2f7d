// clFFT-recipes NAME ARGUMENT...: calls a function of the manual. A buffer or a vector is given as a file of its bytes,
// and each buffer is written back to its file afterwards.
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "pages.inc"

namespace {

template <class T>
std::vector<T> contents(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::vector<T> values(static_cast<std::size_t>(file.tellg()) / sizeof(T));
  file.seekg(0).read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size() * sizeof(T)));
  return values;
}

template <class T>
void save(const std::string& path, const std::vector<T>& values) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(values.size() * sizeof(T)));
}

class Caller {
 public:
  explicit Caller(char** words) : words_(words) {}

  template <class Result, class... Parameters>
  void operator()(Result (*function)(Parameters...)) {
    const std::tuple<std::decay_t<Parameters>...> arguments{next<std::decay_t<Parameters>>()...};
    if constexpr (std::is_void_v<Result>) {
      std::apply(function, arguments);
    } else {
      save(*words_, std::apply(function, arguments));
    }
    for (const auto& [path, buffer] : buffers_) {
      std::vector<char> bytes(buffer.template getInfo<CL_MEM_SIZE>());
      cl::copy(queue_, buffer, bytes.begin(), bytes.end());
      save(path, bytes);
    }
  }

 private:
  template <class T>
  T next() {
    if constexpr (std::is_same_v<T, Device>) {
      return {context_(), queue_()};
    } else if constexpr (std::is_same_v<T, cl_mem>) {
      const std::vector<char> bytes = contents<char>(*words_);
      return buffers_.emplace_back(*words_++, cl::Buffer(queue_, bytes.begin(), bytes.end(), false)).second();
    } else if constexpr (std::is_arithmetic_v<T>) {
      return static_cast<T>(std::stod(*words_++));
    } else {
      return contents<double>(*words_++);
    }
  }

  char** words_;
  cl::Context context_{CL_DEVICE_TYPE_DEFAULT};
  cl::CommandQueue queue_{context_};
  std::vector<std::pair<std::string, cl::Buffer>> buffers_;
};

}  // namespace

int main(int /*argc*/, char** argv) try {
  Caller call(argv + 2);
#define RECIPE(name) {#name, [&] { call(name); }}
  const std::map<std::string, std::function<void()>> recipes{RECIPE(spectrogram),
                                                             RECIPE(denoise),
                                                             RECIPE(welch),
                                                             RECIPE(channelise),
                                                             RECIPE(fir),
                                                             RECIPE(adapt),
                                                             RECIPE(match),
                                                             RECIPE(correlate_pairs),
                                                             RECIPE(far_field),
                                                             RECIPE(phase_correlation),
                                                             RECIPE(richardson_lucy),
                                                             RECIPE(spectrum_of)};
  recipes.at(argv[1])();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
