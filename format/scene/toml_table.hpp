#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/scene/scene.hpp"
#include "format/scene/source.hpp"

namespace carom {

/// Parses a TOML document. Throws InputError for bad syntax and for nesting past the limit.
[[nodiscard]] toml::table parse_toml(const Source& source);

/// Typed access to a table. A value of the wrong type throws InputError with its line; a key that
/// is absent gives nullopt. The source and the document must outlive this.
class TomlTable {
 public:
  /// `title` names the table in messages.
  TomlTable(const Source& source, const toml::table& table, std::string_view title)
      : source_(&source), table_(&table), title_(title) {}

  /// Refuses any other key, and suggests the nearest of these.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  /// Refuses a table that lacks one of these.
  void require(std::initializer_list<std::string_view> keys) const;

  [[nodiscard]] bool has(std::string_view key) const { return table_->contains(key); }

  /// Integers and floats alike. Never -0.
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] std::optional<std::int64_t> whole(std::string_view key) const;
  [[nodiscard]] std::optional<Vec2> pair(std::string_view key) const;
  [[nodiscard]] std::optional<Region> region(std::string_view key) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;

  /// The index of the key's value in `names`.
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view key,
                                                  std::span<const std::string_view> names) const;

  [[nodiscard]] std::optional<TomlTable> table(std::string_view key, std::string_view title) const;
  [[nodiscard]] std::vector<TomlTable> tables(std::string_view key, std::string_view title) const;

  /// The line of `key`, or of the table where it is absent.
  [[nodiscard]] std::size_t line(std::string_view key = {}) const;

  /// Throws InputError, "found key = value, expected ...". The key must be present.
  [[noreturn]] void refuse(std::string_view key, std::string_view expected) const;

 private:
  const Source* source_;
  const toml::table* table_;
  std::string_view title_;
};

}  // namespace carom
