#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
  explicit Rows(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::optional<Row> next();
  [[nodiscard]] std::optional<Row> peek() const { return Rows(*this).next(); }

  /// The last line that `next` has passed.
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  std::string_view rest_;
  std::size_t line_ = 0;
};

/// The fields of a line, in plain characters. Two separators in a row leave an empty one between.
/// `lone_comma_separates` says whether a line like `4,5` has two fields or one.
[[nodiscard]] std::vector<std::string> split_fields(std::string_view line,
                                                    bool lone_comma_separates);

/// Whether a field is spelled as a number, be it `nan`, ambiguous or out of range.
[[nodiscard]] bool looks_numeric(std::string_view field);

/// Splits the rows of one file into fields and reads them as numbers, however they were typed or
/// exported: see "Files as people have them" in docs/scenes.md. Thread-safe.
class FieldReader {
 public:
  /// Looks through `source`, which must outlive this, for what its commas mean.
  explicit FieldReader(const Source& source);

  /// `wanted` is how many fields the row should have, which decides whether `4,5` is one or two.
  [[nodiscard]] std::vector<std::string> split(const Row& row, std::size_t wanted) const;

  /// A field as a finite number, or InputError that calls it `what`. Never -0.
  [[nodiscard]] double number(const Row& row, std::string_view field, std::string_view what) const;

  /// As `number`, for one without a fraction. `3.0` is one.
  [[nodiscard]] std::int64_t whole(const Row& row, std::string_view field,
                                   std::string_view what) const;

  /// The fast way through a row of plain numbers between blanks. Fills the start of `numbers` and
  /// returns their count, or 0 if the row needs `split`.
  [[nodiscard]] std::size_t read_plain(const Row& row, std::span<double> numbers) const;

 private:
  const Source& source_;
  bool decimal_commas_ = false;  ///< Some number has a comma that can be nothing else.
};

}  // namespace carom
