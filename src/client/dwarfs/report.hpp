#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace clfft::client::dwarfs {

using Json = nlohmann::json;

// What a command tells its user: lines as they become known, or one JSON object at the end.
class Report {
 public:
  // With `result_alone`, standard output holds only what is given, and what is said goes to standard error.
  explicit Report(bool as_json, bool result_alone = false) : as_json_(as_json), result_alone_(result_alone) {}

  // The same facts both ways.
  void say(const std::string& line, const Json& facts);
  // Whole lines of the result itself, in which users' names are safe already.
  void give(const std::string& lines, const Json& facts);
  // On standard error either way.
  void warn(const std::string& text);
  // A ratio that is not a number fails.
  void judge(const std::string& name, const std::string& formula, double ratio, double limit);

  [[nodiscard]] bool passed() const { return passed_; }
  void finish();

 private:
  bool as_json_, result_alone_;
  bool passed_ = true;
  Json record_{{"format", 1}, {"passed", nullptr}, {"warnings", Json::array()}};
};

}  // namespace clfft::client::dwarfs
