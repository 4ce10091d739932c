#include "core/dynamics/singularity.hpp"

#include <algorithm>
#include <string>

#include "core/errors.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {

void throw_singularity(const Stage& stage, std::span<const double> gradients) {
  const auto worst = static_cast<BodyId>(std::ranges::max_element(gradients) - gradients.begin());
  const auto position = [&](BodyId id) { return stage.arcs.line(stage.slot_of(id)).position; };
  BodyId nearest = 0;
  double least = kInfinity;
  for (BodyId id = 0; id < stage.size(); ++id) {
    const double distance = length(position(id) - position(worst));
    if (id != worst && distance < least) {
      least = distance;
      nearest = id;
    }
  }
  throw WedgedError("the clock cannot advance past t=" + number_text(stage.frame.start.high) +
                    ": bodies " + std::to_string(std::min(worst, nearest)) + " and " +
                    std::to_string(std::max(worst, nearest)) + " are " + number_text(least) +
                    " apart, where their attraction is too strong to follow; give them a radius, " +
                    "or the world a softening");
}

}  // namespace carom
