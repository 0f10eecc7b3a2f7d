#pragma once

#include <vector>

#include "dwarfs/job.hpp"

// What the commands that eliminate say about a matrix that resists it.
namespace clfft::client::dwarfs {

// Throws if the status of any matrix names a zero pivot.
void require_regular(const Job& job, const std::string& name, const std::vector<cl_int>& status);

// Warns if it is below epsilon, or not a number.
void report_condition(Job& job, double reciprocal, double roundoff);

void require_square(const Matrix& matrix, const char* purpose);

}  // namespace clfft::client::dwarfs
