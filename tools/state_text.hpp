#pragma once

#include <cstdint>
#include <string>

#include "core/history/replay.hpp"
#include "core/measure/windings.hpp"
#include "core/scene/scene.hpp"

// The frames of `carom state`. Angles and spins are in them only if the world has rotation.

namespace carom {

[[nodiscard]] std::string csv_header(const Scene& scene);

/// Appends a CSV row for each body, at `replay.time()`. `windings` are added to the positions.
void append_csv_frame(std::string& text, const Scene& scene, const Replay& replay,
                      const Windings& windings);

/// Appends a frame of extended XYZ, with the bodies in the plane z = 0.
void append_xyz_frame(std::string& text, const Scene& scene, const Replay& replay,
                      const Windings& windings);

/// `from + index * step`, rounded to 15 digits so that three steps of 0.1 make 0.3.
[[nodiscard]] double frame_time(double from, double step, std::uint64_t index);

}  // namespace carom
