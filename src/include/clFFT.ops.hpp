/** @file
 * The operators of clFFT.ops.h in C++17. Programs include clFFT.hpp.
 *
 *     clfft::Gemm product(context, m, n, k);
 *     product.run(queue, a, b, c);
 *
 * Each is made from its main sizes, for packed row-major data, or from its C descriptor, whose `size` need not be set.
 */
#ifndef CLFFT_OPS_HPP
#define CLFFT_OPS_HPP

#include <string>
#include <tuple>
#include <vector>

#include "clFFT.plan.hpp"

namespace clfft {

// NOLINTBEGIN(readability-redundant-member-init): with `= {}`, callers can leave fields out and get no warning.

/** All that one run of an operator can be given. See clfftArguments. */
struct Arguments {
  std::vector<Buffer> buffers; /**< In the order that the operator's descriptor lists. */
  double alpha = 1;            /**< Scales a product. */
  double beta = 0;             /**< Scales the output's earlier value, which is added. */
  Buffer scratch = {};         /**< None for the plan to keep its own. */
  cl_ulong first_step = 0;     /**< Where a resumable operator goes on. */
  cl_ulong step_count = 0;     /**< 0 for all that remain. */
};

// NOLINTEND(readability-redundant-member-init)

/** Any plan of clFFT.ops.h, which says when a run waits for the device. profile() always does. */
class Operator : public Plan {
 public:
  /** See clfftEnqueueOperator(). */
  void enqueue(cl_command_queue queue, const Arguments& arguments, const std::vector<cl_event>& wait_list = {},
               cl_event* done = nullptr) const {
    call(arguments, [&](const clfftArguments* described) {
      return clfftEnqueueOperator(handle(), queue, described, count_of(wait_list), wait_list.data(), done);
    });
  }

  /** Runs once, and gives the seconds that each pass took on the device. */
  [[nodiscard]] std::vector<double> profile(cl_command_queue queue, const Arguments& arguments) const {
    bake(queue);
    std::vector<double> seconds(pass_count());
    call(arguments, [&](const clfftArguments* described) {
      return clfftProfileOperator(handle(), queue, described, count_of(seconds), seconds.data());
    });
    return seconds;
  }

 protected:
  /** Takes the handle over. */
  explicit Operator(clfftPlanHandle owned) noexcept : Plan(owned) {}

 private:
  template <class Function>
  static void call(const Arguments& given, const Function& function) {
    const std::vector<clfftBuffer> buffers(given.buffers.begin(), given.buffers.end());
    const clfftArguments described{sizeof described, count_of(buffers), buffers.data(),   given.scratch,
                                   given.alpha,      given.beta,        given.first_step, given.step_count};
    check(function(&described));
  }
};

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): each operator inherits the constructors as they are.

/** The members whose types depend on the operator. */
template <class Self, class Descriptor, clfftStatus (*Create)(clfftPlanHandle*, cl_context, const Descriptor*)>
class OperatorOf : public Operator {
 public:
  /** From the C descriptor, whose `size` need not be set. */
  OperatorOf(cl_context context, const Descriptor& descriptor) : Operator(created(context, descriptor)) {}

  /** An unbaked plan with the same settings. */
  [[nodiscard]] Self copy(cl_context context) const { return Self(copied(context)); }

  /** Throws if the operator takes no such callback. */
  Self& set_callback(clfftCallbackType type, const Callback& callback) {
    attach(type, callback);
    return static_cast<Self&>(*this);
  }

 protected:
  /** Takes the handle over. */
  explicit OperatorOf(clfftPlanHandle owned) noexcept : Operator(owned) {}

  /** The defaults, but for what `fill` sets. */
  template <class Fill>
  [[nodiscard]] static Descriptor filled(const Fill& fill) {
    Descriptor descriptor{};
    fill(descriptor);
    return descriptor;
  }

 private:
  static clfftPlanHandle created(cl_context context, Descriptor descriptor) {
    descriptor.size = sizeof descriptor;
    clfftPlanHandle plan = 0;
    check(Create(&plan, context, &descriptor));
    return plan;
  }
};

// NOLINTEND(bugprone-crtp-constructor-accessibility)

/** See clfftGemm. */
class Gemm : public OperatorOf<Gemm, clfftGemm, clfftCreateGemmPlan> {
 public:
  using OperatorOf::OperatorOf;
  /** A is m x k, and B is k x n. */
  Gemm(cl_context context, cl_ulong m, cl_ulong n, cl_ulong k, clfftPrecision precision = CLFFT_SINGLE)
      : Gemm(context,
             filled([&](clfftGemm& d) { std::tie(d.m, d.n, d.k, d.precision) = std::tie(m, n, k, precision); })) {}

