#pragma once

#include <cstdint>
#include <span>

#include "core/scene/scene.hpp"

namespace carom {

/// Whether a body counts towards the typical length.
[[nodiscard]] inline bool sets_scales(const Body& body) { return is_dynamic(body) && !body.sensor; }

/// The size of a scene's roster as its run starts.
[[nodiscard]] std::uint32_t first_roster(const Scene& scene);

/// The bodies that a run knows of: all up to the highest index that has been in the world. Nothing
/// about a later body may show in the run, since a live world has not been told of it yet.
///
/// The scales of a run are those of the first roster, and are taken anew whenever the bodies that
/// set them have doubled in number.
class Roster {
 public:
  /// `scene` must outlive this. Its bodies may be added to.
  explicit Roster(const Scene& scene);

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::span<const Body> bodies() const {
    return std::span(scene_->bodies).first(size_);
  }

  /// Those that the scales are taken from.
  [[nodiscard]] std::span<const Body> measured() const { return bodies().first(measured_); }
  [[nodiscard]] bool sets_any_scale() const { return setting_ > 0; }

  /// Takes in the bodies below the index `size`. Returns whether `measured` has changed.
  bool extend(std::uint32_t size);

 private:
  const Scene* scene_;
  std::uint32_t size_;
  std::uint32_t measured_;
  std::uint32_t setting_;           ///< How many of the bodies set scales.
  std::uint32_t measured_setting_;  ///< How many of the measured ones do.
};

}  // namespace carom
