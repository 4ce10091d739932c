#include "bench/table/position_error.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/numbers/compensated.hpp"

namespace carom::bench {

double median_error(std::span<const Vec2> found, std::span<const Vec2> exact, const World& world) {
  if (found.size() < exact.size()) throw InputError("found fewer positions than there are bodies");
  std::vector<double> errors(exact.size());
  for (std::size_t i = 0; i < exact.size(); ++i) errors[i] = length(found[i] - exact[i]);
  std::ranges::sort(errors);
  const double rounding = kEpsilon * max_norm(world.size) / 2;
  return std::max(errors.at(errors.size() / 2), rounding);
}

std::vector<Vec2> positions_of(std::span<const BodyState> states) {
  std::vector<Vec2> positions(states.size());
  std::ranges::transform(states, positions.begin(), &BodyState::position);
  return positions;
}

}  // namespace carom::bench
