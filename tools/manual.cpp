#include "tools/manual.hpp"

namespace carom {
namespace {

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

std::string entry(const std::string& term, const std::string& meaning) {
  return ".TP\n.B " + roff(term) + roff(meaning);
}

std::string section(const Command& command) {
  std::string text =
      ".SS " + roff(command.synopsis()) + roff(command.summary + ". " + command.details);
  for (const Option& option : command.options) {
    std::string term = option.letter != 0 ? std::string{'-', option.letter, ',', ' '} : "";
    term += option.value.empty() ? option.name : option.name + " " + option.value;
    text += entry(term, option.help);
  }
  for (const Example& example : command.examples) {
    text += ".TP\n" + roff("$ " + example.line) + roff(example.effect);
  }
  return text;
}

}  // namespace

std::string manual_page(const Program& program) {
  std::string page = ".TH CAROM 1 \"\" \"carom " + program.version +
                     "\"\n.SH NAME\ncarom \\- exact 2D collisions, recorded and replayed\n"
                     ".SH SYNOPSIS\n.nf\n";
  for (const Command& command : program.commands) page += roff(command.synopsis());
  page += ".fi\n.SH DESCRIPTION\n" + roff(program.about) + ".SH COMMANDS\n";
  for (const Command& command : program.commands) page += section(command);
  page += ".SH EXIT STATUS\n";
  for (std::size_t status = 0; status < kExitMeanings.size(); ++status) {
    page += entry(std::to_string(status), kExitMeanings[status]);
  }
  return page;
}

}  // namespace carom
