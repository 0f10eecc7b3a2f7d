#include "dwarfs/report.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "system/files.hpp"
#include "system/terminal.hpp"

namespace clfft::client::dwarfs {

void Report::say(const std::string& line, const Json& facts) {
  record_.update(facts);
  if (as_json_) return;
  fmt::print(result_alone_ ? stderr : stdout, "{}\n", terminal_text(line, "\n\t"));
  flush_standard_output();
}

void Report::give(const std::string& lines, const Json& facts) {
  record_.update(facts);
  if (as_json_) return;
  fmt::print("{}", lines);
  flush_standard_output();
}

void Report::warn(const std::string& text) {
  record_["warnings"].push_back(text);
  fmt::print(stderr, "Warning: {}\n", terminal_text(text));
}

void Report::judge(const std::string& name, const std::string& formula, double ratio, double limit) {
  const bool right = ratio <= limit;
  passed_ = passed_ && right;
  record_["checks"][name] = {{"ratio", ratio}, {"limit", limit}, {"passed", right}};
  say(fmt::format("Check of the {}: {} = {:.3g} (limit {}): {}", name, formula, ratio, limit, right ? "PASS" : "FAIL"),
      {{"passed", passed_}});
}

void Report::finish() {
  if (as_json_) fmt::print("{}\n", record_.dump(2, ' ', true, Json::error_handler_t::replace));
}

}  // namespace clfft::client::dwarfs
