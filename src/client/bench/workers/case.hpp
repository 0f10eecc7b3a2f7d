#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "bench/channel.hpp"
#include "bench/workers/backend.hpp"

namespace clfft::client::bench {

// One task with its arrays, from planning to the check.
class Case {
 public:
  virtual ~Case() = default;

  // Each of these returns the seconds that the library took.
  virtual double plan() = 0;
  virtual double load_and_launch() = 0;
  virtual double time(std::size_t launches) = 0;

  [[nodiscard]] virtual Json facts() = 0;

  // Does all that may fail before the output is sent.
  virtual void settle() = 0;
  virtual void send_output(const Channel& channel) = 0;
};

// The result is checked in the worker, so all that it sends is its error.
[[nodiscard]] std::unique_ptr<Case> make_operation_case(Backend& backend, const std::string& name);

class TransformCase : public Case {
 public:
  TransformCase(Backend& backend, Task task);

  double plan() override;
  double load_and_launch() override;
  double time(std::size_t launches) override;

  [[nodiscard]] Json facts() override { return transform_->facts(); }

  // Where launches change the input, the timed ones leave nothing to check: this runs one more on the right input.
  void settle() override;
  // Each checked transform's packed output.
  void send_output(const Channel& channel) override;

 private:
  [[nodiscard]] std::size_t item_bytes(const Side& side) const;
  [[nodiscard]] Arrays allocate(const Side& side) const;
  template <class Real>
  void write_items(std::size_t first, std::size_t count);
  template <class Real>
  [[nodiscard]] std::vector<Real> read_item(std::size_t item);
  void load();
  void reset();

  Backend* backend_;
  Task task_;
  Placement placement_;
  Arrays input_;
  Arrays output_;
  std::optional<Arrays> pristine_;  // A copy of the input, if launches change it.
  std::unique_ptr<Transform> transform_;
};

}  // namespace clfft::client::bench
