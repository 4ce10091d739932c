#include "core/audit/findings.hpp"

#include "core/history/wording.hpp"

namespace carom {

void Findings::add(const ReplayedEvent& replayed, const std::string& fault) {
  const std::string number = (is_listed(replayed.event.kind()) ? "event " : "after event ") +
                             std::to_string(replayed.number);
  add(replayed.time, number + ", " + event_text(replayed.event) + ": " + fault);
}

}  // namespace carom
