#include "core/contact/basis.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

/// A unit vector that is nearer than this to a span lies in it. That is far above the rounding of
/// a normal, and below what a ratio of masses of 1e15 makes of a right angle.
constexpr double kDependent = 1e-9;

void add_multiple(std::span<double> target, std::span<const double> vector, double factor) {
  if (factor == 0) return;
  for (std::size_t k = 0; k < target.size(); ++k) target[k] += vector[k] * factor;
}

}  // namespace

double dot(std::span<const double> a, std::span<const double> b) {
  std::array<double, 4> sums{};  // Apart, so that no addition waits for the one before.
  std::size_t k = 0;
  for (; k + sums.size() <= a.size(); k += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += a[k + lane] * b[k + lane];
  }
  for (; k < a.size(); ++k) sums[0] += a[k] * b[k];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void Basis::reset(std::size_t dimension) {
  dimension_ = dimension;
  size_ = 0;
  q_.resize(dimension * dimension);
  r_.resize(dimension * dimension);
}

// Gram and Schmidt's method, done twice where the first pass has cancelled much.
bool Basis::append(const SparseVector& vector) {
  rest_.assign(dimension_, 0);
  vector.add_to(rest_, 1);
  combination_.resize(size_);
  for (std::size_t k = 0; k < size_; ++k) {
    combination_[k] = vector.dot(direction(k));
    add_multiple(rest_, direction(k), -combination_[k]);
  }
  double distance = std::sqrt(dot(rest_, rest_));
  if (distance < 0.5) {
    for (std::size_t k = 0; k < size_; ++k) {
      const double part = dot(rest_, direction(k));
      combination_[k] += part;
      add_multiple(rest_, direction(k), -part);
    }
    distance = std::sqrt(dot(rest_, rest_));
  }
  if (!(distance > kDependent) || size_ == dimension_) {
    coordinates_to_amounts(combination_);
    return false;
  }
  for (std::size_t k = 0; k < dimension_; ++k) q_[size_ * dimension_ + k] = rest_[k] / distance;
  for (std::size_t k = 0; k < size_; ++k) r(k, size_) = combination_[k];
  r(size_, size_) = distance;
  ++size_;
  return true;
}

// The later columns move down one, and Givens's rotations make R triangular again.
void Basis::remove(std::size_t position) {
  --size_;
  for (std::size_t column = position; column < size_; ++column) {
    std::copy_n(&r(0, column + 1), column + 2, &r(0, column));
  }
  for (std::size_t k = position; k < size_; ++k) {
    const double norm = std::sqrt(r(k, k) * r(k, k) + r(k + 1, k) * r(k + 1, k));
    const double cosine = r(k, k) / norm;
    const double sine = r(k + 1, k) / norm;
    const auto rotate = [cosine, sine](double& a, double& b) {
      const double first = cosine * a + sine * b;
      b = cosine * b - sine * a;
      a = first;
    };
    for (std::size_t column = k; column < size_; ++column) rotate(r(k, column), r(k + 1, column));
    for (std::size_t row = 0; row < dimension_; ++row) {
      rotate(q_[k * dimension_ + row], q_[(k + 1) * dimension_ + row]);
    }
  }
}

void Basis::products_to_coordinates(std::span<double> values) const {
  for (std::size_t k = 0; k < size_; ++k) {
    values[k] = (values[k] - dot({&r_[k * dimension_], k}, values)) / r(k, k);
  }
}

void Basis::coordinates_to_amounts(std::span<double> values) const {
  for (std::size_t k = size_; k-- > 0;) {
    values[k] /= r(k, k);
    add_multiple(values.first(k), {&r_[k * dimension_], k}, -values[k]);
  }
}

void Basis::add_to(std::span<double> dense, std::span<const double> coordinates,
                   double factor) const {
  for (std::size_t k = 0; k < size_; ++k)
    add_multiple(dense, direction(k), coordinates[k] * factor);
}

}  // namespace carom
