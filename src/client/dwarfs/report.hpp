#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace clfft::client::dwarfs {

using Json = nlohmann::json;

// What a command tells its user: lines as they become known, or one JSON object at the end.
class Report {
 public:
  explicit Report(bool as_json) : as_json_(as_json) {}

  // The same facts both ways.
  void say(const std::string& line, const Json& facts);
  // On standard error either way.
  void warn(const std::string& text);
  // A ratio that is not a number fails.
  void judge(const std::string& name, const std::string& formula, double ratio, double limit);

  [[nodiscard]] bool passed() const { return passed_; }
  void finish();

 private:
  bool as_json_;
  bool passed_ = true;
  Json record_{{"format", 1}, {"passed", nullptr}, {"warnings", Json::array()}};
};

}  // namespace clfft::client::dwarfs
