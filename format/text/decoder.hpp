#pragma once

#include <iconv.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace carom {

/// Turns a file's bytes into UTF-8 with LF line ends, piece by piece. They are UTF-8 already,
/// unless a byte-order mark announces UTF-16 or UTF-32.
///
/// What is not valid in the encoding comes out as bytes that are not UTF-8. It does no harm in a
/// comment, so it is for the reader of the text to refuse.
class TextDecoder {
 public:
  /// Returns the text of the next `bytes`, but for a character that is still incomplete.
  [[nodiscard]] std::string decode(std::string bytes, bool is_last);

 private:
  /// Takes the mark off `bytes`. False if they are too few to tell.
  bool read_mark(std::string& bytes, bool is_last);
  std::string convert(std::string bytes, bool is_last);
  void unify_line_ends(std::string& text);

  std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter_{nullptr,
                                                                               iconv_close};
  std::size_t unit_ = 0;  ///< Bytes in a code unit; 0 until the encoding is known.
  std::string pending_;
  bool after_return_ = false;
};

}  // namespace carom
