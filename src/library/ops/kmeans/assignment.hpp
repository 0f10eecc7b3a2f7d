#pragma once

#include "ops/kmeans/clustering.hpp"

namespace clfft::ops::kmeans {

// How a device finds each point's nearest centre. The kernels' files explain the fields.
struct Assignment {
  enum class Method : std::uint8_t { serial, direct, tiled };

  Method method;
  bool products = false;  // it compares inner products, and not sums of squared differences
  bool sums = false;      // it adds up the clusters too
  Count threads = 1, groups = 1;
  Count launch_groups = 1;      // the most in one launch
  Count share = 1;              // the points that a group takes at a time
  Count block = 1;              // the centres that it takes at a time
  Count packed = 1, depth = 1;  // the centres and the features of a packed block
  Count own = 1, teams = 1, lanes = 1;
};

[[nodiscard]] Assignment assignment_of(const Clustering& clustering, const DeviceInfo& device);

}  // namespace clfft::ops::kmeans
