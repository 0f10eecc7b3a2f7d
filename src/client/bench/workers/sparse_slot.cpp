#include "bench/workers/sparse_slot.hpp"

#include <algorithm>

#include "bench/workers/judged_slot.hpp"
#include "references/sparse_checks.hpp"

namespace clfft::client::bench {
namespace {

Sparse generated(const Operation& operation) {
  if (operation.structure == Structure::laplacian) return laplacian(operation.rows, 3);
  return operation.structure == Structure::grid ? grid_graph(operation.rows) : rmat_graph(operation.rows);
}

class SparseSlot : public JudgedSlot {
 public:
  SparseSlot(Backend& backend, const Operation& operation)
      : JudgedSlot(backend, operation), pattern_(generated(operation)) {
    operands_.pattern = &pattern_;
  }

  // Another process has had the device: one launch wins it back and warms the caches.
  double time(std::size_t launches) override {
    JudgedSlot::time(1);
    return JudgedSlot::time(launches);
  }

  Json facts() override {
    Json facts = JudgedSlot::facts();
    facts["entries"] = entries();
    return facts;
  }

 protected:
  [[nodiscard]] virtual std::size_t entries() const = 0;

  template <class T>
  [[nodiscard]] std::vector<T> by_row(Memory& memory) const {
    return download<T>(memory, pattern_.rows());
  }

  Sparse pattern_;
};

template <class Real>
class ProductSlot : public SparseSlot {
 public:
  ProductSlot(Backend& backend, const Operation& operation)
      : SparseSlot(backend, operation),
        x_(noise<Real>(0, pattern_.columns)),
        values_(pattern_.values.empty() ? noise<Real>(x_.size(), pattern_.entries())
                                        : std::vector<Real>(pattern_.values.begin(), pattern_.values.end())) {
    operands_.a = upload(values_);
    operands_.b = upload(x_);
    operands_.result = upload(std::vector<Real>(pattern_.rows()));
  }

 protected:
  [[nodiscard]] double error() const override {
    return SparseProduct<Real>{&pattern_, values_, x_}.error_of(by_row<Real>(*operands_.result), false);
  }
  [[nodiscard]] std::size_t entries() const override { return pattern_.entries(); }

 private:
  std::vector<Real> x_;
  std::vector<Real> values_;
};

class SearchSlot : public SparseSlot {
 public:
  // From a grid's corner. In R-MAT, a vertex with two neighbours is all but sure to be in the large component.
  SearchSlot(Backend& backend, const Operation& operation) : SparseSlot(backend, operation) {
    while (source_ + 1 < pattern_.rows() && pattern_.row(source_).size() < 2) ++source_;
    operands_.a = upload(std::vector{source_});
    operands_.result = upload(std::vector<std::int32_t>(pattern_.rows()));
    operands_.pivots = upload(std::vector<std::int32_t>(pattern_.rows()));
  }

 protected:
  [[nodiscard]] double error() const override {
    const std::size_t faults = search_faults(pattern_, source_, by_row<std::int32_t>(*operands_.result),
                                             by_row<std::int32_t>(*operands_.pivots));
    return static_cast<double>(faults) / static_cast<double>(pattern_.rows());
  }

  [[nodiscard]] std::size_t entries() const override {
    const std::vector<std::int32_t> levels = by_row<std::int32_t>(*operands_.result);
    std::size_t arcs = 0;
    for (std::size_t vertex = 0; vertex < levels.size(); ++vertex) {
      if (levels[vertex] >= 0) arcs += pattern_.row(vertex).size();
    }
    return arcs;
  }

 private:
  std::uint32_t source_ = 0;
};

}  // namespace

std::unique_ptr<Slot> make_sparse_slot(Backend& backend, const Operation& operation) {
  if (operation.kind == Operator::bfs) return std::make_unique<SearchSlot>(backend, operation);
  if (operation.is_double) return std::make_unique<ProductSlot<double>>(backend, operation);
  return std::make_unique<ProductSlot<float>>(backend, operation);
}

}  // namespace clfft::client::bench
