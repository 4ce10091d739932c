#include "core/scene/roster.hpp"

#include <algorithm>

namespace carom {

std::uint32_t first_roster(const Scene& scene) {
  auto size = static_cast<std::uint32_t>(scene.bodies.size());
  while (size > 0 && scene.bodies[size - 1].late) --size;
  return size;
}

Roster::Roster(const Scene& scene)
    : scene_(&scene),
      size_(first_roster(scene)),
      measured_(size_),
      setting_(static_cast<std::uint32_t>(std::ranges::count_if(bodies(), sets_scales))),
      measured_setting_(setting_) {}

bool Roster::extend(std::uint32_t size) {
  const std::uint32_t measured_before = measured_;
  for (; size_ < size; ++size_) {
    if (!sets_scales(scene_->bodies[size_])) continue;
    ++setting_;
    if (setting_ < 2 * measured_setting_) continue;
    measured_ = size_ + 1;
    measured_setting_ = setting_;
  }
  return measured_ != measured_before;
}

}  // namespace carom
