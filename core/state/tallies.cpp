#include "core/state/tallies.hpp"

#include <limits>

namespace carom {

void Tallies::grow(std::span<const Body> roster) {
  for (; known_ < roster.size(); ++known_) {
    if (roster[known_].hits == 0 && hits_left_.empty()) continue;
    hits_left_.resize(known_);
    hits_left_.push_back(roster[known_].hits);
  }
}

void Tallies::set_inside(BodyId body, BodyId sensor, bool is_inside) {
  for (const auto& pair : {std::pair(body, sensor), std::pair(sensor, body)}) {
    if (is_inside) {
      inside_.insert(pair);
    } else {
      inside_.erase(pair);
    }
  }
}

void Tallies::forget(BodyId body) {
  spent_.erase(body);
  auto pair = inside_.lower_bound({body, BodyId{0}});
  for (; pair != inside_.end() && pair->first == body; pair = inside_.erase(pair)) {
    inside_.erase({pair->second, body});
  }
}

void Tallies::transfer(Archive& archive) {
  for (std::uint32_t& left : hits_left_)
    archive.transfer(left, 0, std::numeric_limits<std::uint32_t>::max());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  for (const auto& [first, second] : inside_) {
    if (first < second) pairs.emplace_back(first, second);
  }
  std::size_t count = pairs.size();
  archive.transfer(count, 0, std::size_t{known_} * known_);
  for (std::size_t k = 0; k < count; ++k) {
    auto [first, second] = k < pairs.size() ? pairs[k] : std::pair(0U, 0U);
    archive.transfer(first, 0, known_ - 1);
    archive.transfer(second, first + 1, known_ - 1);
    set_inside(BodyId(first), BodyId(second), true);
  }
}

}  // namespace carom
