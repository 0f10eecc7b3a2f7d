#include "api/needs.hpp"

#include <algorithm>

namespace clfft::api {

using runtime::Need;

bool takes(const Need& need, clfftCallbackType type) {
  return need.use == Need::Use::both_callbacks ||
         need.use == (type == PRECALLBACK ? Need::Use::pre_callback : Need::Use::post_callback);
}

void check_offsets(std::span<const Need> needs, Count batch, const runtime::Target& target) {
  for (const Need& need : needs)
    for (const auto& [type, callback] : {std::pair{PRECALLBACK, &target.pre}, {POSTCALLBACK, &target.post}})
      if (const Count last = need.elements_for(batch) - 1; takes(need, type) && *callback &&
                                                           !(*callback)->wide_offsets &&
                                                           !std::in_range<std::uint32_t>(std::max<Count>(last, 0)))
        throw Error(CLFFT_INVALID_ARG_VALUE,
                    "the offsets into {} reach {}, past the range of uint; set wideOffsets with clfftSetPlanCallbackEx",
                    need.name, last);
}

bool Demands::left_to_callbacks(const Need& need) const {
  const bool pre = takes(need, PRECALLBACK), post = takes(need, POSTCALLBACK);
  return (pre || post) && (!pre || has_pre) && (!post || has_post);
}

void Demands::check(std::span<const clfftBuffer> given, const runtime::Context& context, const runtime::Operands& run,
                    std::vector<runtime::Buffer>& checked) const {
  if (given.size() > needs.size())
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} buffers were given, and {} takes {}", given.size(), operator_name,
                needs.size());
  const auto may_be_left_out = [](const Need& need) { return need.use == Need::Use::optional || need.same_as >= 0; };
  if (const auto least = std::ranges::find_if(needs, may_be_left_out) - needs.begin(); std::ssize(given) < least)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} buffers were given, and {} needs {}: {} is missing", given.size(),
                operator_name, least, needs[given.size()].name);

  checked.resize(needs.size());
  for (std::size_t i = 0; i < needs.size(); ++i) {
    const Need& need = needs[i];
    checked[i] = need.same_as >= 0 ? checked[need.same_as]
                                   : context.checked(i < given.size() ? given[i] : clfftBuffer{}, need.name);
    if (need.use == Need::Use::optional && checked[i].memory == nullptr) continue;
    if (!left_to_callbacks(need) || (need.scaled_by_beta && run.beta != 0))
      check_holds(checked[i], {need.elements_for(run.batch), need.element_bytes}, need.name);
  }

  // Arrays may interleave in one buffer, so only a common start is known to be a mistake.
  for (std::size_t i = 0; i < needs.size(); ++i)
    for (std::size_t j = 0; needs[i].apart && !left_to_callbacks(needs[i]) && j < needs.size(); ++j)
      if (j != i && !left_to_callbacks(needs[j]) && checked[i].starts_with(checked[j]))
        throw Error(CLFFT_INVALID_ARG_VALUE, "{} is also {}, which {} does not allow", needs[i].name, needs[j].name,
                    operator_name);
}

}  // namespace clfft::api
