#include "core/scene/softening.hpp"

#include <algorithm>

#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// At a tenth of the spacing, the force between typical neighbours changes by 1.5%.
double usual_softening(const Scene& scene) { return typical_length(scene) / 10; }

std::string with_advice(std::string cause, const GravitySettings& settings, double softening) {
  return cause.append("; give them a radius, or soften gravity with ")
      .append(settings.softening)
      .append(" ")
      .append(one_digit_text(softening));
}

}  // namespace

bool has_mutual_gravity(const Scene& scene) {
  return scene.world.gravity_constant > 0 && scene.bodies.size() > 1;
}

std::optional<double> helpful_softening(const Scene& scene) {
  const auto passes_through = [](const Body& body) { return body.mass != 0 && !is_solid(body); };
  if (std::ranges::none_of(scene.bodies, passes_through)) return std::nullopt;
  const double softening = usual_softening(scene);
  return softening > 2 * scene.world.softening ? std::optional(softening) : std::nullopt;
}

SingularityError::SingularityError(const std::string& cause, const Scene& scene)
    : SingularityError(cause, std::max(usual_softening(scene), 10 * scene.world.softening)) {}

SingularityError::SingularityError(const std::string& cause, double softening)
    : WedgedError(with_advice(cause, {}, softening)),
      cause_size_(cause.size()),
      softening_(softening) {}

std::string SingularityError::message_for(const GravitySettings& settings) const {
  return with_advice({what(), cause_size_}, settings, softening_);
}

}  // namespace carom