  /** C = alpha A B + beta C. */
  void run(cl_command_queue queue, Buffer a, Buffer b, Buffer c, double alpha = 1, double beta = 0) const {
    enqueue(queue, {{a, b, c}, alpha, beta});
  }
};

/** See clfftTranspose. */
class Transpose : public OperatorOf<Transpose, clfftTranspose, clfftCreateTransposePlan> {
 public:
  using OperatorOf::OperatorOf;
  /** Out of place. The sizes are those of A. */
  Transpose(cl_context context, cl_ulong rows, cl_ulong columns, cl_uint element_bytes)
      : Transpose(context, filled([&](clfftTranspose& d) {
                    std::tie(d.rows, d.columns, d.elementBytes) = std::tie(rows, columns, element_bytes);
                  })) {}

  /** B becomes the transpose of A. */
  void run(cl_command_queue queue, Buffer a, Buffer b) const { enqueue(queue, {{a, b}}); }

  /** For a plan in place. */
  void run(cl_command_queue queue, Buffer a) const { enqueue(queue, {{a}}); }
};

/** See clfftStencil. */
class Stencil : public OperatorOf<Stencil, clfftStencil, clfftCreateStencilPlan> {
 public:
  using OperatorOf::OperatorOf;
  /** With the same radius along both axes. */
  Stencil(cl_context context, cl_ulong rows, cl_ulong columns, cl_ulong radius, clfftStencilKind kind,
          clfftEdge edge = CLFFT_EDGE_CLAMP, clfftPrecision precision = CLFFT_SINGLE)
      : Stencil(context, filled([&](clfftStencil& d) {
                  std::tie(d.rows, d.columns, d.radiusY, d.radiusX) = std::tie(rows, columns, radius, radius);
                  std::tie(d.kind, d.edge, d.precision) = std::tie(kind, edge, precision);
                })) {}

  /** For a stencil with weights. */
  void run(cl_command_queue queue, Buffer in, Buffer out, Buffer weights) const {
    enqueue(queue, {{in, out, weights}});
  }

  /** For a box. */
  void run(cl_command_queue queue, Buffer in, Buffer out) const { enqueue(queue, {{in, out}}); }
};

/** See clfftSpmv. */
class Spmv : public OperatorOf<Spmv, clfftSpmv, clfftCreateSpmvPlan> {
 public:
  using OperatorOf::OperatorOf;
  /** From compressed sparse rows, which are copied. */
  Spmv(cl_context context, cl_ulong rows, cl_ulong columns, const cl_ulong* offsets, const cl_uint* indices,
       clfftPrecision precision = CLFFT_SINGLE)
      : Spmv(context, {sizeof(clfftSpmv), precision, rows, columns, offsets, indices}) {}

  /** y = alpha A x + beta y. */
  void run(cl_command_queue queue, Buffer values, Buffer x, Buffer y, double alpha = 1, double beta = 0) const {
    enqueue(queue, {{values, x, y}, alpha, beta});
  }
};

/** See clfftBfs. A run waits for the device. */
class Bfs : public OperatorOf<Bfs, clfftBfs, clfftCreateBfsPlan> {
 public:
  using OperatorOf::OperatorOf;
  /** From each vertex's list of arcs, which is copied. */
  Bfs(cl_context context, cl_ulong vertices, const cl_ulong* offsets, const cl_uint* targets)
      : Bfs(context, {sizeof(clfftBfs), vertices, offsets, targets}) {}

  /** Searches from the vertex that `source` holds. */
  void run(cl_command_queue queue, Buffer source, Buffer levels, Buffer parents = {}) const {
    enqueue(queue, {{source, levels, parents}});
  }
};

/** See clfftLu. */
class Lu : public OperatorOf<Lu, clfftLu, clfftCreateLuPlan> {
 public:
  using OperatorOf::OperatorOf;
  /** With partial pivoting. */
  Lu(cl_context context, cl_ulong rows, cl_ulong columns, clfftPrecision precision = CLFFT_SINGLE)
      : Lu(context,
           filled([&](clfftLu& d) { std::tie(d.rows, d.columns, d.precision) = std::tie(rows, columns, precision); })) {
  }

