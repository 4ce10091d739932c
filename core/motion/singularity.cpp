#include "core/motion/singularity.hpp"

#include <algorithm>
#include <string>

#include "core/numbers/number_text.hpp"
#include "core/scene/softening.hpp"

namespace carom {

void throw_singularity(const Bodies& bodies, std::span<const double> gradients) {
  const auto worst = static_cast<BodyId>(std::ranges::max_element(gradients) - gradients.begin());
  const auto position = [&](BodyId id) { return bodies.line(bodies.slot_of(id)).position; };
  BodyId nearest{};
  double least = kInfinity;
  for (BodyId id = 0; id < bodies.size(); ++id) {
    const double distance = length(position(id) - position(worst));
    if (id != worst && distance < least) {
      least = distance;
      nearest = id;
    }
  }
  throw SingularityError(
      "the clock cannot advance past t=" + number_text(bodies.frame().start.high) + ": bodies " +
          std::to_string(std::min(worst, nearest)) + " and " +
          std::to_string(std::max(worst, nearest)) + " are " + number_text(least) +
          " apart, where their attraction is too strong to follow",
      bodies.scene());
}

}  // namespace carom
