#include "core/audit/force_balance.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "core/numbers/vec2.hpp"

namespace carom {
namespace {

using Force = ForceBalance::Force;
using Verdict = ForceBalance::Verdict;
using Vector = std::vector<double>;

/// The active set takes problems of up to this many rows, and more of those that must balance too
/// finely for gradients.
constexpr std::size_t kFewRows = 96;
constexpr std::size_t kMostDenseRows = 768;
constexpr double kFineShare = 1e-4;

double inner(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double inner(const Force& force, const Vector& vector) {
  double sum = 0;
  for (std::size_t k = 0; k < force.count; ++k) sum += force.values[k] * vector[force.rows[k]];
  return sum;
}

double norm(const Vector& vector) { return std::sqrt(inner(vector, vector)); }

Vector residual_of(Vector loads, std::span<const Force> forces, const Vector& sizes) {
  for (std::size_t j = 0; j < forces.size(); ++j) {
    const Force& force = forces[j];
    for (std::size_t k = 0; k < force.count && sizes[j] != 0; ++k) {
      loads[force.rows[k]] -= force.values[k] * sizes[j];
    }
  }
  return loads;
}

/// How fast the residual falls as a force moves in the direction that its bounds leave open.
double gain_of(const Force& force, double size, const Vector& residual) {
  const double slope = inner(force, residual);
  return std::max(size < force.most ? slope : 0, size > 0 ? -slope : 0);
}

/// Lawson and Hanson's method, with upper bounds. It frees one force at a time, and keeps a QR
/// factorisation of the free ones.
class ActiveSet {
 public:
  ActiveSet(const Vector& loads, std::span<const Force> forces)
      : loads_(loads), forces_(forces), sizes_(forces.size()), residual_(loads) {}

  Verdict solve(double allowed) {
    std::vector<bool> tried(forces_.size());
    for (std::size_t turn = 0; turn < kTurnsPerForce * (forces_.size() + 1); ++turn) {
      const double before = norm(residual_);
      if (before <= allowed) break;
      for (const std::size_t j : free_) tried[j] = true;
      std::size_t best = forces_.size();
      double best_gain = kDependent * before;
      for (std::size_t j = 0; j < forces_.size(); ++j) {
        const double gain = tried[j] ? 0 : gain_of(forces_[j], sizes_[j], residual_);
        if (gain <= best_gain) continue;
        best = j;
        best_gain = gain;
      }
      work_ += 12 * forces_.size();
      if (best == forces_.size()) return {true, residual_, static_cast<double>(work_)};
      tried[best] = true;
      if (!release(best)) continue;
      descend();
      if (norm(residual_) < before) tried.assign(tried.size(), false);
    }
    return {false, residual_, static_cast<double>(work_)};
  }

 private:
  /// A force that is this near to the span of the free ones adds only rounding to them.
  static constexpr double kDependent = 1e-11;
  static constexpr std::size_t kTurnsPerForce = 16;

  /// Frees a force, unless it depends on those that are free.
  bool release(std::size_t j) {
    const Force& force = forces_[j];
    Vector column(loads_.size());
    for (std::size_t k = 0; k < force.count; ++k) column[force.rows[k]] = force.values[k];
    Vector parts(q_.size());
    // The second pass removes what rounding has left of the first.
    for (int pass = 0; pass < 2; ++pass) {
      for (std::size_t i = 0; i < q_.size(); ++i) {
        const double part = pass == 0 ? inner(force, q_[i]) : inner(column, q_[i]);
        if (part == 0) continue;
        parts[i] += part;
        for (std::size_t row = 0; row < column.size(); ++row) column[row] -= part * q_[i][row];
      }
    }
    work_ += 3 * q_.size() * column.size();
    const double rest = norm(column);
    if (rest <= kDependent) return false;
    for (double& value : column) value /= rest;
    parts.push_back(rest);
    q_.push_back(std::move(column));
    r_.push_back(std::move(parts));
    free_.push_back(j);
    return true;
  }

  /// Takes a force out of the free ones. Givens rotations make R triangular again.
  void bind(std::size_t place) {
    free_.erase(free_.begin() + static_cast<std::ptrdiff_t>(place));
    r_.erase(r_.begin() + static_cast<std::ptrdiff_t>(place));
    for (std::size_t i = place; i < r_.size(); ++i) {
      const Vec2 pivot{r_[i][i], r_[i][i + 1]};
      const Vec2 turn = pivot / length(pivot);
      const auto rotate = [turn](double& a, double& b) {
        const Vec2 pair{a, b};
        a = dot(turn, pair);
        b = cross(turn, pair);
      };
      for (std::size_t k = i; k < r_.size(); ++k) rotate(r_[k][i], r_[k][i + 1]);
      r_[i].pop_back();
      for (std::size_t row = 0; row < loads_.size(); ++row) rotate(q_[i][row], q_[i + 1][row]);
      work_ += 8 * loads_.size();
    }
    q_.pop_back();
  }

  /// Goes to the least squares of the free forces, and binds those that meet a bound on the way.
  void descend() {
    while (!free_.empty()) {
      Vector step(free_.size());
      for (std::size_t i = 0; i < step.size(); ++i) step[i] = inner(q_[i], residual_);
      for (std::size_t i = step.size(); i-- > 0;) {
        step[i] /= r_[i][i];
        for (std::size_t k = 0; k < i; ++k) step[k] -= r_[i][k] * step[i];
      }
      work_ += 2 * step.size() * loads_.size();
      double share = 1;
      std::size_t stopped = step.size();
      for (std::size_t i = 0; i < step.size(); ++i) {
        const double size = sizes_[free_[i]];
        const double room = step[i] < 0 ? size : forces_[free_[i]].most - size;
        if (!(room < share * std::abs(step[i]))) continue;
        share = room / std::abs(step[i]);
        stopped = i;
      }
      for (std::size_t i = 0; i < step.size(); ++i) {
        const double most = forces_[free_[i]].most;
        double& size = sizes_[free_[i]];
        size = std::clamp(size + share * step[i], 0.0, most);
        if (i == stopped) size = step[i] < 0 ? 0 : most;
      }
      residual_ = residual_of(loads_, forces_, sizes_);
      if (stopped == step.size()) return;
      bind(stopped);
    }
  }

  const Vector& loads_;
  std::span<const Force> forces_;
  Vector sizes_;
  Vector residual_;
  std::vector<std::size_t> free_;
  std::vector<Vector> q_;  ///< By column, as is the next.
  std::vector<Vector> r_;
  std::size_t work_ = 0;
};

/// Whether the residual would stay above `allowed` even if forces far larger than the present ones
/// made it fall as fast as it does here.
bool is_hopeless(const Vector& loads, std::span<const Force> forces, const Vector& sizes,
                 const Vector& residual, double allowed) {
  constexpr double kReach = 16;
  double reach = norm(sizes);
  for (const double load : loads) reach += std::abs(load);
  double squares = 0;
  for (std::size_t j = 0; j < forces.size(); ++j) {
    const double gain = gain_of(forces[j], sizes[j], residual);
    squares += gain * gain;
  }
  const double left = norm(residual);
  return left * (left - allowed) > kReach * reach * std::sqrt(squares);
}

/// Projected gradients with Nesterov's momentum, which is dropped whenever it leads uphill.
Verdict solve_by_gradients(const Vector& loads, std::span<const Force> forces, double allowed) {
  constexpr int kMostSteps = 4096;
  constexpr int kStepsPerLook = 16;
  // Each force's stride is 1 over its row sum of |A|^T |A|, which cannot overshoot.
  Vector crowding(loads.size());
  for (const Force& force : forces) {
    for (std::size_t k = 0; k < force.count; ++k) {
      crowding[force.rows[k]] += std::abs(force.values[k]);
    }
  }
  Vector strides;
  for (Force force : forces) {
    for (double& value : force.values) value = std::abs(value);
    strides.push_back(1 / inner(force, crowding));
  }

  Verdict verdict;
  Vector sizes(forces.size());
  Vector ahead = sizes;
  double run = 0;  // Steps since the momentum was dropped.
  for (int step = 0; step < kMostSteps; ++step) {
    if (step % kStepsPerLook == 0) {
      verdict.residual = residual_of(loads, forces, sizes);
      if (norm(verdict.residual) <= allowed) break;
      verdict.fails = is_hopeless(loads, forces, sizes, verdict.residual, allowed);
      if (verdict.fails) break;
    }
    const Vector residual = residual_of(loads, forces, ahead);
    const double momentum = run / (run + 3);
    double uphill = 0;
    for (std::size_t j = 0; j < forces.size(); ++j) {
      const double next =
          std::clamp(ahead[j] + strides[j] * inner(forces[j], residual), 0.0, forces[j].most);
      uphill += (ahead[j] - next) * (next - sizes[j]) / strides[j];
      ahead[j] = next + momentum * (next - sizes[j]);
      sizes[j] = next;
    }
    run = uphill > 0 ? 0 : run + 1;
    verdict.work += 16 * static_cast<double>(forces.size());
  }
  return verdict;
}

}  // namespace

void ForceBalance::add_force(Force force) {
  double size = 0;
  for (const double value : force.values) size = std::max(size, std::abs(value));
  if (!(size > 0 && force.most > 0)) return;
  double squares = 0;
  for (const double value : force.values) squares += (value / size) * (value / size);
  size *= std::sqrt(squares);
  for (double& value : force.values) value /= size;
  force.most *= size;
  forces_.push_back(force);
}

ForceBalance::Verdict ForceBalance::solve(double allowed) const {
  if (!std::isfinite(norm(loads_))) return {true, loads_};
  const std::size_t most_rows = allowed < kFineShare * norm(loads_) ? kMostDenseRows : kFewRows;
  if (loads_.size() <= most_rows) return ActiveSet(loads_, forces_).solve(allowed);
  return solve_by_gradients(loads_, forces_, allowed);
}

std::uint64_t ForceBalance::hash() const {
  std::uint64_t hash = loads_.size();
  const auto mix = [&hash](double value) {
    hash = (std::rotl(hash, 29) ^ std::bit_cast<std::uint64_t>(value)) * 0x9E3779B97F4A7C15;
  };
  for (const double load : loads_) mix(load);
  for (const Force& force : forces_) {
    for (const double value : force.values) mix(value);
    for (const std::uint32_t row : force.rows) mix(row);
    mix(force.most);
  }
  return hash;
}

}  // namespace carom
