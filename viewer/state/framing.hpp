#pragma once

#include <optional>
#include <span>

#include "core/numbers/compensated.hpp"
#include "core/scene/scene.hpp"
#include "viewer/state/camera.hpp"

namespace carom {

/// Holds no point, and becomes the first that it is made to include.
inline constexpr Rectangle kNothing{{kInfinity, kInfinity}, {-kInfinity, -kInfinity}};

/// The smallest rectangle around `others` and every body in `states`.
[[nodiscard]] Rectangle bounds_of_bodies(const Scene& scene, std::span<const BodyState> states,
                                         Rectangle others = kNothing);

/// The world if it has sides; else the bodies in `states`, with a margin.
[[nodiscard]] Rectangle bounds_of_all(const Scene& scene, std::span<const BodyState> states);

/// The world if it has sides; else what the bodies, or their orbits, take up at the start.
[[nodiscard]] Rectangle whole_view(const Scene& scene);

/// A view of the bodies alone, where they would be specks in the whole.
[[nodiscard]] std::optional<Rectangle> close_view(const Scene& scene);

/// Keeps moving bodies in view, and moves as little as that allows: it stands still until a body
/// nears its edge, or until it is twice as large as it has to be.
class BodyFrame {
 public:
  explicit BodyFrame(const Scene& scene);

  /// The view that holds `bodies`, a bound of them. It reaches past the world only where they do.
  [[nodiscard]] const Rectangle& around(const Rectangle& bodies);

 private:
  std::optional<Vec2> world_size_;
  Rectangle view_;
  double least_size_;
};

}  // namespace carom
