#pragma once

#include <functional>
#include <optional>
#include <string>

#include "viewer/state/session.hpp"

namespace carom {

enum class PictureFormat : std::uint8_t { png, gif, mp4 };

/// By the ending of `path`. Throws InputError for any other.
[[nodiscard]] PictureFormat picture_format(const std::string& path);

struct RenderRequest {
  std::string path;
  double from = 0;                ///< The time of a picture, or of a movie's first frame.
  std::optional<double> to{};     ///< Unset: the end of the run.
  std::optional<double> speed{};  ///< Unset: the session's, or faster where that takes too long.
  std::optional<double> frame_rate{};
  std::optional<Vec2> size{};  ///< Unset: the shape of the scene.
  /// Called often, with the fraction done. False gives up, and leaves no file.
  std::function<bool(double)> keep_going{};
};

/// Writes a picture or a movie of the session. It needs no display. A file that is there is
/// replaced only by a complete new one. Throws InputError or IoError.
void render(Session& session, const RenderRequest& request);

}  // namespace carom
