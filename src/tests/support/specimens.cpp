#include "support/specimens.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "problems/mesh.hpp"
#include "support/plan.hpp"

namespace clfft::test {
namespace {

template <class T>
Contents contents_of(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {{bytes.begin(), bytes.end()}, std::is_same_v<T, float>};
}

template <class T>
std::vector<T> drawn(std::size_t count, unsigned below) {
  std::mt19937 engine(count);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(engine() % below);
  return values;
}

Contents some_floats(std::size_t count) { return contents_of(drawn<float>(count, 9)); }
Contents blank_ints(std::size_t count) { return contents_of(std::vector<cl_int>(count)); }

// Each column has one element far above the rest, so that rounding cannot change the pivots.
Contents pivoted_matrix(std::size_t rows, std::size_t columns) {
  std::vector<float> matrix = drawn<float>(rows * columns, 3);
  for (std::size_t j = 0; j < columns; ++j) matrix[(rows - 1 - j) * columns + j] = 8 * static_cast<float>(columns);
  return contents_of(matrix);
}

// Rows of very different lengths, and some empty.
struct Rows {
  explicit Rows(cl_uint count) {
    for (cl_uint row = 0; row < count; ++row) offsets.push_back(offsets.back() + (row == 3 ? 9 * count : row % 5));
    indices = drawn<cl_uint>(offsets.back(), count);
  }

  std::vector<cl_ulong> offsets{0};
  std::vector<cl_uint> indices;
};

// `fill` owns whatever it makes the descriptor point to.
template <class Descriptor, class Fill>
Specimen operator_specimen(std::string name, clfftStatus (*create)(clfftPlanHandle*, cl_context, const Descriptor*),
                           const Fill& fill, Arrays arrays) {
  const auto make = [=](clfftPlanHandle* plan) {
    auto descriptor = sized<Descriptor>();
    fill(descriptor);
    return create(plan, machine().context(), &descriptor);
  };
  return {std::move(name), make, std::move(arrays)};
}

Specimen transform_specimen(std::string name, std::size_t length, std::function<clfftStatus(clfftPlanHandle)> set_up) {
  const auto make = [=](clfftPlanHandle* plan) {
    return clfftCreateDefaultPlan(plan, machine().context(), CLFFT_1D, &length);
  };
  return {std::move(name), make, {some_floats(2 * length)}, true, std::move(set_up)};
}

// Never freed, like the machine.
const cl::Buffer& constant_floats() {
  static const auto* const buffer = new cl::Buffer(upload(drawn<float>(128, 5)));
  return *buffer;
}

clfftStatus add_filter(clfftPlanHandle plan) {
  const cl_ulong taps = 5;
  const clfftFilter filter{sizeof filter, CLFFT_CIRCULAR,          CL_FALSE, CLFFT_COMPLEX_INTERLEAVED, 1,
                           &taps,         {constant_floats()(), 8}};
  return clfftSetPlanFilter(plan, &filter);
}

clfftStatus add_window(clfftPlanHandle plan) {
  cl_mem window = constant_floats()();
  return clfftSetPlanCallback(plan, "weigh", R"(float2 weigh(global void* in, uint i, global void* window) {
                                return ((global float2*)in)[i] * ((global float*)window)[i];
                              })",
                              0, PRECALLBACK, &window, 1);
}

Specimen gemm_specimen(cl_ulong m, cl_ulong n, cl_ulong k) {
  return operator_specimen(fmt::format("gemm_{}_{}_{}", m, n, k), clfftCreateGemmPlan,
                           [=](clfftGemm& d) { std::tie(d.m, d.n, d.k) = std::tie(m, n, k); },
                           {some_floats(m * k), some_floats(k * n), some_floats(m * n)});
}

Specimen transpose_specimen(cl_ulong rows, cl_ulong columns, cl_uint bytes) {
  Arrays arrays(rows == columns ? 1 : 2, contents_of(drawn<cl_uchar>(rows * columns * bytes, 256)));
  const auto fill = [=](clfftTranspose& d) {
    std::tie(d.rows, d.columns, d.elementBytes) = std::tie(rows, columns, bytes);
    d.inPlace = rows == columns ? CL_TRUE : CL_FALSE;
  };
  return operator_specimen(fmt::format("transpose_{}_{}_{}", rows, columns, bytes), clfftCreateTransposePlan, fill,
                           std::move(arrays));
}

