// The only file that includes CLI11, which is slow to compile.
#include "tools/cli/command_line.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <new>
#include <sstream>

#include <CLI/CLI.hpp>

#include "core/base/errors.hpp"
#include "format/text/number.hpp"
#include "tools/cli/console.hpp"

namespace carom {
namespace {

constexpr std::size_t kColumns = 80;
constexpr std::size_t kNameColumns = 28;

/// Before its version 2.5, CLI11 leaves a long text on one line.
std::string wrap(const std::string& text, std::size_t columns = kColumns) {
  std::string lines;
  std::size_t line_start = 0;
  std::istringstream words(text);
  for (std::string word; words >> word; lines += word) {
    if (lines.empty()) continue;
    const bool fits = lines.size() - line_start + word.size() < columns;
    lines += fits ? ' ' : '\n';
    if (!fits) line_start = lines.size();
  }
  return lines;
}

std::string example_list(const std::vector<Example>& examples) {
  std::string text = examples.empty() ? "" : "Examples:";
  for (const Example& example : examples) text += "\n  # " + example.effect + "\n  " + example.line;
  return text;
}

/// CLI11's help, with the synopsis of the manual page and a name alone for each option.
class HelpFormatter : public CLI::Formatter {
 public:
  explicit HelpFormatter(std::string synopsis) : synopsis_(std::move(synopsis)) {
    column_width(kNameColumns);
  }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "\nUsage: " + synopsis_ + "\n";
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }

 private:
  std::string synopsis_;
};

void declare(CLI::App& app, const Option& option) {
  const std::string names =
      option.letter != 0 ? std::string{'-', option.letter, ','} + option.name : option.name;
  const std::string help = wrap(option.help, kColumns - kNameColumns);
  if (option.is_flag()) {
    app.add_flag(names)->description(help)->disable_flag_override();
    return;
  }
  CLI::Option& declared = *app.add_option(names)->description(help)->type_name(option.value);
  if (option.repeats) {
    // It takes the words that are left over. CLI11 would split `[a,b]`, and lose the place of
    // `-.5`.
    declared.expected(0);
    return;
  }
  declared.required(option.required);
  if (const std::vector<std::string> choices = option.choices(); !choices.empty()) {
    declared.check([choices, listed = option.value](const std::string& text) {
      return std::ranges::count(choices, text) > 0 ? ""
                                                   : "found \"" + text + "\", expected " + listed;
    });
  }
}

/// A program's commands as the subcommands of CLI11.
class CommandLine {
 public:
  explicit CommandLine(const Program& program)
      : program_(program), app_(wrap(program.about), program.name) {
    // Subcommands inherit these.
    app_.allow_extras()->require_subcommand(0, 1)->group("Commands");
    app_.set_help_flag("-h,--help", "Show this; a command has its own");
    add_basics(app_, program.name + " [COMMAND] [ARGUMENTS]");

    std::vector<Example> first_examples;
    for (const Command& command : program.commands) {
      add(command);
      if (first_examples.size() < 4 && !command.examples.empty()) {
        first_examples.push_back(command.examples.front());
      }
    }
    std::string footer = example_list(first_examples) + "\n\nExit status:";
    for (std::size_t status = 0; status < kExitMeanings.size(); ++status) {
      footer.append("\n  ")
          .append(std::to_string(status))
          .append("  ")
          .append(kExitMeanings[status]);
    }
    app_.footer(footer);
  }

  int run(std::vector<std::string> words) {
    name_a_command(words);
    std::ranges::replace(words, "++", "./++");  // To CLI11 it is no file, but the end of a command.
    try {
      app_.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::Success& request) {
      if (const Command* command = chosen()) {
        parsers_.at(command)->description(wrap(command->summary + ". " + command->details));
      }
      std::ostringstream text;
      app_.exit(request, text);
      print(text.str());
      return kExitDone;
    } catch (const CLI::ParseError& error) {
      refuse(error.what());
    }
    const Command* command = chosen();
    if (command == nullptr) refuse_group(words.front());
    if (command->gives_verdict) outlive_reader();
    return command->run(Arguments(values_of(*command), std::move(words)));
  }

 private:
  void add_basics(CLI::App& app, const std::string& synopsis) const {
    app.formatter(std::make_shared<HelpFormatter>(synopsis));
    app.set_version_flag("--version", program_.name + " " + program_.version, "Show the version");
  }

