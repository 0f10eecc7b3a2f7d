#pragma once

#include <string>
#include <vector>

#include "bench/operation.hpp"

namespace clfft::client::bench {

// From the fields of spmv[:PRECISION[:STRUCTURE[:SIZE]]] or bfs[:STRUCTURE[:SIZE]]. Without a structure there is one
// operation for each of the usual two.
[[nodiscard]] std::vector<Operation> sparse_operations(Operator kind, std::vector<std::string> fields,
                                                       const DefaultSizes& defaults);

[[nodiscard]] std::string sparse_name(const Operation& operation);

}  // namespace clfft::client::bench
