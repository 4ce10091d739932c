#include "core/contact/mode.hpp"

#include <cmath>
#include <utility>

namespace carom {
namespace {

/// A pivot below this leaves a force undetermined.
constexpr double kLeastPivot = 1e-12;

}  // namespace

void Weighting::reset(std::span<const Mobility> bodies) {
  roots_.clear();
  for (const Mobility& body : bodies) {
    const double linear = std::sqrt(body.linear);
    roots_.insert(roots_.end(), {linear, linear, std::sqrt(body.angular)});
  }
}

double Weighting::direction_of(const Joint& joint, const Axes& force, SparseVector& unit) const {
  unit = {};
  const auto put = [&](std::uint32_t body, Twist twist, std::uint32_t from) {
    const std::array values{twist.linear.x, twist.linear.y, twist.angular};
    for (std::uint32_t k = 0; k < 3; ++k) {
      unit.indices[from + k] = 3 * body + k;
      unit.values[from + k] = values[k] * roots_[3 * body + k];
    }
  };
  put(joint.first, joint.on_first(force), 0);
  if (joint.second != kGround) put(joint.second, joint.on_second(force), 3);
  const double length = std::sqrt(dot(unit.values, unit.values));
  for (double& value : unit.values) value /= length;
  return length;
}

void Weighting::to_motions(std::span<const double> weighted, std::vector<Twist>& motions) const {
  motions.resize(roots_.size() / 3);
  for (std::size_t k = 0; k < roots_.size(); k += 3) {
    motions[k / 3] = {Vec2{weighted[k], weighted[k + 1]} * roots_[k],
                      weighted[k + 2] * roots_[k + 2]};
  }
}

void Weighting::from_motions(std::span<const Twist> motions, std::vector<double>& weighted) const {
  weighted.resize(roots_.size());
  for (std::size_t k = 0; k < roots_.size(); k += 3) {
    const Twist& motion = motions[k / 3];
    weighted[k] = motion.linear.x / roots_[k];
    weighted[k + 1] = motion.linear.y / roots_[k];
    weighted[k + 2] = roots_[k + 2] > 0 ? motion.angular / roots_[k + 2] : 0;
  }
}

bool Mode::factor(const ContactProblem& problem, const Weighting& weighting,
                  std::span<const ForceRow> rows) {
  const std::size_t count = rows.size();
  weighting_ = &weighting;
  holds_.resize(count);
  forces_.resize(count);
  basis_.reset(weighting.dimension());
  for (std::size_t k = 0; k < count; ++k) {
    const Joint& joint = problem.joints[rows[k].joint];
    holds_[k].length = weighting.direction_of(joint, rows[k].holds, holds_[k].unit);
    forces_[k].length = weighting.direction_of(joint, rows[k].force, forces_[k].unit);
    if (!basis_.append(holds_[k].unit)) return false;
  }
  lu_.resize(count * count);
  const auto at = [&](std::size_t row, std::size_t column) -> double& {
    return lu_[row * count + column];
  };
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t k = 0; k < count; ++k) at(row, k) = forces_[k].unit.dot(basis_.direction(row));
  }
  pivots_.resize(count);
  for (std::size_t k = 0; k < count; ++k) {
    std::size_t& pivot = pivots_[k] = k;
    for (std::size_t row = k + 1; row < count; ++row) {
      if (std::abs(at(row, k)) > std::abs(at(pivot, k))) pivot = row;
    }
    if (!(std::abs(at(pivot, k)) > kLeastPivot)) return false;
    for (std::size_t column = 0; column < count; ++column)
      std::swap(at(k, column), at(pivot, column));
    for (std::size_t row = k + 1; row < count; ++row) {
      const double factor = at(row, k) /= at(k, k);
      if (factor == 0) continue;
      for (std::size_t column = k + 1; column < count; ++column)
        at(row, column) -= factor * at(k, column);
    }
  }
  return true;
}

void Mode::find_shortfall(std::span<const double> wanted) {
  coordinates_.resize(holds_.size());
  for (std::size_t k = 0; k < holds_.size(); ++k) {
    coordinates_[k] = wanted[k] / holds_[k].length - holds_[k].unit.dot(weighted_);
  }
  basis_.products_to_coordinates(coordinates_);
}

void Mode::solve(std::span<const double> wanted, std::vector<Twist>& motions,
                 std::span<double> amounts) {
  const std::size_t count = holds_.size();
  if (count == 0) return;
  weighting_->from_motions(motions, weighted_);
  find_shortfall(wanted);
  const std::span<double> values = coordinates_;
  for (std::size_t k = 0; k < count; ++k) std::swap(values[k], values[pivots_[k]]);
  for (std::size_t k = 0; k < count; ++k)
    values[k] -= dot(std::span(lu_).subspan(k * count, k), values);
  for (std::size_t k = count; k-- > 0;) {
    const auto later = std::span(lu_).subspan(k * count + k + 1, count - k - 1);
    values[k] = (values[k] - dot(later, values.subspan(k + 1))) / lu_[k * count + k];
    forces_[k].unit.add_to(weighted_, values[k]);
    amounts[k] = values[k] / forces_[k].length;
  }
  // Large forces that cancel on a light body leave their rounding in its motion.
  find_shortfall(wanted);
  basis_.add_to(weighted_, coordinates_, 1);
  weighting_->to_motions(weighted_, motions);
}

void Mode::project(std::span<const double> wanted, std::vector<Twist>& motions) {
  weighting_->from_motions(motions, weighted_);
  find_shortfall(wanted);
  basis_.add_to(weighted_, coordinates_, 1);
  weighting_->to_motions(weighted_, motions);
}

}  // namespace carom
