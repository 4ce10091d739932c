#include "core/geometry/curve.hpp"

#include <algorithm>

namespace carom {

Curve::Curve(std::initializer_list<Vec2> coefficients) {
  for (const Vec2 coefficient : coefficients) set(size_++, coefficient);
}

Curve::Curve(const Line& line, std::span<const Vec2> terms, double offset)
    : Curve({Vec2{}, line.velocity}) {
  for (const Vec2 term : terms) set(size_++, term);
  if (offset != line.since) shift(offset - line.since);
}

void Curve::shift(double time) {
  for (int done = 0; done < size_ - 1; ++done) {
    for (int k = size_ - 2; k >= done; --k) set(k, (*this)[k] + (*this)[k + 1] * time);
  }
}

void Curve::subtract(const Curve& other) {
  for (; size_ < other.size_; ++size_) set(size_, {});
  for (int k = 0; k < other.size_; ++k) set(k, (*this)[k] - other[k]);
  while (size_ > 2 && (*this)[size_ - 1] == Vec2{}) --size_;
}

Vec2 acceleration_at(std::span<const Vec2> terms, double time) {
  Vec2 sum{};
  for (std::size_t k = terms.size(); k-- > 0;) {
    sum = sum * time + terms[k] * static_cast<double>((k + 2) * (k + 1));
  }
  return sum;
}

double first_fall(std::span<const double> coefficients, double horizon) {
  double braking = 0;
  for (std::size_t k = coefficients.size(); k-- > 2;) {
    braking =
        braking * horizon + static_cast<double>(k * (k - 1)) * std::max(0.0, -coefficients[k]);
  }
  // Each step is safe, and near a simple root they converge as Newton's do.
  constexpr int kMostSteps = 200;
  double time = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    double height = 0;
    double rate = 0;
    for (std::size_t k = coefficients.size(); k-- > 0;) {
      rate = rate * time + height;
      height = height * time + coefficients[k];
    }
    if (height < 0) break;
    const double next = time + safe_time(height, rate, braking);
    if (next > horizon) return kInfinity;
    if (next == time) break;
    time = next;
  }
  return time;
}

}  // namespace carom
