#include "system/signals.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <atomic>
#include <csignal>
#include <cstdio>
#include <initializer_list>

namespace clfft::client {
namespace {

// Whoever takes it out owns it, since a handler may run in any thread.
std::atomic<const std::filesystem::path*> unfinished = nullptr;

void remove_and_end(int number) {
  if (const std::filesystem::path* path = unfinished.exchange(nullptr)) {
#ifdef _WIN32
    _fcloseall();  // Windows removes no open file.
    _wunlink(path->c_str());
#else
    unlink(path->c_str());
#endif
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// A signal that the program's parent has it ignore, as nohup does, stays ignored.
void on_signals(std::initializer_list<int> numbers, void (*handler)(int)) {
  for (const int number : numbers)
    if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
}

}  // namespace

void handle_signals() {
#ifdef _WIN32
  on_signals({SIGINT, SIGTERM, SIGBREAK}, remove_and_end);
#else
  on_signals({SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU}, remove_and_end);
  on_signals({SIGPIPE, SIGXFSZ}, [](int) {});  // Child processes would inherit SIG_IGN.
#endif
}

void remove_on_signal(const std::filesystem::path& path) {
  delete unfinished.exchange(new std::filesystem::path(path));
}

void remove_nothing_on_signal() { delete unfinished.exchange(nullptr); }

}  // namespace clfft::client
