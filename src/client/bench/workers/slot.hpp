#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "bench/channel.hpp"
#include "bench/workers/backend.hpp"

namespace clfft::client::bench {

// One task with its arrays, from planning to the check.
class Slot {
 public:
  Slot(Backend& backend, Task task);

  // Each of these returns the seconds that the library took.
  double plan();
  double load_and_launch();
  double time(std::size_t launches);

  [[nodiscard]] Json facts() { return transform_->facts(); }

  // Where launches change the input, the timed ones leave nothing to check: this runs one more on the right input.
  void settle();
  // Each checked transform's packed output.
  void send_output(const Channel& channel);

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
