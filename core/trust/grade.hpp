#pragma once

#include <cstdint>

#include "core/trust/trust.hpp"

namespace carom {

enum class Verdict : std::uint8_t { right, wrong, ungradable, missing };

struct Grade {
  Verdict verdict = Verdict::missing;
  /// Of the answer given, and of carom's own: the larger of the position's over the world's size
  /// and the velocity's over the typical speed. Not-a-number where there is none.
  double error = 0;
  double uncertainty = 0;
};

/// Judges somebody's answer to a query. It is right if it is `within` that error and carom's own is
/// ten times surer; wrong if it is further off than that plus a hundred times carom's uncertainty;
/// and otherwise ungradable. To a query that has no answer, only not-a-number is right.
[[nodiscard]] Grade grade_answer(const World& world, const TrustedAnswer& ours,
                                 const BodyState& theirs, double within);

}  // namespace carom