  static CLI::App* subcommand(CLI::App& app, const std::string& name) {
    const auto found =
        app.get_subcommands([&](const CLI::App* other) { return other->get_name() == name; });
    return found.empty() ? nullptr : found.front();
  }

  void add(const Command& command) {
    CLI::App* parent = &app_;
    std::string name = command.name;
    if (const std::size_t space = name.find(' '); space != std::string::npos) {
      const std::string group = name.substr(0, space);
      name.erase(0, space + 1);
      parent = subcommand(app_, group);
      if (parent == nullptr) {
        parent = app_.add_subcommand(group);
        add_basics(*parent, program_.name + " " + group + " COMMAND [ARGUMENTS]");
      }
      const std::string before = parent->get_description();
      parent->description((before.empty() ? "" : before + "\n") +
                          wrap(command.name + ": " + command.summary, kColumns - kNameColumns));
    }
    CLI::App& parser =
        *parent->add_subcommand(name, wrap(command.summary, kColumns - kNameColumns));
    for (const Option& option : command.options) declare(parser, option);
    add_basics(parser, command.synopsis(program_.name));
    parser.footer(example_list(command.examples));
    parsers_[&command] = &parser;
  }

  /// Spells out `help`, and the first command where none is named.
  void name_a_command(std::vector<std::string>& words) {
    if (!words.empty() && words.front() == "help") {
      words.erase(words.begin());
      words.emplace_back("--help");
    }
    if (!words.empty()) {
      const std::string& word = words.front();
      if (subcommand(app_, word) != nullptr) return;
      if (word.starts_with('-') && app_.get_option_no_throw(word) != nullptr) return;
      if (std::error_code unknown; word.find_first_of("-./") == std::string::npos &&
                                   !std::filesystem::exists(word, unknown)) {
        throw InputError("found \"" + word + "\", expected a command or a scene file; `" +
                         program_.name + " --help` lists the commands");
      }
    }
    words.insert(words.begin(), program_.commands.front().name);
  }

  [[nodiscard]] const Command* chosen() const {
    for (const auto& [command, parser] : parsers_) {
      if (parser->parsed()) return command;
    }
    return nullptr;
  }

  /// The words that no option or positional argument has taken. Refuses an unknown option.
  [[nodiscard]] std::vector<std::string> left_over(const CLI::App& parser) const {
    std::vector<std::string> words;
    bool options_ended = false;
    for (const std::string& word : parser.remaining()) {
      if (word == "--" && !std::exchange(options_ended, true)) continue;
      if (!options_ended && word.size() > 1 && word.starts_with('-') && !read_number(word)) {
        refuse("found \"" + word + "\", expected a known option");
      }
      words.push_back(word);
    }
    // CLI11 hands what follows `--` to the parent once the positional arguments are filled.
    for (const CLI::App* above = parser.get_parent(); above != nullptr;
         above = above->get_parent()) {
      std::ranges::copy(above->remaining(), std::back_inserter(words));
    }
    return words;
  }

  [[nodiscard]] Arguments::Values values_of(const Command& command) const {
    const CLI::App& parser = *parsers_.at(&command);
    std::vector<std::string> rest = left_over(parser);
    Arguments::Values values;
    for (const Option& option : command.options) {
      std::vector<std::string> given =
          option.repeats ? std::exchange(rest, {}) : parser.get_option(option.name)->results();
      if (given.empty() && option.required) refuse(option.name + " is required");
      if (!given.empty()) values[option.name] = std::move(given);
    }
    if (!rest.empty()) refuse("found \"" + rest.front() + "\", expected no more arguments");
    return values;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    const Command* command = chosen();
    if (command == nullptr) throw InputError(cause);
    throw InputError(cause + "\nusage: " + command->synopsis(program_.name) + "\n`" +
                     program_.name + " " + command->name + " --help` has the options and examples");
  }

  [[noreturn]] void refuse_group(const std::string& group) const {
    std::string names;
    for (const Command& command : program_.commands) {
      if (!command.name.starts_with(group + " ")) continue;
      names += (names.empty() ? "`" : " or `") + program_.name + " " + command.name + "`";
    }
    throw InputError("expected " + names);
  }

  const Program& program_;
  CLI::App app_;
  std::map<const Command*, CLI::App*> parsers_;
};

}  // namespace

int run_command_line(const Program& program, std::vector<std::string> words) {
  // A closed pipe and a file at its size limit then fail the write, which is handled.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  int status = kExitDone;
  try {
    status = CommandLine(program).run(std::move(words));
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
