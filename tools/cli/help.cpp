#include "tools/cli/help.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <utility>

#include "core/engine/simulator.hpp"

namespace carom {
namespace {

constexpr std::size_t kColumns = 80;
constexpr const char* kTagline = "exact 2D collisions, recorded and replayed";
constexpr const char* kAbout =
    "carom simulates a scene from event to event, records the run in a trace, and answers "
    "questions from the trace alone. Without a command it does `run`. Standard output holds "
    "results only; messages go to standard error.";

using Row = std::pair<std::string, std::string>;

std::vector<Row> exit_statuses() {
  return {{"0", "Done"},
          {"1", "A comparison or check found a difference"},
          {"2", "Bad input or usage, a wedged scene, or work past the limit"},
          {"3", "A damaged trace, or a failure to read or write"}};
}

/// Breaks `text` into lines that begin at column `indent`, where the first is taken to stand.
std::string wrap(const std::string& text, std::size_t indent) {
  std::string result;
  std::size_t column = indent;
  std::istringstream words(text);
  for (std::string word; words >> word; column += word.size()) {
    if (column > indent && column + 1 + word.size() > kColumns) {
      result += "\n" + std::string(indent, ' ');
      column = indent;
    } else if (column > indent) {
      result += ' ';
      ++column;
    }
    result += word;
  }
  return result + "\n";
}

std::string table(const std::string& title, const std::vector<Row>& rows) {
  if (rows.empty()) return "";
  std::size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.first.size());
  std::string text = "\n" + title + ":\n";
  for (const auto& [term, meaning] : rows) {
    text += "  " + term + std::string(width + 2 - term.size(), ' ') + wrap(meaning, width + 4);
  }
  return text;
}

std::string example_list(const std::vector<Example>& examples) {
  std::string text = examples.empty() ? "" : "\nExamples:\n";
  for (const Example& example : examples) {
    text += "  " + example.line + "\n      " + wrap(example.effect, 6);
  }
  return text;
}

std::vector<Row> option_rows(const Command& command) {
  std::vector<Row> rows;
  for (const Option& option : command.options) {
    std::string term = option.letter != 0 ? std::string{'-', option.letter, ',', ' '} : "";
    term += option.value.empty() ? option.name : option.name + " " + option.value;
    rows.emplace_back(term, option.help);
  }
  return rows;
}

/// `text` as a line of roff.
std::string roff(const std::string& text) {
  std::string line = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        line += "\\e";
        break;
      case '-':
        line += "\\-";
        break;
      case '\'':
        line += "\\(aq";
        break;
      case '`':
        line += "\\(ga";
        break;
      default:
        line += letter;
    }
  }
  return line + "\n";
}

std::string roff_table(const std::vector<Row>& rows) {
  std::string text;
  for (const auto& [term, meaning] : rows) text += ".TP\n.B " + roff(term) + roff(meaning);
  return text;
}

/// The branch of the completion function for one command.
std::string completion_case(const Command& command) {
  constexpr std::array kPaths{"FILE", "TRACE", "OUT", "DIR"};
  std::string names = "--help";
  std::string values;
  for (const Option& option : command.options) {
    if (option.is_positional()) continue;
    names += " " + option.name;
    if (option.is_flag()) continue;
    values += "        " + option.name;
    if (option.letter != 0) values += std::string{'|', '-', option.letter};
    if (std::ranges::find(kPaths, option.value) != kPaths.end()) {
      values += ") return ;;\n";
      continue;
    }
    values += ") compopt +o default; words=\"";
    for (const std::string& choice : option.choices()) values += choice + " ";
    values += "\" ;;\n";
  }
  return "    \"" + command.name + " \"*)\n      case $previous in\n" + values +
         "        *) [[ $current == -* ]] && words=\"" + names + "\" ;;\n      esac ;;\n";
}

}  // namespace

std::string version_line() {
  return "carom " CAROM_VERSION " (engine " + std::to_string(kEngineVersion) + ")";
}

std::string program_help(std::span<const Command> commands) {
  std::vector<Row> rows;
  std::vector<Example> examples;
  for (const Command& command : commands) {
    rows.emplace_back(command.name, command.summary);
    if (examples.size() < 4 && !command.examples.empty()) examples.push_back(command.examples[0]);
  }
  return "usage: carom [COMMAND] [ARGUMENTS]\n\n" + wrap(kAbout, 0) + table("Commands", rows) +
         table("Options", {{"-h, --help", "Show this, or the options and examples of a command"},
                           {"--version", "Show the version"}}) +
         example_list(examples) + table("Exit status", exit_statuses());
}

std::string command_help(const Command& command) {
  return "usage: " + command.synopsis() + "\n\n" +
         wrap(command.summary + ". " + command.details, 0) +
         table("Arguments", option_rows(command)) + example_list(command.examples);
}

std::string manual_page(std::span<const Command> commands) {
  std::string page = ".TH CAROM 1 \"\" \"carom " CAROM_VERSION "\"\n.SH NAME\ncarom \\- ";
  page += std::string(kTagline) + "\n.SH SYNOPSIS\n.nf\n";
  for (const Command& command : commands) page += roff(command.synopsis());
  page += ".fi\n.SH DESCRIPTION\n" + roff(kAbout) + ".SH COMMANDS\n";
  for (const Command& command : commands) {
    page += ".SS " + roff(command.synopsis()) + roff(command.summary + ". " + command.details);
    page += roff_table(option_rows(command));
    for (const Example& example : command.examples) {
      page += ".TP\n" + roff("$ " + example.line) + roff(example.effect);
    }
  }
  return page + ".SH EXIT STATUS\n" + roff_table(exit_statuses());
}

std::string bash_completion(std::span<const Command> commands) {
  std::map<std::string, std::string> second_words;  // By first word.
  std::string cases;
  for (const Command& command : commands) {
    const std::size_t space = std::min(command.name.find(' '), command.name.size());
    second_words[command.name.substr(0, space)] += command.name.substr(space);
    cases += completion_case(command);
  }
  std::string first_words = "--help --version";
  for (const auto& [first, seconds] : second_words) {
    first_words += " " + first;
    if (seconds.empty()) continue;
    cases += "    \"" + first + " \"*) ";
    cases += "words=\"" + seconds + "\" ;;\n";
  }
  return "# Completion of carom for bash, made by `carom completion`.\n_carom() {\n"
         "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
         "  case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" in\n    \" \") words=\"" +
         first_words + "\" ;;\n" + cases +
         "  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\n"
         "complete -o default -F _carom carom\n";
}

}  // namespace carom
