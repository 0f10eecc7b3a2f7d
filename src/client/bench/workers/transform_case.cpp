#include <CL/cl_half.h>

#include <algorithm>
#include <optional>

#include "bench/workers/case.hpp"
#include "system/sizes.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {
namespace {

// The host makes about this much random input; the device repeats it.
constexpr std::size_t generated_bytes = 4 * mebibyte;

void copy(const Arrays& from, const Arrays& to) {
  for (std::size_t plane = 0; plane < to.planes.size(); ++plane)
    to.planes[plane]->copy(0, *from.planes[plane], to.bytes);
}

void poison(const Arrays& arrays) {
  for (const auto& plane : arrays.planes) plane->poison();
}

class TransformCase : public Case {
 public:
  TransformCase(Backend& backend, Task task)
      : backend_(&backend),
        task_(std::move(task)),
        placement_(task_.placement()),
        input_(allocate(placement_.input)),
        output_(placement_.in_place ? input_ : allocate(placement_.output)) {
    // Drivers allocate at first use, which is not to count as planning.
    poison(input_);
    poison(output_);
    backend_->finish();
  }

  void plan() override { transform_ = backend_->plan(task_, input_, output_); }

  double load_and_launch() override {
    load();
    if (placement_.in_place || transform_->destroys_input()) {
      pristine_ = allocate(placement_.input);
      copy(input_, *pristine_);
    }
    backend_->finish();
    const double seconds = seconds_per_launch(1, [&] { transform_->launch(); }, [&] { backend_->finish(); });
    reset();
    return seconds;
  }

  double time(std::size_t launches) override {
    // Another process has had the device: one launch wins it back and warms the caches.
    if (pristine_) copy(*pristine_, input_);
    transform_->launch();
    backend_->finish();
    return seconds_per_launch(launches, [&] { transform_->launch(); }, [&] { backend_->finish(); });
  }

  Json facts() override { return transform_->facts(); }

  // Where launches change the input, the timed ones leave nothing to check: this runs one more on the right input.
  void settle() override {
    if (!pristine_) return;
    reset();
    transform_->launch();
    backend_->finish();
  }

  // Each checked transform's packed output.
  void send_output(const Channel& channel) override {
    with_precision(task_.problem, [&]<class Real>(Real) {
      for (const std::size_t item : task_.checked_items()) {
        const std::vector<Real> values = read_item<Real>(item);
        channel.send_bytes(std::as_bytes(std::span(values)));
      }
    });
  }

 private:
  [[nodiscard]] std::size_t item_bytes(const Side& side) const {
    const std::size_t scalar = task_.variant == Variant::half ? sizeof(cl_half) : task_.problem.scalar_bytes();
    return checked_product(side.distance, side.width() * scalar);
  }

  [[nodiscard]] Arrays allocate(const Side& side) const {
    Arrays arrays{.planes = {}, .bytes = checked_product(task_.problem.batch, item_bytes(side))};
    while (arrays.planes.size() < side.planes()) arrays.planes.push_back(backend_->allocate(arrays.bytes));
    return arrays;
  }

  template <class Real>
  void write_items(std::size_t first, std::size_t count) {
    const Side& side = placement_.input;
    const auto write = [&](std::size_t plane, const auto& scalars) {
      input_.planes[plane]->write(first * item_bytes(side), std::as_bytes(std::span(scalars)));
    };
    const std::vector<Real> values = random_input<Real>(task_.problem.with_batch(count), first);
    const std::size_t scalars = count * side.distance * side.width();
    if (task_.variant == Variant::half) {
      std::vector<cl_half> halves(scalars);
      std::ranges::transform(values, halves.begin(),
                             [](Real value) { return cl_half_from_double(value, CL_HALF_RTE); });
      write(0, halves);
    } else if (scalars == values.size()) {
      write(0, values);
    } else {
      Planes<Real> planes(side.planes(), std::vector<Real>(scalars));
      scatter<Real>(side, values, planes);
      for (std::size_t plane = 0; plane < planes.size(); ++plane) write(plane, planes[plane]);
    }
  }

  template <class Real>
  [[nodiscard]] std::vector<Real> read_item(std::size_t item) {
    const Side& side = placement_.output;
    const auto read = [&](std::size_t plane, auto& scalars) {
      scalars.resize(side.distance * side.width());
      output_.planes[plane]->read(item * item_bytes(side), std::as_writable_bytes(std::span(scalars)));
    };
    if (task_.variant == Variant::half) {
      std::vector<cl_half> halves;
      read(0, halves);
      std::vector<Real> values(halves.size());
      std::ranges::transform(halves, values.begin(), cl_half_to_float);
      return values;
    }
    Planes<Real> planes(side.planes());
    for (std::size_t plane = 0; plane < planes.size(); ++plane) read(plane, planes[plane]);
    if (planes[0].size() == task_.problem.output_scalars()) return std::move(planes[0]);
    return gather(side, 1, planes);
  }

  // The last transform gets input of its own, so that a library which reads the wrong one is found out.
  void load() {
    const std::size_t batch = task_.problem.batch;
    const std::size_t item = item_bytes(placement_.input);
    const std::size_t generated = std::clamp<std::size_t>(generated_bytes / item, 1, batch);
    with_precision(task_.problem, [&]<class Real>(Real) {
      write_items<Real>(0, generated);
      for (std::size_t done = generated; done < batch; done *= 2) {
        for (const auto& plane : input_.planes) plane->copy(done * item, *plane, std::min(done, batch - done) * item);
      }
      if (generated < batch) write_items<Real>(batch - 1, 1);
    });
  }

  void reset() {
    poison(output_);
    if (pristine_) copy(*pristine_, input_);
    backend_->finish();
  }

  Backend* backend_;
  Task task_;
  Placement placement_;
  Arrays input_, output_;
  std::optional<Arrays> pristine_;  // A copy of the input, if launches change it.
  std::unique_ptr<Transform> transform_;
};

}  // namespace

std::unique_ptr<Case> make_transform_case(Backend& backend, const Task& task) {
  return std::make_unique<TransformCase>(backend, task);
}

}  // namespace clfft::client::bench