  /** Replaces A by its factors. */
  void run(cl_command_queue queue, Buffer a, Buffer pivots, Buffer status) const {
    enqueue(queue, {{a, pivots, status}});
  }

  /** Also gives the determinant of a square. */
  void run(cl_command_queue queue, Buffer a, Buffer pivots, Buffer status, Buffer determinant) const {
    enqueue(queue, {{a, pivots, status, determinant}});
  }
};

/** See clfftSolve. */
class Solve : public OperatorOf<Solve, clfftSolve, clfftCreateSolvePlan> {
 public:
  using OperatorOf::OperatorOf;
  /** For so many columns of right-hand sides. */
  Solve(cl_context context, cl_ulong order, cl_ulong columns, clfftPrecision precision = CLFFT_SINGLE)
      : Solve(context, filled([&](clfftSolve& d) {
                std::tie(d.order, d.columns, d.precision) = std::tie(order, columns, precision);
              })) {}

  /** Replaces B by the X of A X = B, given what Lu made of A. */
  void run(cl_command_queue queue, Buffer factors, Buffer pivots, Buffer b) const {
    enqueue(queue, {{factors, pivots, b}});
  }
};

/** See clfftInverse. */
class Inverse : public OperatorOf<Inverse, clfftInverse, clfftCreateInversePlan> {
 public:
  using OperatorOf::OperatorOf;
  /** Of a square, in place. */
  Inverse(cl_context context, cl_ulong order, clfftPrecision precision = CLFFT_SINGLE)
      : Inverse(context,
                filled([&](clfftInverse& d) { std::tie(d.order, d.precision) = std::tie(order, precision); })) {}

  /** A count of 0 takes all the steps that remain. */
  void run(cl_command_queue queue, Buffer a, Buffer pivots, Buffer status, cl_ulong first_step = 0,
           cl_ulong count = 0) const {
    enqueue(queue, {{a, pivots, status}, 1, 0, {}, first_step, count});
  }
};

/** See clfftSwat. */
class Swat : public OperatorOf<Swat, clfftSwat, clfftCreateSwatPlan> {
 public:
  using OperatorOf::OperatorOf;

  /** Scores each query against each subject. */
  void run(cl_command_queue queue, Buffer queries, Buffer scores) const { enqueue(queue, {{queries, scores}}); }
};

/** See clfftAlignPair(). */
struct Alignment : clfftAlignment {
  /** Aligns the pair on the host. */
  Alignment(const clfftScoring& scoring, const cl_uchar* query, std::size_t query_length, const cl_uchar* subject,
            std::size_t subject_length)
      : clfftAlignment{}, cigar(2 * (query_length + subject_length) + 1, '\0') {
    const clfftSequencePair pair{sizeof pair, scoring, query, query_length, subject, subject_length};
    check(clfftAlignPair(&pair, this, cigar.size(), cigar.data(), nullptr));
    cigar.resize(cigar.find('\0'));
    cigar.shrink_to_fit();
  }

  std::string cigar; /**< The alignment, as in `4M2I4M`. */
};

/** See clfftQueens. */
class Queens : public OperatorOf<Queens, clfftQueens, clfftCreateQueensPlan> {
 public:
  using OperatorOf::OperatorOf;
  /** On a board of that side. */
  Queens(cl_context context, cl_ulong order) : Queens(context, filled([&](clfftQueens& d) { d.order = order; })) {}

  /** A count of 0 takes all the steps that remain. */
  void run(cl_command_queue queue, Buffer counts, cl_ulong first_step = 0, cl_ulong count = 0) const {
    enqueue(queue, {{counts}, 1, 0, {}, first_step, count});
  }
};

/** See clfftEuler. */
class Euler : public OperatorOf<Euler, clfftEuler, clfftCreateEulerPlan> {
 public:
  using OperatorOf::OperatorOf;

  /** A count of 0 takes all the iterations that remain. */
  void run(cl_command_queue queue, Buffer state, Buffer status, Buffer history = {}, cl_ulong first_step = 0,
           cl_ulong count = 0) const {
    enqueue(queue, {{state, status, history}, 1, 0, {}, first_step, count});
  }
};

/** See clfftPotential. */
class Potential : public OperatorOf<Potential, clfftPotential, clfftCreatePotentialPlan> {
 public:
  using OperatorOf::OperatorOf;

  /** A count of 0 takes all the vertices that remain. */
  void run(cl_command_queue queue, Buffer atoms, Buffer vertices, Buffer potentials, cl_ulong first_vertex = 0,
           cl_ulong count = 0) const {
    enqueue(queue, {{atoms, vertices, potentials}, 1, 0, {}, first_vertex, count});
  }
};

