#pragma once

#include "core/scene/scene.hpp"

namespace carom {

namespace palette {
inline constexpr Color kBackdrop{12, 15, 21};  ///< Outside the world.
inline constexpr Color kFloor{20, 25, 35};     ///< Inside it.
inline constexpr Color kWall{84, 97, 120};
inline constexpr Color kPanel{27, 32, 43};
inline constexpr Color kWell{17, 21, 29};  ///< Behind fields and plots.
inline constexpr Color kButton{43, 51, 67};
inline constexpr Color kText{222, 228, 238};
inline constexpr Color kFaint{139, 150, 170};
inline constexpr Color kAccent{96, 178, 255};
inline constexpr Color kOther{255, 196, 87};   ///< The second trace, and warnings.
inline constexpr Color kEvent{255, 112, 132};  ///< Contact points and impulses.
inline constexpr Color kGo{110, 226, 150};     ///< An open kick window.
}  // namespace palette

/// From `a` at a `share` of 0 to `b` at 1.
[[nodiscard]] Color mix(Color a, Color b, float share);

/// How bright a colour looks, from 0 to 255.
[[nodiscard]] float brightness(Color color);

/// The colour itself if it stands out from the floor, else a lighter one of the same hue.
[[nodiscard]] Color visible(Color color);

/// A darker shade of a light colour or a lighter one of a dark colour, for marks on it.
[[nodiscard]] Color contrasting(Color color);

/// From blue at a `fraction` of 0 through green and yellow to red at 1 and above.
[[nodiscard]] Color speed_color(double fraction);

}  // namespace carom
