#include "bench/operation.hpp"
#include "bench/operators/probe.hpp"

namespace clfft::client::bench {
namespace {

// A square of random weights, or the mean over a box. Both clamp at the edges.
class Stencil : public Operation {
 public:
  template <bool Box>
  static Operations for_each_radius(const Request& request) {
    request.require_precision_and_size(1);
    const std::vector<std::size_t> sides = request.sides(2, request.default_side());
    constexpr std::size_t largest = Box ? 65536 : 256;
    std::vector<std::size_t> radii{1, 2};
    if (Box) radii = {3, 100, std::min<std::size_t>(std::max<std::size_t>(sides[1] / 3, 1000), largest)};
    if (request.fields.size() > 3) radii = {number_in(request.fields[3], 0, largest, "the radius")};
    Operations operations;
    for (const std::size_t radius : radii)
      operations.push_back(std::make_shared<Stencil>(request, Box, sides[0], sides[1], radius));
    return operations;
  }

  Stencil(const Request& request, bool box, std::size_t rows, std::size_t columns, std::size_t radius)
      : Operation(request), box_(box), rows_(rows), columns_(columns), radius_(radius), side_(2 * radius + 1) {
    name += fmt::format(":{}x{}:{}", rows, columns, radius);
    peers = {"copy"};
    result_bytes = rows * columns * request.scalar_bytes();
    // A box adds the same border pixel again and again, so the roundings along a side may all fall the same way.
    if (box) wrong_above += static_cast<double>(side_) * (is_double ? 0x1p-52 : 0x1p-23);
  }

  void set_up(Operands& operands) override {
    const Array result = operands.output(result_bytes);
    arrays_ = {with_precision([&]<class Real>(Real) { return operands.input(image<Real>()); }), result};
    if (!box_) arrays_.push_back(with_precision([&]<class Real>(Real) { return operands.input(weights<Real>()); }));
  }

  OperatorPlan plan(const Session& session) override {
    auto stencil = blank<clfftStencil>();
    std::tie(stencil.precision, stencil.rows, stencil.columns) = std::tuple(precision(), rows_, columns_);
    stencil.kind = box_ ? CLFFT_BOX_MEAN : CLFFT_WEIGHTS;
    stencil.radiusY = stencil.radiusX = radius_;
    return {session, clfftCreateStencilPlan, stencil, buffers_of(arrays_)};
  }

  [[nodiscard]] double error() const override {
    return with_precision([&]<class Real>(Real) {
      const Vector probe = probe_vector(columns_);
      const Vector expected = filtered_times<Real>(probe);
      return difference(times(download<Real>(arrays_[1], rows_ * columns_), probe), expected);
    });
  }

 private:
  template <class Real>
  [[nodiscard]] std::vector<Real> weights() const {
    return noise<Real>(second_noise, box_ ? 0 : side_ * side_);
  }

  template <class Real>
  [[nodiscard]] std::vector<Real> image() const {
    std::vector<Real> pixels = noise<Real>(0, rows_ * columns_);
    if (!box_) return pixels;
    // Clamping repeats the border, which at full strength would drown all else in a wide box.
    const auto repeats = static_cast<Real>(radius_ + 1);
    for (std::size_t y = 0; y < rows_; ++y) {
      for (const std::size_t x : {std::size_t{0}, columns_ - 1}) pixels[y * columns_ + x] /= repeats;
    }
    for (const std::size_t y : {std::size_t{0}, rows_ - 1}) {
      for (Real& value : std::span(pixels).subspan(y * columns_, columns_)) value /= repeats;
    }
    return pixels;
  }

  // The pixel at `offset` in the window around `centre`.
  [[nodiscard]] std::size_t clamped(std::size_t centre, std::size_t offset, std::size_t length) const {
    return std::min(std::max(centre + offset, radius_) - radius_, length - 1);
  }

  // A row of weights acts on an image from the right, so it can act on the probe first. A box has only one such row.
  template <class Real>
  [[nodiscard]] Vector filtered_times(const Vector& probe) const {
    const std::vector<Real> pixels = image<Real>(), window = weights<Real>();
    const double mean = 1 / static_cast<double>(side_ * side_);
    Vector result(rows_);
    Vector product;
    for (std::size_t dy = 0; dy < side_; ++dy) {
      if (dy == 0 || !box_) {
        Vector spread(columns_);
        for (std::size_t dx = 0; dx < side_; ++dx) {
          const double weight = box_ ? mean : window[dy * side_ + dx];
          for (std::size_t x = 0; x < columns_; ++x) spread[clamped(x, dx, columns_)] += weight * probe[x];
        }
        product = times(pixels, spread);
      }
      for (std::size_t y = 0; y < rows_; ++y) result[y] += product[clamped(y, dy, rows_)];
    }
    return result;
  }

  bool box_;
  std::size_t rows_, columns_, radius_, side_;
  std::vector<Array> arrays_;  // The image, the result and any weights.
};

const Registered<Operator> stencil_operator({.name = "stencil",
                                             .operations = Stencil::for_each_radius<false>,
                                             .place = 30});
const Registered<Operator> box_operator({.name = "box", .operations = Stencil::for_each_radius<true>, .place = 40});

}  // namespace
}  // namespace clfft::client::bench