Specimen stencil_specimen(clfftStencilKind kind, cl_ulong rows, cl_ulong columns, cl_ulong radius) {
  Arrays arrays(2, some_floats(rows * columns));
  if (kind == CLFFT_WEIGHTS) arrays.push_back(some_floats((2 * radius + 1) * (2 * radius + 1)));
  const auto fill = [=](clfftStencil& d) {
    std::tie(d.kind, d.rows, d.columns, d.radiusY, d.radiusX) = std::tie(kind, rows, columns, radius, radius);
    d.steps = 2;
  };
  return operator_specimen(fmt::format("{}_{}_{}_{}", kind == CLFFT_WEIGHTS ? "stencil" : "box", rows, columns, radius),
                           clfftCreateStencilPlan, fill, std::move(arrays));
}

Specimen lu_specimen(cl_ulong rows, cl_ulong columns) {
  Arrays arrays{pivoted_matrix(rows, columns), blank_ints(columns), blank_ints(1)};
  if (rows == columns) arrays.push_back(some_floats(2));
  return operator_specimen(
      fmt::format("lu_{}_{}", rows, columns), clfftCreateLuPlan,
      [=](clfftLu& d) { std::tie(d.rows, d.columns) = std::tie(rows, columns); }, std::move(arrays));
}

Specimen solve_specimen(cl_ulong order) {
  std::vector<float> factors = drawn<float>(order * order, 3);
  for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = i % (order + 1) == 0 ? 2 : factors[i] / 64;
  const std::vector<cl_int> pivots(order, static_cast<cl_int>(order - 1));
  return operator_specimen(fmt::format("solve_{}", order), clfftCreateSolvePlan,
                           [=](clfftSolve& d) { std::tie(d.order, d.columns) = std::tuple(order, 3); },
                           {contents_of(factors), contents_of(pivots), some_floats(3 * order)});
}

Specimen inverse_specimen(cl_ulong order) {
  return operator_specimen(fmt::format("inverse_{}", order), clfftCreateInversePlan,
                           [=](clfftInverse& d) { d.order = order; },
                           {pivoted_matrix(order, order), blank_ints(order), blank_ints(1)});
}

Specimen spmv_specimen(cl_uint order) {
  const Rows rows(order);
  const auto fill = [=](clfftSpmv& d) {
    d = {d.size, CLFFT_SINGLE, order, order, rows.offsets.data(), rows.indices.data()};
  };
  return operator_specimen(fmt::format("spmv_{}", order), clfftCreateSpmvPlan, fill,
                           {some_floats(rows.indices.size()), some_floats(order), some_floats(order)});
}

Specimen bfs_specimen(cl_uint vertices, cl_uint source) {
  const auto fill = [=, rows = Rows(vertices)](clfftBfs& d) {
    d = {d.size, vertices, rows.offsets.data(), rows.indices.data()};
  };
  return operator_specimen(fmt::format("bfs_{}", vertices), clfftCreateBfsPlan, fill,
                           {contents_of(std::vector{source}), blank_ints(vertices)});
}

Specimen swat_specimen(cl_ulong query_length, bool global) {
  constexpr cl_uint letters = 4;
  constexpr cl_ulong subjects = 9;
  std::vector<cl_int> matrix(std::size_t{letters} * letters, -1);
  for (std::size_t i = 0; i < matrix.size(); i += letters + 1) matrix[i] = 3;
  std::vector<cl_ulong> offsets{0};
  for (cl_ulong i = 0; i < subjects; ++i) offsets.push_back(offsets.back() + 5 * i);
  const auto fill = [=, residues = drawn<cl_uchar>(offsets.back(), letters)](clfftSwat& d) {
    d = {d.size,
         {static_cast<cl_bool>(global), letters, matrix.data(), 4, 1},
         subjects,
         offsets.data(),
         residues.data(),
         query_length,
         1};
  };
  return operator_specimen(fmt::format("swat_{}", query_length), clfftCreateSwatPlan, fill,
                           {contents_of(drawn<cl_uchar>(query_length, letters)), blank_ints(subjects)});
}

Specimen queens_specimen(cl_ulong order) {
  return operator_specimen(fmt::format("queens_{}", order), clfftCreateQueensPlan,
                           [=](clfftQueens& d) { d.order = order; }, {blank_ints(6)});
}

Specimen euler_specimen(std::size_t side) {
  const auto fill = [mesh = client::bump_mesh(side)](clfftEuler& d) {
    d = mesh.descriptor();
    d.mach = 0.5;
    d.iterations = 2;
  };
  return operator_specimen(fmt::format("euler_{}", side), clfftCreateEulerPlan, fill,
                           {some_floats(5 * client::bump_cells(side)), blank_ints(2)});
}

