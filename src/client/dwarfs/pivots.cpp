#include "dwarfs/pivots.hpp"

#include <algorithm>

#include "dwarfs/checks/ratio.hpp"
#include "system/error.hpp"

namespace clfft::client::dwarfs {

void require_regular(const Job& job, const std::string& name, const std::vector<cl_int>& status) {
  const auto bad = std::ranges::find_if(status, [](cl_int column) { return column != CLFFT_NO_ZERO_PIVOT; });
  if (bad == status.end()) return;
  const std::string which = status.size() > 1 ? fmt::format("matrix {}", bad - status.begin()) : "the matrix";
  throw Error("{}: {} is singular{}: the pivot of column {} (counted from 0) is exactly zero", name, which,
              job.has("no-pivot") ? ", or needs the row exchanges that --no-pivot forbids" : "", *bad);
}

void report_condition(Job& job, double reciprocal, double roundoff) {
  job.report().say(fmt::format("Reciprocal condition: {:.3g}", reciprocal), {{"reciprocal_condition", reciprocal}});
  const double epsilon = 2 * roundoff;
  if (reciprocal >= epsilon) return;
  job.report().warn(fmt::format(
      "the matrix is ill-conditioned: its estimated reciprocal condition, {:.2g}, is below epsilon, {:.2g}, so the "
      "result may have no correct digit{}",
      reciprocal, epsilon, roundoff == roundoff_of<float> ? "; try --double" : ""));
}

void require_square(const Matrix& matrix, const char* purpose) {
  if (matrix.rows() == matrix.columns()) return;
  throw Error("{}: {} needs a square matrix, and this is {}", matrix.name, purpose, matrix.dimensions());
}

}  // namespace clfft::client::dwarfs
