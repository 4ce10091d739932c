#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace carom {

/// A vector that is zero but for the three coordinates of each of two bodies.
struct SparseVector {
  std::array<std::uint32_t, 6> indices{};
  std::array<double, 6> values{};

  [[nodiscard]] double dot(std::span<const double> dense) const {
    double sum = 0;
    for (std::size_t k = 0; k < values.size(); ++k) sum += values[k] * dense[indices[k]];
    return sum;
  }
  void add_to(std::span<double> dense, double factor) const {
    for (std::size_t k = 0; k < values.size(); ++k) dense[indices[k]] += values[k] * factor;
  }
};

/// The QR factors of a list of independent unit vectors, to which any can be added or removed.
/// Unlike a matrix of their products it does not square their condition, so a heavy body on a light
/// one costs only the root of their ratio in accuracy.
class Basis {
 public:
  void reset(std::size_t dimension);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Column `k` of Q.
  [[nodiscard]] std::span<const double> direction(std::size_t k) const {
    return {&q_[k * dimension_], dimension_};
  }

  /// Adds a unit vector, unless it lies in the span of the others. Then it returns false, and
  /// `combination` says how they make it up.
  [[nodiscard]] bool append(const SparseVector& vector);
  [[nodiscard]] std::span<const double> combination() const { return combination_; }

  void remove(std::size_t position);

  /// Turns the products that a vector should have with those of the list into its coordinates in Q.
  void products_to_coordinates(std::span<double> values) const;

  /// Turns coordinates in Q into the amounts of the list's vectors that make the same vector.
  void coordinates_to_amounts(std::span<double> values) const;

  /// Adds `factor` times the vector with these coordinates in Q.
  void add_to(std::span<double> dense, std::span<const double> coordinates, double factor) const;

 private:
  [[nodiscard]] double& r(std::size_t row, std::size_t column) {
    return r_[column * dimension_ + row];
  }
  [[nodiscard]] double r(std::size_t row, std::size_t column) const {
    return r_[column * dimension_ + row];
  }

  std::size_t dimension_ = 0;
  std::size_t size_ = 0;
  std::vector<double> q_;
  std::vector<double> r_;
  std::vector<double> rest_;
  std::vector<double> combination_;
};

[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b);

}  // namespace carom
