#pragma once

#include <cblas.h>
#include <clFFT.ops.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "ops/harness.hpp"

// Matrices for the tests of linear algebra.
namespace clfft::test {

// One matrix on the host: packed, row-major and in double.
struct Dense {
  Dense(int row_count, int column_count, double value = 0)
      : rows(row_count), columns(column_count), values(static_cast<std::size_t>(rows) * columns, value) {}

  int rows, columns;
  std::vector<double> values;

  double& operator()(int i, int j) { return values[static_cast<std::size_t>(i) * columns + j]; }
  double operator()(int i, int j) const { return values[static_cast<std::size_t>(i) * columns + j]; }

  [[nodiscard]] Dense transposed() const {
    Dense result(columns, rows);
    for (int i = 0; i < rows; ++i)
      for (int j = 0; j < columns; ++j) result(j, i) = (*this)(i, j);
    return result;
  }

  // A NaN anywhere gives a NaN.
  [[nodiscard]] double norm1() const {
    double most = 0;
    for (int j = 0; j < columns && !std::isnan(most); ++j)
      most = std::max(cblas_dasum(rows, &values[j], columns), most);
    return most;
  }
};
using Batch = std::vector<Dense>;

// Exact in single precision.
inline Batch random_batch(int rows, int columns, int count, unsigned seed) {
  std::mt19937 generator(seed);
  Batch batch(count, {rows, columns});
  for (Dense& matrix : batch)
    for (double& value : matrix.values) value = std::ldexp(generator() >> 8, -23) - 1;
  return batch;
}

// alpha a b + beta c
inline Dense product(double alpha, const Dense& a, const Dense& b, double beta, Dense c) {
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, c.rows, c.columns, a.columns, alpha, a.values.data(),
              a.columns, b.values.data(), b.columns, beta, c.values.data(), c.columns);
  return c;
}

// How a test lays its matrices out, and for which device it plans.
struct Setting {
  Pose pose = Pose::real;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftMajor major = CLFFT_ROW_MAJOR;
  int slack = 0;  // elements before the batch, after each row and after each matrix

  [[nodiscard]] double epsilon() const {
    return precision == CLFFT_SINGLE ? std::numeric_limits<float>::epsilon() / 2
                                     : std::numeric_limits<double>::epsilon() / 2;
  }
};

inline std::ostream& operator<<(std::ostream& out, const Setting& setting) {
  return out << name_of(setting.pose) << (setting.precision == CLFFT_SINGLE ? " single" : " double")
             << (setting.major == CLFFT_ROW_MAJOR ? " by rows" : " by columns") << " slack " << setting.slack;
}

// A batch on the device, with guards around and between its rows.
class Stored {
 public:
  Stored(const Batch& batch, const Setting& setting) : setting_(setting), shape_(batch) {
    const bool by_rows = setting.major == CLFFT_ROW_MAJOR;
    pitch.leading = (by_rows ? batch[0].columns : batch[0].rows) + setting.slack;
    pitch.distance = pitch.leading * (by_rows ? batch[0].rows : batch[0].columns) + setting.slack;
    std::vector<double> image(setting.slack + pitch.distance * batch.size(), guard);
    visit(shape_, [&](double value, std::size_t index) { image[index] = value; });
    memory = is_single() ? upload(std::vector<float>(image.begin(), image.end())) : upload(image);
  }

  clfftPitch pitch{};
  cl::Buffer memory;

  operator clfftBuffer() const { return {memory(), setting_.slack * (is_single() ? sizeof(float) : sizeof(double))}; }

  // Fails the test where a guard has changed.
  [[nodiscard]] Batch read() const {
    std::vector<double> image;
    if (is_single())
      std::ranges::copy(download<float>(memory), std::back_inserter(image));
    else
      image = download<double>(memory);
    Batch batch = shape_;
    visit(batch, [&](double& value, std::size_t index) { value = std::exchange(image[index], guard); });
    EXPECT_EQ(std::ranges::count(image, guard), std::ssize(image)) << "guards were overwritten";
    return batch;
  }

 private:
  static constexpr double guard = 0x1p100;

  [[nodiscard]] bool is_single() const { return setting_.precision == CLFFT_SINGLE; }

  template <class Visitor>
  void visit(Batch& batch, const Visitor& visitor) const {
    const bool by_rows = setting_.major == CLFFT_ROW_MAJOR;
    for (std::size_t start = setting_.slack; Dense & matrix : batch) {
      for (int i = 0; i < matrix.rows; ++i)
        for (int j = 0; j < matrix.columns; ++j)
          visitor(matrix(i, j), start + (by_rows ? i * pitch.leading + j : j * pitch.leading + i));
      start += pitch.distance;
    }
  }

  Setting setting_;
  Batch shape_;
};

inline void run(clfftPlanHandle plan, const std::vector<clfftBuffer>& buffers, clfftArguments arguments = {}) {
  arguments.size = sizeof arguments;
  arguments.bufferCount = buffers.size();
  arguments.buffers = buffers.data();
  require(clfftEnqueueOperator(plan, machine().queue(), &arguments, 0, nullptr, nullptr));
}

// Seeded settings and sizes, for the full suite.
struct RandomCase {
  explicit RandomCase(unsigned seed)
      : generator(seed),
        setting{capable_poses.at(seed % capable_poses.size()), flip() ? CLFFT_SINGLE : CLFFT_DOUBLE,
                flip() ? CLFFT_ROW_MAJOR : CLFFT_COLUMN_MAJOR, flip() ? 0 : size(8)} {}

  bool flip() { return generator() % 2 == 0; }
  // Uniform in the logarithm.
  int size(int most) { return static_cast<int>(std::pow(most + 1, std::ldexp(generator(), -32))); }

  std::mt19937 generator;
  Setting setting;
};

}  // namespace clfft::test