double float_distance(const Contents& actual, const Contents& expected) {
  double difference = 0, norm = 0;
  for (std::size_t at = 0; at < expected.bytes.size(); at += sizeof(float)) {
    float a = 0, b = 0;
    std::memcpy(&a, &actual.bytes.at(at), sizeof a);
    std::memcpy(&b, &expected.bytes[at], sizeof b);
    difference += std::pow(a - b, 2);
    norm += std::pow(b, 2);
  }
  return std::sqrt(difference / norm);
}

}  // namespace

std::vector<cl::Buffer> Specimen::uploaded() const {
  static_cast<void>(constant_floats());  // now, and not while a test watches the calls
  std::vector<cl::Buffer> buffers;
  buffers.reserve(arrays.size());
  for (const Contents& array : arrays) buffers.push_back(upload(array.bytes));
  return buffers;
}

Arrays Specimen::downloaded(const std::vector<cl::Buffer>& buffers) const {
  Arrays result = arrays;
  for (std::size_t i = 0; i < result.size(); ++i) result[i].bytes = download<std::byte>(buffers[i]);
  return result;
}

clfftStatus Specimen::enqueue(clfftPlanHandle plan, const std::vector<cl::Buffer>& buffers,
                              const cl::CommandQueue& queue, cl_event* done) const {
  std::vector<clfftBuffer> places;
  places.reserve(buffers.size());
  for (const cl::Buffer& buffer : buffers) places.push_back({buffer(), 0});
  if (is_transform) {
    const clfftOperands operands{sizeof operands, CLFFT_FORWARD, {places.front(), {}}, {}, {}, 0};
    return clfftEnqueueOperands(plan, queue(), &operands, 0, nullptr, done);
  }
  const clfftArguments arguments{sizeof arguments, static_cast<cl_uint>(places.size()), places.data(), {}, 1, 0, 0, 0};
  return clfftEnqueueOperator(plan, queue(), &arguments, 0, nullptr, done);
}

Arrays Specimen::outcome(Pose pose) const {
  const std::vector<cl::Buffer> buffers = uploaded();
  clfftPlanHandle plan = 0;
  require(create(&plan));
  assume(plan, pose);
  require(set_up(plan));
  require(enqueue(plan, buffers));
  require(clfftDestroyPlan(&plan));
  return downloaded(buffers);
}

std::vector<Specimen> specimens() {
  const auto scale = [](clfftPlanHandle plan) { return clfftSetPlanScale(plan, CLFFT_FORWARD, 0.5F); };
  return {transform_specimen("long_transform", 1 << 16, scale),
          transform_specimen("filter", 16, add_filter),
          transform_specimen("callback", 16, add_window),
          gemm_specimen(9, 10, 11),
          transpose_specimen(20, 13, 4),
          stencil_specimen(CLFFT_WEIGHTS, 9, 10, 1),
          stencil_specimen(CLFFT_BOX_MEAN, 9, 10, 12),
          lu_specimen(6, 6),
          solve_specimen(6),
          inverse_specimen(6),
          spmv_specimen(30),
          bfs_specimen(30, 4),
          swat_specimen(20, false),
          queens_specimen(6),
          euler_specimen(2)};
}

std::vector<Specimen> rarer_specimens() {
  return {gemm_specimen(70, 67, 19),
          gemm_specimen(3, 2, 4100),
          transpose_specimen(70, 70, 8),
          transpose_specimen(72, 136, 1),
          transpose_specimen(131, 67, 2),
          transpose_specimen(131, 133, 15),
          stencil_specimen(CLFFT_WEIGHTS, 14, 40, 6),
          stencil_specimen(CLFFT_BOX_SUM, 400, 9, 150),
          lu_specimen(40, 40),
          lu_specimen(1100, 5),
          solve_specimen(40),
          inverse_specimen(36),
          spmv_specimen(600),
          bfs_specimen(1500, 3),
          swat_specimen(600, true),
          queens_specimen(9),
          euler_specimen(4)};
}

testing::AssertionResult agree(const Arrays& actual, const Arrays& expected) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (actual.at(i).bytes == expected[i].bytes) continue;
    if (!expected[i].holds_floats) return testing::AssertionFailure() << "array " << i << " differs";
    if (const double distance = float_distance(actual[i], expected[i]); !(distance < 2e-6))
      return testing::AssertionFailure() << "array " << i << " is off by " << distance;
  }
  return testing::AssertionSuccess();
}

}  // namespace clfft::test
