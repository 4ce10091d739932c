#include "core/contact/curve.hpp"

#include <algorithm>

namespace carom {

void Curve::assign_displacement(const Arcs& arcs, BodyId body, double offset) {
  const Line& line = arcs.line(body);
  terms[0] = {};
  terms[1] = line.velocity;
  size = 2;
  for (const Vec2 term : arcs.terms(body)) terms[size++] = term;
  if (offset != line.since) shift(offset - line.since);
}

void Curve::shift(double time) {
  for (int done = 0; done < size - 1; ++done) {
    for (int k = size - 2; k >= done; --k) terms[k] += terms[k + 1] * time;
  }
}

void Curve::subtract(const Curve& other) {
  for (; size < other.size; ++size) terms[size] = {};
  for (int k = 0; k < other.size; ++k) terms[k] -= other.terms[k];
  while (size > 2 && terms[size - 1] == Vec2{}) --size;
}

Vec2 acceleration_at(const Arcs& arcs, BodyId body, double offset) {
  const std::span<const Vec2> terms = arcs.terms(body);
  const double time = offset - arcs.line(body).since;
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
