#include "core/gravity/field.hpp"

#include <cmath>

#include "core/numbers/compensated.hpp"

namespace carom {

Field gravity_field(const Sources& sources, double /*relative_error*/) {
  const std::size_t count = sources.positions.size();
  Field field{std::vector<Vec2>(count), std::vector<double>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Vec2 offset = sources.positions[j] - sources.positions[i];
      const double squared = length_squared(offset) + sources.softening * sources.softening;
      if (squared == 0) continue;
      const double weight = 1 / (squared * std::sqrt(squared));
      field.accelerations[i] += offset * (weight * sources.strengths[j]);
      field.accelerations[j] -= offset * (weight * sources.strengths[i]);
      field.gradients[i] += weight * sources.strengths[j];
      field.gradients[j] += weight * sources.strengths[i];
    }
  }
  return field;
}

double gravity_potential(const Sources& sources) {
  DoubleDouble sum;
  for (std::size_t i = 0; i < sources.positions.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double squared = length_squared(sources.positions[j] - sources.positions[i]) +
                             sources.softening * sources.softening;
      if (squared > 0) sum = sum + sources.strengths[i] * sources.strengths[j] / std::sqrt(squared);
    }
  }
  return -sum.high;
}

}  // namespace carom
