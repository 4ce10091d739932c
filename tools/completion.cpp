#include "tools/completion.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace carom {
namespace {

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
