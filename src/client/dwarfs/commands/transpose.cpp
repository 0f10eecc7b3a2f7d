#include <array>

#include "dwarfs/checks/definitions.hpp"
#include "dwarfs/numbers.hpp"

namespace clfft::client::dwarfs {
namespace {

// Every type of an array has a power of two for its size.
template <std::size_t Bytes = 16>
void transpose_on_host(const Matrix& matrix, std::vector<std::byte>& result) {
  if constexpr (Bytes > 1) {
    if (matrix.array.type.bytes < Bytes) return transpose_on_host<Bytes / 2>(matrix, result);
  }
  using Element = std::array<std::byte, Bytes>;
  const std::size_t count = result.size() / Bytes;
  transpose<Element>({reinterpret_cast<const Element*>(matrix.array.data.data()), count},
                     {reinterpret_cast<Element*>(result.data()), count}, matrix.rows(), matrix.columns());
}

void run_transpose(Job& job) {
  Matrix matrix = std::move(inputs_or_noise(job, {"A"})[0]);
  if (job.has("single") || job.has("double")) {
    in_precision(job, std::span(&matrix, 1),
                 [&]<class Real>(Real) { matrix.array = NpyArray::of(matrix.array.shape, values_of<Real>(matrix)); });
  }
  const std::vector<std::byte>& input = matrix.array.data;
  Matrix result{.array = {matrix.array.type, matrix.batch_axes(), {}}, .white = matrix.white};
  result.array.shape.insert(result.array.shape.end(), {matrix.columns(), matrix.rows()});
  job.announce("Transpose of " + matrix.dimensions(), result.array.type, result.array.shape);

  auto transpose = blank<clfftTranspose>();
  transpose.elementBytes = static_cast<cl_uint>(matrix.array.type.bytes);
  transpose.rows = matrix.rows();
  transpose.columns = matrix.columns();
  transpose.batch = matrix.batch();
  Pipeline pipeline(job.session());
  pipeline.add(clfftCreateTransposePlan, transpose,
               {pipeline.input(input), pipeline.output(result.array.data, input.size())});
  job.explain(pipeline);
  pipeline.run();

  if (job.has("verify")) {
    std::vector<std::byte> expected(input.size());
    transpose_on_host(matrix, expected);
    double wrong = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) wrong += expected[i] != result.array.data[i] ? 1 : 0;
    job.report().judge("transpose", "bytes that differ", wrong, 0);
  }
  job.save(result);
  job.profile(pipeline, {.work = 2 * static_cast<double>(input.size()),
                         .unit = gigabytes_per_second,
                         .reference = "loops on the host",
                         .run_reference = [&] { transpose_on_host(matrix, result.array.data); }});
}

const Registered<Command> transpose_command({
    .name = "transpose",
    .arguments = "A -o B.npy",
    .summary = "Transposes a matrix or an image, and keeps its type",
    .add_options = [](po::options_description_easy_init& /*add*/) {},
    .run = run_transpose,
    .reads_tables = true,
    .place = 20,
});

}  // namespace
}  // namespace clfft::client::dwarfs
