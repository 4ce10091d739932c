#pragma once

#include <stdexcept>
#include <string>

namespace carom {

/// For the `validate` functions, which check a whole structure in any build. A single condition on
/// a hot path is an `assert`. Throws std::logic_error, since a broken invariant is carom's fault.
inline void check_invariant(bool holds, const char* what) {
  if (!holds) throw std::logic_error(std::string("internal error: expected that ") + what);
}

}  // namespace carom
