#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/errors.hpp"
#include "format/scene/column_order.hpp"
#include "format/scene/source.hpp"

namespace carom {

/// A line that holds more than separators and a comment.
struct Row {
  std::string_view text;
  std::size_t line = 0;
};

/// Walks the rows of a text.
class Rows {
 public:
  /// `text` has LF line ends, and follows `lines_before` lines of its file.
  explicit Rows(std::string_view text, std::size_t lines_before = 0)
      : rest_(text), line_(lines_before) {}

  [[nodiscard]] std::optional<Row> next();
  [[nodiscard]] std::optional<Row> peek() const { return Rows(*this).next(); }

  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// The last line that `next` has passed.
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  std::string_view rest_;
  std::size_t line_;
};

/// The fields of a line, in plain characters. Two separators in a row leave an empty one between.
/// `lone_comma_separates` says whether a line like `4,5` has two fields or one.
[[nodiscard]] std::vector<std::string> split_fields(std::string_view line,
                                                    bool lone_comma_separates);

/// Of the ASCII letters only, whatever the locale.
[[nodiscard]] std::string lower_case(std::string field);

/// Whether a field is spelled as a number, be it `nan`, ambiguous or out of range.
[[nodiscard]] bool looks_numeric(std::string_view field);

/// The refusal of one row, after which a reader of answers or queries goes on.
class RowError : public InputError {
 public:
  RowError(const std::string& place, const std::string& cause)
      : InputError(place + cause), place_size_(place.size()) {}

  /// The message without the file and the line.
  [[nodiscard]] const char* cause() const { return what() + place_size_; }

 private:
  std::size_t place_size_;
};

/// Splits the rows of one file into fields and reads them as numbers, however they were typed or
/// exported: see "Files as people have them" in docs/scenes.md. Its const methods are thread-safe.
class FieldReader {
 public:
  /// For a file that arrives in pieces. `name` is for messages.
  explicit FieldReader(std::string name) : name_(std::move(name)) {}
  explicit FieldReader(const Source& source) : name_(source.name()) { learn(source.text()); }

  /// Looks through whole lines of the file for what its commas mean.
  void learn(std::string_view text);

  /// `wanted` is how many fields the row should have, which decides whether `4,5` is one or two.
  [[nodiscard]] std::vector<std::string> split(const Row& row, std::size_t wanted) const;

  /// Whether a row has so many fields, of which the first and most others are words, as in a title
  /// or the names of columns. A cell such as `#N/A` is no word.
  [[nodiscard]] bool is_prose(const Row& row, std::size_t least_words) const;

  /// Throws RowError. If the row is not UTF-8, that is given as the cause instead.
  [[noreturn]] void refuse(const Row& row, std::string_view found, std::string_view expected) const;

  /// A field as a finite number, or RowError that calls it `what`. Never -0.
  [[nodiscard]] double number(const Row& row, std::string_view field, std::string_view what) const;

  /// As `number`, for one without a fraction. `3.0` is one.
  [[nodiscard]] std::int64_t whole(const Row& row, std::string_view field,
                                   std::string_view what) const;

  /// The query of a row that `read_plain` can read.
  [[nodiscard]] std::optional<Query> plain_query(const Row& row, const ColumnOrder& order) const;

  /// The fast way through a row of plain numbers between blanks. Fills the start of `numbers` and
  /// returns their count, or 0 if the row needs `split`.
  [[nodiscard]] std::size_t read_plain(const Row& row, std::span<double> numbers) const;

 private:
  std::string name_;
  bool decimal_commas_ = false;  ///< Some number has a comma that can be nothing else.
};

}  // namespace carom
