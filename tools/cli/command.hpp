#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace carom {

/// The exit statuses. A command returns one, or throws an error of core/base/errors.hpp.
inline constexpr int kExitDone = 0;
inline constexpr int kExitDifferent = 1;  ///< A comparison or check found a difference.
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitDamaged = 3;  ///< A damaged trace, or an I/O failure.

/// What each status means, from 0.
inline constexpr std::array kExitMeanings{
    "Done", "A comparison or check found a difference",
    "Bad input or usage, a wedged scene, or work past the limit",
    "A damaged trace, or a failure to read or write"};

/// An option such as `--until`, or a positional argument such as `SCENE`.
struct Option {
  std::string name;
  /// What stands for the option's value in the help: `T`, or choices as in `csv|xyz`. Empty for a
  /// flag and for a positional argument. FILE, TRACE, OUT and DIR are completed as paths.
  std::string value{};
  std::string help{};
  char letter = 0;  ///< Of the short form.
  bool required = false;
  bool repeats = false;  ///< The last positional argument may take all the words that are left.

  [[nodiscard]] bool is_positional() const { return name.front() != '-'; }
  [[nodiscard]] bool is_flag() const { return !is_positional() && value.empty(); }

  /// The values that it may take; none if it takes any.
  [[nodiscard]] std::vector<std::string> choices() const;
};

/// The options of `first`, then those of `second`.
[[nodiscard]] std::vector<Option> operator+(std::vector<Option> first,
                                            const std::vector<Option>& second);

/// What the user gave, by `Option::name`. A getter throws InputError for a value of the wrong form.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  Arguments(Values values, std::vector<std::string> words)
      : values_(std::move(values)), words_(std::move(words)) {}

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::span<const std::string> texts(std::string_view name) const;

  /// A finite number, 0 or more.
  [[nodiscard]] std::optional<double> number(std::string_view name) const;

  /// A finite number above 0.
  [[nodiscard]] std::optional<double> positive_number(std::string_view name) const;

  /// A whole number, `least` or more. It may be written as `1e6`.
  [[nodiscard]] std::optional<std::uint64_t> count(std::string_view name,
                                                   std::uint64_t least = 0) const;

  /// The program's arguments as typed, from the command's name on.
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }

  /// Throws InputError that quotes the value of `name`.
  [[noreturn]] void refuse(std::string_view name, const std::string& expected) const;

 private:
  Values values_;
  std::vector<std::string> words_;
};

struct Example {
  std::string line;
  std::string effect;
};

/// A subcommand. The parser, `--help`, the manual page and completion are all made from these.
struct Command {
  std::string name;     ///< One word, or two as in `golden check`.
  std::string summary;  ///< One line, with no full stop.
  std::string details{};
  std::vector<Option> options{};
  std::vector<Example> examples{};
  /// Its exit status is a verdict, so it runs to its end even if nobody reads its output.
  bool gives_verdict = false;
  int (*run)(const Arguments&) = nullptr;

  /// As in `carom record [OPTIONS] SCENE`.
  [[nodiscard]] std::string synopsis(const std::string& program = "carom") const;
};

/// A program, and all that it can be asked.
struct Program {
  std::string name;
  std::string version;  ///< What follows the name in the output of --version.
  std::string about;
  std::vector<Command> commands;  ///< In the order of the help. The first runs if none is named.
};

}  // namespace carom
