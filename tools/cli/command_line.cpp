// The only file that includes CLI11, which is slow to compile.
#include "tools/cli/command_line.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <new>

#include <CLI/CLI.hpp>

#include "core/base/errors.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/help.hpp"

namespace carom {
namespace {

// CLI11 would take `-.5` for an option and `[a,b]` for a list. Such a word passes through it behind
// this mark, which no argument of a program can hold.
constexpr char kLiteral = '\0';

std::string protect(const std::string& word) {
  const bool misread = word.starts_with('[') || word == "++" || word.empty() || read_number(word);
  return misread ? kLiteral + word : word;
}

std::string unprotect(std::string text) {
  std::erase(text, kLiteral);
  return text;
}

[[noreturn]] void refuse_usage(const Command& command, const std::string& cause) {
  throw InputError(cause + "\nusage: " + command.synopsis() + "\n`carom " + command.name +
                   " --help` has the options and examples");
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  const std::string names =
      option.letter != 0 ? std::string{'-', option.letter, ','} + option.name : option.name;
  if (option.is_flag()) return app.add_flag(names)->disable_flag_override();
  CLI::Option* declared = app.add_option(names)->required(option.required)->type_name(option.value);
  if (option.repeats) declared->take_all();
  if (option.repeats && option.is_positional()) declared->expected(1, -1)->allow_extra_args();
  return declared;
}

Arguments parse(const Command& command, std::vector<std::string> words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) declared.push_back(declare(app, option));

  std::vector<std::string> reversed(words.size());
  std::transform(words.rbegin(), words.rend(), reversed.begin(), protect);
  try {
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    refuse_usage(command, error.what());
  }
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    refuse_usage(command, "found \"" + unprotect(extra) + "\", expected " +
                              (extra.starts_with('-') ? "a known option" : "no more arguments"));
  }

  Arguments::Values values;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const Option& option = command.options[i];
    const std::vector<std::string> choices = option.choices();
    for (const std::string& result : declared[i]->results()) {
      const std::string& value = values[option.name].emplace_back(unprotect(result));
      if (!choices.empty() && std::ranges::find(choices, value) == choices.end()) {
        refuse_usage(command, option.name + ": found \"" + value + "\", expected " + option.value);
      }
    }
  }
  return {std::move(values), std::move(words)};
}

/// Whether one of `names` stands among the options of `words`.
bool asks_for(const std::vector<std::string>& words, std::initializer_list<const char*> names) {
  const auto end = std::ranges::find(words, "--");
  return std::find_first_of(words.begin(), end, names.begin(), names.end()) != end;
}

/// Takes the name of a command from the front of `words`; null if there is none.
const Command* take_command(std::span<const Command> commands, std::vector<std::string>& words) {
  for (const Command& command : commands) {
    const std::size_t length = command.name.find(' ') == std::string::npos ? 1 : 2;
    if (words.size() < length) continue;
    if (command.name != (length == 1 ? words[0] : words[0] + " " + words[1])) continue;
    words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(length));
    return &command;
  }
  return nullptr;
}

/// Refuses a first word that is neither a command nor, by its look, an option or a file.
void check_first_word(std::span<const Command> commands, const std::string& word) {
  std::string group;
  for (const Command& command : commands) {
    if (!command.name.starts_with(word + " ")) continue;
    group += (group.empty() ? "`carom " : " or `carom ") + command.name + "`";
  }
  if (!group.empty()) throw InputError("expected " + group);
  std::error_code unknown;
  if (word.find_first_of("-./") == std::string::npos && !std::filesystem::exists(word, unknown)) {
    throw InputError("found \"" + word +
                     "\", expected a command or a scene file; `carom --help` lists the commands");
  }
}

int dispatch(std::span<const Command> commands, std::vector<std::string> words) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const Command* command = take_command(commands, words);
  if (asks_for(words, {"--help", "-h"})) {
    print(command != nullptr ? command_help(*command) : program_help(commands));
    return kExitDone;
  }
  if (asks_for(words, {"--version"})) {
    print(version_line() + "\n");
    return kExitDone;
  }
  if (command == nullptr) {
    if (!words.empty()) check_first_word(commands, words.front());
    command = &commands.front();
  }
  if (command->gives_verdict) outlive_reader();
  return command->run(parse(*command, std::move(words)));
}

}  // namespace

int run_command_line(std::span<const Command> commands, std::vector<std::string> words) {
  // A closed pipe and a file at its size limit then fail the write, which is handled.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  int status = kExitDone;
  try {
    status = dispatch(commands, std::move(words));
    flush_output();
  } catch (const OutputClosed&) {
    return status;
  } catch (const InputError& error) {
    tell(error.what());
    return kExitBadInput;
  } catch (const std::bad_alloc&) {
    tell("out of memory");
    return kExitDamaged;
  } catch (const std::exception& error) {
    tell(error.what());
    return kExitDamaged;
  }
  return status;
}

}  // namespace carom
