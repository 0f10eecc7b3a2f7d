// A worker's main(): answers the benchmark's requests until the channel closes.
#include <cstdlib>
#include <iostream>
#include <map>

#include "bench/channel.hpp"
#include "bench/workers/case.hpp"
#include "opencl/opencl.hpp"
#include "system/error.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {
namespace {

std::string explain(const std::exception& error) {
  const auto* opencl = dynamic_cast<const cl::Error*>(&error);
  return opencl ? fmt::format("{} failed with status {}", error.what(), opencl->err()) : error.what();
}

class Server {
 public:
  // Ends by an exception from the channel, or from sending arrays, which no answer can interrupt.
  [[noreturn]] void serve() {
    for (;;) {
      const Json request = channel_.receive();
      Json reply;
      try {
        reply = answer(request);
      } catch (const std::exception& error) {
        reply = {{"failed", explain(error)}};
      }
      channel_.send(reply);
      if (request["do"] == "fetch" && reply.empty()) cases_.at(request["case"])->send_output(channel_);
    }
  }

 private:
  Json answer(const Json& request) {
    const std::string action = request.at("do");
    if (action == "open") {
      backend_ = open_backend(request.at("settings"));
      return {{"version", backend_->version()}};
    }
    const std::size_t number = request.at("case");
    if (action == "prepare") return prepare(number, request.at("task"));
    if (action == "release") {
      cases_.erase(number);
      return Json::object();
    }
    if (!cases_.contains(number)) return {{"lost", true}};
    Case& chosen = *cases_.at(number);
    if (action == "time") return {{"seconds", chosen.time(request.at("launches"))}};
    if (action == "describe") return chosen.facts();
    chosen.settle();
    return Json::object();
  }

  Json prepare(std::size_t number, const Task& task) {
    const auto make = task.variant == Variant::operation ? make_operation_case : make_transform_case;
    const std::unique_ptr<Case>& made = cases_[number] = make(*backend_, task);
    double seconds = 0;
    try {
      seconds = seconds_of([&] { made->plan(); });
    } catch (const std::exception& error) {
      return {{"refused", explain(error)}};
    }
    return {{"seconds", seconds + made->load_and_launch()}};
  }

  Channel channel_{worker_socket};
  std::unique_ptr<Backend> backend_;
  std::map<std::size_t, std::unique_ptr<Case>> cases_;
};

}  // namespace
}  // namespace clfft::client::bench

int main(int /*argc*/, char** argv) {
  try {
    clfft::client::bench::Server().serve();
  } catch (const std::exception& error) {
    std::cerr << argv[0] << ", a part of clFFT-bench: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
