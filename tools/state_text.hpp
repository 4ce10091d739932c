#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/scene/scene.hpp"

namespace carom {

inline constexpr std::string_view kStateHeader = "time,body,x,y,vx,vy,radius,mass\n";

/// Appends a CSV row for each body.
void append_csv_frame(std::string& text, const Scene& scene, double time,
                      std::span<const BodyState> states);

/// Appends a frame of extended XYZ, with the bodies in the plane z = 0.
void append_xyz_frame(std::string& text, const Scene& scene, double time,
                      std::span<const BodyState> states);

/// `from + index * step`, rounded to 15 digits so that three steps of 0.1 make 0.3.
[[nodiscard]] double frame_time(double from, double step, std::uint64_t index);

}  // namespace carom
