#include "core/contact/line_contact.hpp"

#include "core/numbers/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/contact/line_contact.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "core/contact/line_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {

EarliestLine earliest(const Line& own, const Line* lines, std::span<const BodyId> others,
                      TimeGrid grid) {
  return LineSearch<false>(own, lines, others, grid).earliest(kInfinity, 0);
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(earliest);

EarliestLine earliest_line(const Line& own, const Line* lines, std::span<const BodyId> others,
                           TimeGrid grid) {
  return HWY_DYNAMIC_DISPATCH(earliest)(own, lines, others, grid);
}

}  // namespace carom
#endif
