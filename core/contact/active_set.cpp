#include "core/contact/active_set.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr double kRoundings = 32 * kEpsilon;

/// A share of a combination that is smaller than this is rounding.
constexpr double kNegligibleShare = 1e-8;

}  // namespace

void ActiveSet::reset(std::size_t dimension) {
  variables_.clear();
  free_.clear();
  basis_.reset(dimension);
  sum_.assign(dimension, 0);
}

void ActiveSet::add(const Variable& variable) {
  Variable& added = variables_.emplace_back(variable);
  added.amount = std::clamp(0.0, added.low, added.high);
  added.vector.add_to(sum_, added.amount);
}

double ActiveSet::noise() const { return kRoundings * std::sqrt(dot(sum_, sum_)); }

bool ActiveSet::solve() {
  passed_over_.assign(variables_.size(), 0);
  for (Variable& variable : variables_) variable.is_unmet = variable.is_jammed = false;
  for (std::size_t turns = 16 + 8 * variables_.size(); turns > 0; --turns) {
    descend();
    const double noise = this->noise();
    double worst = 0;
    std::uint32_t chosen = 0;
    for (std::uint32_t index = 0; index < variables_.size(); ++index) {
      const Variable& variable = variables_[index];
      if (variable.is_free || passed_over_[index] != 0) continue;
      const double rate = rate_of(variable);
      const bool can_move =
          rate < 0 ? variable.amount < variable.high : variable.amount > variable.low;
      const double excess = std::abs(rate) - noise - kRoundings * std::abs(variable.rate);
      if (can_move && excess > worst) {
        worst = excess;
        chosen = index;
      }
    }
    if (worst == 0) return std::isfinite(noise);
    release(chosen);
  }
  return false;
}

ActiveSet::Room ActiveSet::room(double negligible) const {
  Room least;
  for (std::size_t k = 0; k < free_.size(); ++k) {
    if (!(std::abs(direction_[k]) > negligible)) continue;
    const Variable& variable = variables_[free_[k]];
    const double bound = direction_[k] > 0 ? variable.high : variable.low;
    const double step = (bound - variable.amount) / direction_[k];
    if (step < least.step) least = {step, k};
  }
  return least;
}

void ActiveSet::move(double step) {
  for (std::size_t k = 0; k < free_.size(); ++k) {
    Variable& variable = variables_[free_[k]];
    variable.amount =
        std::clamp(variable.amount + step * direction_[k], variable.low, variable.high);
  }
}

/// Holds a free variable at the bound that it has come to.
void ActiveSet::bind(std::size_t position) {
  Variable& variable = variables_[free_[position]];
  variable.amount = direction_[position] > 0 ? variable.high : variable.low;
  variable.is_free = false;
  free_.erase(free_.begin() + static_cast<std::ptrdiff_t>(position));
  basis_.remove(position);
}

/// Brings the rates of the free variables to 0, and binds those that reach a bound on the way.
void ActiveSet::descend() {
  while (!free_.empty()) {
    coordinates_.resize(free_.size());
    for (std::size_t k = 0; k < free_.size(); ++k) coordinates_[k] = -rate_of(variables_[free_[k]]);
    basis_.products_to_coordinates(coordinates_);
    direction_ = coordinates_;
    basis_.coordinates_to_amounts(direction_);
    const auto [step, blocker] = room(0);
    move(std::min(step, 1.0));
    basis_.add_to(sum_, coordinates_, std::min(step, 1.0));
    if (step >= 1) return;
    // One that is bound as soon as it was freed had only rounding to gain.
    if (step == 0 && blocker + 1 == free_.size()) passed_over_[free_.back()] = 1;
    bind(blocker);
  }
}

/// Frees a variable. If its vector depends on the free ones, it takes over from them, which leaves
/// the sum as it is, until one of them reaches a bound and makes way.
void ActiveSet::release(std::uint32_t index) {
  Variable& variable = variables_[index];
  const double rate = rate_of(variable);
  const double sign = rate < 0 ? 1 : -1;
  while (!basis_.append(variable.vector)) {
    direction_.assign(basis_.combination().begin(), basis_.combination().end());
    double largest = 1;
    for (double& share : direction_) {
      share *= -sign;
      largest = std::max(largest, std::abs(share));
    }
    if (std::abs(rate) <= 16 * largest * noise()) {
      passed_over_[index] = 1;
      return;
    }
    const auto [step, blocker] = room(kNegligibleShare * largest);
    const double bound = sign > 0 ? variable.high : variable.low;
    const double own_step = std::abs(bound - variable.amount);
    if (std::min(step, own_step) == kInfinity) {
      passed_over_[index] = 1;
      variable.is_unmet = variable.is_jammed = true;
      for (std::size_t k = 0; k < free_.size(); ++k) {
        variables_[free_[k]].is_jammed |= std::abs(direction_[k]) > kNegligibleShare * largest;
      }
      return;
    }
    move(std::min(step, own_step));
    if (own_step <= step) {
      variable.amount = bound;
      return;
    }
    variable.amount += sign * step;
    bind(blocker);
  }
  variable.is_free = true;
  free_.push_back(index);
}

}  // namespace carom
