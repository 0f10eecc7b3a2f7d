// A worker's main(): answers the benchmark's requests until the channel closes.
#include <cstdlib>
#include <iostream>
#include <map>

#include "bench/channel.hpp"
#include "bench/workers/operator_slot.hpp"
#include "bench/workers/sparse_slot.hpp"
#include "opencl/opencl.hpp"
#include "system/error.hpp"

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
      if (request["do"] == "fetch" && reply.empty()) slots_.at(request["slot"])->send_output(channel_);
    }
  }

 private:
  Json answer(const Json& request) {
    const std::string action = request.at("do");
    if (action == "open") {
      settings_ = request.at("settings");
      backend_ = open_backend(settings_);
      return {{"version", backend_->version()}};
    }
    const std::size_t number = request.at("slot");
    if (action == "prepare") return prepare(number, request.at("task"));
    if (action == "release") {
      slots_.erase(number);
      return Json::object();
    }
    if (!slots_.contains(number)) return {{"lost", true}};
    Slot& slot = *slots_.at(number);
    if (action == "time") return {{"seconds", slot.time(request.at("launches"))}};
    if (action == "describe") return slot.facts();
    slot.settle();
    return Json::object();
  }

  std::unique_ptr<Slot> slot_for(const Task& task) {
    if (task.variant != Variant::operation) return std::make_unique<TransformSlot>(*backend_, task);
    if (task.operation.is_sparse()) return make_sparse_slot(*backend_, task.operation);
    return make_operator_slot(*backend_, task.operation, settings_.explain);
  }

  Json prepare(std::size_t number, const Task& task) {
    slots_[number] = slot_for(task);
    Slot& slot = *slots_[number];
    double seconds = 0;
    try {
      seconds = slot.plan();
    } catch (const std::exception& error) {
      return {{"refused", explain(error)}};
    }
    return {{"seconds", seconds + slot.load_and_launch()}};
  }

  Channel channel_{worker_socket};
  Settings settings_;
  std::unique_ptr<Backend> backend_;
  std::map<std::size_t, std::unique_ptr<Slot>> slots_;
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
