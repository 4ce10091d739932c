#include "tools/grading/remarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

void add(std::string& remarks, const std::string& remark) {
  if (!remarks.empty()) remarks += "; ";
  remarks += remark;
}

std::string surviving(int digits) {
  if (digits > 1) return fmt::format("{} digits survive", digits);
  return digits == 1 ? "1 digit survives" : "no digit survives";
}

std::string why_ungradable(const ReferenceAnswer& ours) {
  switch (ours.doubt) {
    case Doubt::collision:
      if (ours.collision == 0) return "its body collides at that very time";
      return fmt::format("its body collides {} s {} the query",
                         one_digit_text(std::abs(ours.collision)),
                         ours.collision < 0 ? "before" : "after");
    case Doubt::neighbours:
      if (ours.digits > 0) return "it may have met a body of which no digit survives";
      break;
    case Doubt::tolerance:
      return surviving(ours.digits) + " the tightest tolerance that was affordable";
    case Doubt::chaos:
      break;
  }
  return surviving(ours.digits);
}

std::string hints_text(const Hints& hints) {
  std::string text;
  if (hints.right_as_printed) add(text, "right to the digits printed");
  if (hints.without_gravity) add(text, "matches the run without gravity");
  if (hints.within) add(text, "right at --within " + one_digit_text(*hints.within));
  return text;
}

}  // namespace

std::string remark_on(const Grader& grader, const Mark& mark) {
  if (!mark.query) return "a line after the last answer";
  if (!mark.line || !mark.fault.empty()) return mark.fault;
  const ReferenceAnswer& ours = grader.reference().answers[*mark.query];
  if (!ours.exists) return "the query has no answer";
  switch (mark.grade.grounds) {
    case Grounds::not_a_number:
      return "not a number";
    case Grounds::outside_walls:
      return "impossible: outside the walls";
    case Grounds::too_fast:
      return "impossible: faster than the energy allows";
    case Grounds::standard:
      return "as far off as carom is at its default tolerance";
    case Grounds::none:
      break;
  }
  if (mark.grade.verdict != Verdict::ungradable) return hints_text(mark.grade.hints);
  return ours.is_gradable(grader.within()) ? "off by little more than a right program may be"
                                           : why_ungradable(ours);
}

std::string remark_on(const SkippedLines& lines) {
  if (lines.count == 1) return lines.fault;
  return fmt::format("{}; and {} more like it", lines.fault, lines.count - 1);
}

std::string remark_on(const Sheet& sheet) {
  if (!sheet.unreadable.empty()) return sheet.unreadable;
  if (sheet.is_ungraded()) return "nothing could be graded";

  const std::size_t wrong = sheet.count(Verdict::wrong);
  std::size_t as_printed = 0;
  std::size_t without_gravity = 0;
  std::size_t near = 0;
  double within = 0;
  for (const Mark& mark : sheet.marks) {
    const Hints& hints = mark.grade.hints;
    as_printed += hints.right_as_printed ? 1 : 0;
    without_gravity += hints.without_gravity ? 1 : 0;
    near += hints.within ? 1 : 0;
    within = std::max(within, hints.within.value_or(0));
  }
  std::string text;
  const auto tell_of = [&](std::size_t count, const std::string& hint) {
    if (count > 0) add(text, fmt::format("{}: {} of {} wrong", hint, count, wrong));
  };
  tell_of(as_printed, hints_text({.right_as_printed = true}));
  tell_of(without_gravity, hints_text({.without_gravity = true}));
  if (near > 0 && near == wrong) add(text, "all are " + hints_text({.within = within}));
  return text;
}

}  // namespace carom
