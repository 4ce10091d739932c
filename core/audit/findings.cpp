#include "core/audit/findings.hpp"

#include <algorithm>

#include "core/history/wording.hpp"

namespace carom {

void Findings::add(Turn turn, double time, std::string message) {
  const auto rank_of = [](const Finding& it) { return std::pair(it.time, it.turn); };
  Finding finding{time, std::move(message), static_cast<std::uint64_t>(turn)};
  const auto place = std::ranges::upper_bound(earliest_, rank_of(finding), {}, rank_of);
  earliest_.insert(place, std::move(finding));
  if (earliest_.size() > kMaxKept) earliest_.pop_back();
  ++count_;
}

void Findings::add(const ReplayedEvent& replayed, const std::string& fault) {
  const std::string number = (is_listed(replayed.event.kind()) ? "event " : "after event ") +
                             std::to_string(replayed.number);
  add(replayed.time, number + ", " + event_text(replayed.event) + ": " + fault);
}

}  // namespace carom
