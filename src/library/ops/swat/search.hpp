#pragma once

#include <memory>

#include "ops/swat/database.hpp"

namespace clfft::ops::swat {

struct Search {
  Scoring scoring;
  Database database;
  Count query_length, query_count;
};

[[nodiscard]] std::unique_ptr<Baked> bake(const Search& search, const Target& target);

}  // namespace clfft::ops::swat
