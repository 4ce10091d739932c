#include "format/scene/point_masses.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/motion/error_budget.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {

std::string describe_point_mass_world(const World& world, bool barnes_hut) {
  return std::string("read as a Princeton ") + (barnes_hut ? "Barnes-Hut" : "N-body") +
         " file: assumed point masses in open space, G = " + number_text(world.gravity_constant) +
         ", " +
         (world.softening > 0 ? "softening " + number_text(world.softening) + " m"
                              : "no softening") +
         (world.tolerance
              ? ", tolerance " + number_text(std::max(*world.tolerance, kLeastTolerance))
              : ", the default tolerance");
}

Color color_of_picture(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Color>, 7> kPictures{{
      {"sun", {255, 205, 70}},
      {"star", {255, 240, 190}},
      {"mercury", {170, 160, 150}},
      {"venus", {230, 200, 150}},
      {"mars", {215, 95, 60}},
      {"jupiter", {210, 165, 120}},
      {"saturn", {225, 205, 140}},
  }};
  for (const auto& [picture, color] : kPictures) {
    if (name == picture) return color;
  }
  return {};
}

}  // namespace carom
