#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/errors.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// What users write before a value to set these, for messages that advise one. The defaults are
/// the keys of a scene.
struct GravitySettings {
  std::string_view softening = "softening =";
  std::string_view tolerance = "tolerance =";
};

/// Whether some bodies attract each other.
[[nodiscard]] bool has_mutual_gravity(const Scene& scene);

/// A softening that makes close passes cheap to follow, and is well below the spacing of the
/// bodies. None if collisions keep all masses apart, or the scene has nearly that much already.
[[nodiscard]] std::optional<double> helpful_softening(const Scene& scene);

/// Two bodies attract each other so closely that no step is short enough.
class SingularityError : public WedgedError {
 public:
  /// `cause` names the time and the bodies. The message adds a softening that suits `scene`.
  SingularityError(const std::string& cause, const Scene& scene);

  /// The same message, for users who set the softening as `settings` say.
  [[nodiscard]] std::string message_for(const GravitySettings& settings) const;

 private:
  SingularityError(const std::string& cause, double softening);

  std::size_t cause_size_;  ///< The message begins with the cause.
  double softening_;
};

}  // namespace carom