/** See clfftMeasureMolecule(). */
[[nodiscard]] inline double molecule_size(std::size_t atom_count, const double* spheres) {
  double size = 0;
  check(clfftMeasureMolecule(atom_count, spheres, &size));
  return size;
}

/** See clfftHmm. Call the member that the descriptor's task names. */
class Hmm : public OperatorOf<Hmm, clfftHmm, clfftCreateHmmPlan> {
 public:
  using OperatorOf::OperatorOf;

  /** A count of 0 takes all the iterations that remain. */
  void train(cl_command_queue queue, Buffer model, Buffer history = {}, cl_ulong first_step = 0,
             cl_ulong count = 0) const {
    enqueue(queue, {{model, history}, 1, 0, {}, first_step, count});
  }

  /** Writes each sequence's log-likelihood. */
  void score(cl_command_queue queue, Buffer model, Buffer scores) const { enqueue(queue, {{model, scores}}); }

  /** Writes each sequence's best path, and the logarithm of its probability. */
  void decode(cl_command_queue queue, Buffer model, Buffer scores, Buffer paths) const {
    enqueue(queue, {{model, scores, paths}});
  }
};

/** See clfftEpisodes. */
class Episodes : public OperatorOf<Episodes, clfftEpisodes, clfftCreateEpisodesPlan> {
 public:
  using OperatorOf::OperatorOf;

  /** A count of 0 takes all the episodes that remain. */
  void run(cl_command_queue queue, Buffer episodes, Buffer counts, cl_ulong first_episode = 0,
           cl_ulong count = 0) const {
    enqueue(queue, {{episodes, counts}, 1, 0, {}, first_episode, count});
  }
};

/** See clfftKmeans. */
class Kmeans : public OperatorOf<Kmeans, clfftKmeans, clfftCreateKmeansPlan> {
 public:
  using OperatorOf::OperatorOf;
  /** From k-means++ with a seed of 0, until no label changes. */
  Kmeans(cl_context context, cl_ulong points, cl_ulong features, cl_ulong clusters,
         clfftPrecision precision = CLFFT_SINGLE)
      : Kmeans(context, filled([&](clfftKmeans& d) {
                 std::tie(d.points, d.features, d.clusters, d.precision) =
                     std::tie(points, features, clusters, precision);
               })) {}

  /** A count of 0 takes all the steps that remain. */
  void run(cl_command_queue queue, Buffer points, Buffer centres, Buffer labels, Buffer status, Buffer history = {},
           cl_ulong first_step = 0, cl_ulong count = 0) const {
    enqueue(queue, {{points, centres, labels, status, history}, 1, 0, {}, first_step, count});
  }
};

/** See clfftSrad. */
class Srad : public OperatorOf<Srad, clfftSrad, clfftCreateSradPlan> {
 public:
  using OperatorOf::OperatorOf;
  /** Of one image, whose region is all of it. */
  Srad(cl_context context, cl_ulong rows, cl_ulong columns, double lambda, cl_ulong iterations,
       clfftPrecision precision = CLFFT_SINGLE)
      : Srad(context, filled([&](clfftSrad& d) {
               std::tie(d.rows, d.columns, d.lambda, d.iterations, d.precision) =
                   std::tie(rows, columns, lambda, iterations, precision);
             })) {}

  /** A count of 0 takes all the iterations that remain. */
  void run(cl_command_queue queue, Buffer input, Buffer output, cl_ulong first_step = 0, cl_ulong count = 0) const {
    enqueue(queue, {{input, output}, 1, 0, {}, first_step, count});
  }
};

/** See clfftCrc. */
class Crc : public OperatorOf<Crc, clfftCrc, clfftCreateCrcPlan> {
 public:
  using OperatorOf::OperatorOf;
  /** Of `batch` messages of so many bytes each. */
  Crc(cl_context context, cl_ulong bytes, cl_ulong batch = 1, cl_uint polynomial = CLFFT_CRC_ZLIB)
      : Crc(context, filled([&](clfftCrc& d) {
              std::tie(d.bytes, d.batch, d.polynomial) = std::tie(bytes, batch, polynomial);
            })) {}

  /** Writes one checksum for each message. */
  void run(cl_command_queue queue, Buffer data, Buffer checksums) const { enqueue(queue, {{data, checksums}}); }
};

}  // namespace clfft

#endif
