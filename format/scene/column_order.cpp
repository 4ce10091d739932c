#include "format/scene/column_order.hpp"

#include <algorithm>
#include <string>

#include "format/scene/rows.hpp"

namespace carom {

bool ColumnOrder::read_heading(std::string_view line) {
  std::string text(line);
  std::ranges::replace(text, ',', ' ');  // Among names, no comma is a decimal one.
  std::vector<std::string> words;
  for (const std::string& field : split_fields(text, true)) {
    const std::string word = lower_case(field.substr(0, field.find_first_of("([")));
    if (!word.empty()) words.push_back('|' + word + '|');
  }
  if (words.size() < names_.size()) return false;
  words.resize(names_.size());

  std::vector<std::pair<std::size_t, std::size_t>> swaps;
  for (std::size_t place = 0; place < names_.size(); ++place) {
    const std::string names = '|' + std::string(names_[place]) + '|';
    std::size_t found = place;
    while (found < words.size() && names.find(words[found]) == std::string::npos) ++found;
    if (found == words.size()) return false;
    if (found == place) continue;
    std::swap(words[place], words[found]);
    swaps.emplace_back(place, found);
  }
  swaps_ = std::move(swaps);
  return true;
}

}  // namespace carom
