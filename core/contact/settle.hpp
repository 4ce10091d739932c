#pragma once

#include <optional>

#include "core/contact/arc_choice.hpp"
#include "core/state/bodies.hpp"
#include "core/state/change.hpp"

namespace carom {

/// How a body goes on from now.
struct Settlement {
  Support support{};
  std::optional<Change> change{};  ///< Unset if its present arc will do.
};

/// Whether a body's arc is the right one for as long as it touches nothing.
[[nodiscard]] bool is_in_free_fall(const Bodies& bodies, Slot body);

/// Chooses a body's arc, which holds for at most `longest`. With `always`, there is a change even
/// if the arc stays the same.
[[nodiscard]] Settlement settle(const Bodies& bodies, Slot body, const Situation& situation,
                                double longest, bool always);

}  // namespace carom
