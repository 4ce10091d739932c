#pragma once

#include <functional>
#include <optional>
#include <string>

#include "viewer/state/session.hpp"

namespace carom {

enum class PictureFormat : std::uint8_t { png, gif, mp4 };

/// By the ending of `path`. Throws InputError for any other.
[[nodiscard]] PictureFormat picture_format(const std::string& path);

/// Frames a second. A GIF counts in hundredths of a second, and players take a delay of one for
/// ten.
inline constexpr double kFastestGif = 50;

struct RenderRequest {
  std::string path;
  double from = 0;                     ///< The time of a picture, or of a movie's first frame.
  std::optional<double> to{};          ///< Unset: the end of the run.
  std::optional<double> speed{};       ///< Unset: the session's, but within a second and a minute.
  std::optional<double> frame_rate{};  ///< A GIF gets no more than `kFastestGif`.
  std::optional<Vec2> size{};          ///< Unset: the shape of what the camera has been fitted to.
  bool clock = false;                  ///< With the key to the colours, if they show speed.
  /// Called often, with the fraction done. False gives up, and leaves no file.
  std::function<bool(double)> keep_going{};
};

/// Writes a picture or a movie of the session. It needs no display. A file that is there is
/// replaced only by a complete new one. Throws InputError or IoError.
void render(Session& session, const RenderRequest& request);

}  // namespace carom
