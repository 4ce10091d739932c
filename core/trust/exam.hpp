#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "core/scene/scene.hpp"

namespace carom {

struct ExamOptions {
  std::size_t count = 100;
  std::size_t queries = 30;
  std::uint64_t seed = 1;
  double gravity_constant = 0;  ///< That of the format in which it will be handed out.
  std::function<void(double)> on_progress{};
};

/// A gas of uneven discs in a square whose side is a whole number, with queries by time. Each is
/// gradable with digits to spare, and its body has met another disc and felt gravity, so a solver
/// that lacks either fails it. Every number has at most four decimals. The same options give the
/// same bits on every platform. Throws InputError for options out of range.
[[nodiscard]] Scene generate_exam(const ExamOptions& options);

}  // namespace carom
