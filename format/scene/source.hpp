#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "core/scene/check_scene.hpp"
#include "format/scene/scene_file.hpp"
#include "format/text/utf8.hpp"

namespace carom {

/// Limits on scene files, far above real use. That on bodies is `kAssuredBodies`.
inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 32;
inline constexpr std::size_t kMaxLineBytes = 1 << 20;
inline constexpr int kMaxNesting = 32;

/// The text of a file as `TextDecoder` gives it, and its name for messages.
class Source {
 public:
  /// Throws InputError for binary data and for text past the limits.
  Source(std::string bytes, std::string name);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The line that holds this place of the text, from 1.
  [[nodiscard]] std::size_t line_at(std::size_t place) const;

  /// "name:line: message", or "name: message" for line 0.
  [[nodiscard]] std::string at(std::size_t line, std::string_view message) const;

  /// Throws InputError, "name:line: found ..., expected ...".
  [[noreturn]] void refuse(std::size_t line, std::string_view found,
                           std::string_view expected) const;

 private:
  void check_lines() const;

  std::string name_;
  std::string text_;
};

/// The bytes of a file, or of standard input for `-`. Throws IoError, and InputError where there is
/// no such file or it is too large.
[[nodiscard]] std::string read_bytes(const std::string& path);

/// What each format's reader returns: a scene that is not yet checked.
struct Draft {
  LoadedScene loaded;
  /// The line of a key of some part, or else of that part; 0 if it has none.
  std::function<std::size_t(ScenePart part, std::size_t index, std::string_view key)> line_of;
  /// Makes the note on the laws assumed for a file that names none, once the options have changed
  /// them. Empty for other files.
  std::function<std::string(const World&)> describe_world{};
};

}  // namespace carom
