#include <CL/cl_half.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "bench/workers/case.hpp"
#include "system/sizes.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {
namespace {

// The host makes about this much random input; the device repeats it.
constexpr std::size_t generated_bytes = 4 * mebibyte;

constexpr std::size_t timed_per_untimed = 4;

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
    if (task_.feeds_back()) {
      pristine_ = allocate(placement_.input);
      copy(input_, *pristine_);
    }
    backend_->finish();
    const double seconds = seconds_per_launch(1, [&] { transform_->launch(); }, [&] { backend_->finish(); });
    reset();
    return seconds;
  }

  double time(std::size_t launches) override {
    // Another process has had the device: some launches win it back, and warm its caches and its threads.
    restore();
    for (std::size_t i = 0; i <= launches / timed_per_untimed; ++i) launch();
    backend_->finish();
    return seconds_per_launch(launches, [&] { launch(); }, [&] { backend_->finish(); });
  }

  Json facts() override {
    Json facts = Json::object();
    if (pristine_) facts["stayed_finite"] = output_is_finite();
    facts.update(transform_->facts());
    return facts;
  }

  // Where launches change the input, the timed ones leave nothing to check: this runs one more on the right input.
  void settle() override {
    if (!placement_.in_place && !transform_->destroys_input()) return;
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
  // The restoring copy is queued like a launch, so that the device never idles, and is the same for every library.
  void launch() {
    if (launches_left_ == 0) restore();
    --launches_left_;
    transform_->launch();
  }

  void restore() {
    if (pristine_) copy(*pristine_, input_);
    launches_left_ = task_.launches_in_range();
  }

  // An infinity spreads to every output of its transform, so the first number tells.
  [[nodiscard]] bool output_is_finite() const {
    return with_precision(task_.problem,
                          [&]<class Real>(Real) { return std::isfinite(download<Real>(output_.planes[0], 1)[0]); });
  }

  [[nodiscard]] std::size_t scalar_bytes() const {
    return task_.variant == Variant::half ? sizeof(cl_half) : task_.problem.scalar_bytes();
  }

  // From one transform's start to the next one's.
  [[nodiscard]] std::size_t item_bytes(const Side& side) const {
    return checked_product(side.distance, side.width() * scalar_bytes());
  }

  // With the padding of the last row.
  [[nodiscard]] static std::size_t scalars_of(const Side& side, std::size_t items) {
    return std::max(side.plane_scalars(items), checked_product(items, side.distance * side.width()));
  }

  [[nodiscard]] Arrays allocate(const Side& side) const {
    Arrays arrays{.planes = {}, .bytes = checked_product(scalars_of(side, task_.problem.batch), scalar_bytes())};
    while (arrays.planes.size() < side.planes()) arrays.planes.push_back(backend_->allocate(arrays.bytes));
    return arrays;
  }

  template <class Real>
  void write_items(std::size_t first, std::size_t count) {
    const Side& side = placement_.input;
    const auto write = [&](std::size_t plane, const auto& scalars) {
      input_.planes[plane]->write(first * item_bytes(side), std::as_bytes(std::span(scalars)));
    };
    std::vector<Real> values = random_input<Real>(task_.problem.with_batch(count), first);
    for (const auto amplitude = static_cast<Real>(task_.amplitude()); Real & value : values) value *= amplitude;
    const std::size_t scalars = scalars_of(side, count);
    if (task_.variant == Variant::half) {
      std::vector<cl_half> halves(scalars);
      std::ranges::transform(values, halves.begin(),
                             [](Real value) { return cl_half_from_double(value, CL_HALF_RTE); });
      write(0, halves);
    } else if (scalars == values.size() && !task_.arrangement.columns) {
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
      scalars.resize(side.plane_scalars(1));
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
    if (!side.planar() && planes[0].size() == task_.problem.output_scalars()) return std::move(planes[0]);
    return gather(side, 1, planes);
  }

  // The last transform gets input of its own, so that a library which reads the wrong one is found out.
  void load() {
    const std::size_t batch = task_.problem.batch;
    const std::size_t item = item_bytes(placement_.input);
    const std::size_t generated =
        task_.arrangement.columns ? batch : std::clamp<std::size_t>(generated_bytes / item, 1, batch);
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
    restore();
    backend_->finish();
  }

  Backend* backend_;
  Task task_;
  Placement placement_;
  Arrays input_, output_;
  std::optional<Arrays> pristine_;  // A copy of the input, if launches may change it.
  std::size_t launches_left_ = 0;   // Until it is restored.
  std::unique_ptr<Transform> transform_;
};

}  // namespace

std::unique_ptr<Case> make_transform_case(Backend& backend, const Task& task) {
  return std::make_unique<TransformCase>(backend, task);
}

}  // namespace clfft::client::bench
