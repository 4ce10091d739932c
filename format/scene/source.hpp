#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "core/scene/check_scene.hpp"
#include "format/scene/scene_file.hpp"

namespace carom {

/// Limits on scene files, far above real use. That on bodies is `kMaxBodies`.
inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 32;
inline constexpr std::size_t kMaxLineBytes = 1 << 20;
inline constexpr int kMaxNesting = 32;

/// The text of a file as UTF-8 with LF or CRLF line ends, and its name for messages.
class Source {
 public:
  /// Decodes UTF-8, UTF-16 or UTF-32, with a byte-order mark or without, and else Windows-1252.
  /// `bytes` must outlive this, which copies them only if it has to. Throws InputError for binary
  /// data and for text past the limits.
  Source(std::string_view bytes, std::string name);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// "name:line: message", or "name: message" for line 0.
  [[nodiscard]] std::string at(std::size_t line, std::string_view message) const;

  /// Throws InputError, "name:line: found ..., expected ...".
  [[noreturn]] void refuse(std::size_t line, std::string_view found,
                           std::string_view expected) const;

 private:
  void decode();
  void check_lines();

  std::string name_;
  std::string_view text_;
  std::string decoded_;
};

/// The bytes of a file, or of standard input for `-`. Throws IoError, and InputError where there is
/// no such file or it is too large.
[[nodiscard]] std::string read_bytes(const std::string& path);

/// Somebody's text for a message: in backticks, cut short, without control characters.
[[nodiscard]] std::string excerpt(std::string_view text);

/// Takes the first code point off `text`, which is not empty. For a byte that does not start valid
/// UTF-8, takes that byte and returns `kNotUtf8`.
[[nodiscard]] char32_t take_code_point(std::string_view& text);
inline constexpr char32_t kNotUtf8 = 0xFFFFFFFF;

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
