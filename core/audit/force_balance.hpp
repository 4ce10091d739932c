#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/numbers/compensated.hpp"

namespace carom {

/// Asks whether forces within their bounds can add up to given loads: least squares in x for
/// A x = loads, with 0 <= x <= most. It knows nothing of bodies.
class ForceBalance {
 public:
  /// A column of A: what one force adds to each of a few rows.
  struct Force {
    std::array<std::uint32_t, 6> rows{};
    std::array<double, 6> values{};
    std::size_t count = 0;
    double most = kInfinity;

    void add(std::uint32_t row, double value) {
      if (value == 0) return;
      rows[count] = row;
      values[count++] = value;
    }
  };

  struct Verdict {
    /// It is certain that no forces come near enough. A search that runs out of steps is not.
    bool fails = false;
    std::vector<double> residual{};  ///< The loads, less the best forces that were found.
    double work = 0;                 ///< About how many multiplications it took.
  };

  explicit ForceBalance(std::size_t rows) : loads_(rows) {}

  void add_load(std::uint32_t row, double load) { loads_[row] += load; }
  void add_force(Force force);

  /// `allowed` bounds the length of the residual. A small problem is solved by an active set, which
  /// is exact and takes redundant forces. A large one is solved by projected gradients.
  [[nodiscard]] Verdict solve(double allowed) const;

  /// The same for the same problem.
  [[nodiscard]] std::uint64_t hash() const;

 private:
  std::vector<double> loads_;
  std::vector<Force> forces_;  ///< Each of length 1.
};

}  // namespace carom
