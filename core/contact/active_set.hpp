#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/contact/basis.hpp"
#include "core/numbers/compensated.hpp"

namespace carom {

/// Finds amounts of unit vectors, each within bounds, that minimise
///
///     |sum|^2 / 2 + the sum of amount * rate,    where sum = the sum of amount * vector.
///
/// So each `rate + vector . sum` ends at 0, or else its amount at the bound that opposes it. The
/// vectors may be redundant: the sum is unique even where the amounts are not. The method is Lawson
/// and Hanson's, with Goldfarb and Idnani's exchange of a vector that depends on others.
class ActiveSet {
 public:
  struct Variable {
    SparseVector vector{};
    double rate = 0;
    double low = 0;
    double high = kInfinity;
    double amount = 0;       ///< Within the bounds.
    bool is_free = false;    ///< It is not held at a bound.
    bool is_unmet = false;   ///< No amounts can bring its rate to 0.
    bool is_jammed = false;  ///< It is unmet, or one of those that stand against such a one.
  };

  void reset(std::size_t dimension);
  void add(const Variable& variable);
  void set_rate(std::size_t index, double rate) { variables_[index].rate = rate; }

  /// Starts from the last solution. False if rounding has kept it from ending.
  [[nodiscard]] bool solve();

  [[nodiscard]] std::span<const Variable> variables() const { return variables_; }
  [[nodiscard]] std::span<const double> sum() const { return sum_; }

  /// What rounding may have left in a coordinate of the sum.
  [[nodiscard]] double noise() const;

 private:
  /// How far the free amounts can go along `direction_`, and which stops them, if any.
  struct Room {
    double step = kInfinity;
    std::size_t blocker = 0;
  };

  [[nodiscard]] double rate_of(const Variable& variable) const {
    return variable.rate + variable.vector.dot(sum_);
  }
  [[nodiscard]] Room room(double negligible) const;
  void move(double step);
  void bind(std::size_t position);
  void descend();
  void release(std::uint32_t index);

  std::vector<Variable> variables_;
  std::vector<std::uint32_t> free_;  ///< In the order of `basis_`.
  std::vector<std::uint8_t> passed_over_;
  Basis basis_;
  std::vector<double> sum_;
  std::vector<double> coordinates_;
  std::vector<double> direction_;
};

}  // namespace carom
