#include "tools/grading/sheet.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace carom {
namespace {

bool is_answer(const AnswerLine& line) { return line.state.has_value(); }

Grade grade_line(const Grader& grader, std::size_t query, const AnswerLine& line) {
  return grader.grade(query, *line.state, line.rounding);
}

/// How many places, up to `most`, the lines before `next` take. The first is that of `query`.
/// `likeliest` decides where the answer cannot.
std::size_t places_before(const Grader& grader, std::size_t query, const AnswerLine& next,
                          std::size_t most, std::size_t likeliest) {
  const auto misfit = [&](std::size_t places) {
    const Grade grade = grade_line(grader, query + places, next);
    // An answer that is this far off is no nearer to one query than to another.
    constexpr double kUnrelated = 0.01;
    return std::tuple(grade.verdict != Verdict::right,
                      grade.error < kUnrelated ? grade.error : kUnrelated, places != likeliest);
  };
  std::size_t best = 0;
  for (std::size_t places = 1; places <= most; ++places) {
    if (misfit(places) < misfit(best)) best = places;
  }
  return best;
}

}  // namespace

std::size_t Sheet::count(Verdict verdict) const {
  return static_cast<std::size_t>(
      std::ranges::count(marks, verdict, [](const Mark& mark) { return mark.grade.verdict; }));
}

std::size_t Sheet::skipped_lines() const {
  std::size_t sum = 0;
  for (const SkippedLines& lines : skipped) sum += lines.count;
  return sum;
}

bool Sheet::is_ungraded() const {
  return count(Verdict::ungradable) > 0 && count(Verdict::right) + count(Verdict::wrong) == 0;
}

bool Sheet::passes(bool strictly) const {
  if (strictly && (is_ungraded() || !skipped.empty())) return false;
  return count(Verdict::wrong) + count(Verdict::missing) == 0;
}

Sheet mark_lines(const Grader& grader, const std::string& file, std::span<const AnswerLine> lines) {
  const std::size_t queries = grader.scene().queries.size();
  const auto answers = static_cast<std::size_t>(std::ranges::count_if(lines, is_answer));
  std::size_t lacking = queries - std::min(queries, answers);
  std::size_t others = lines.size() - answers;

  Sheet sheet{.file = file};
  std::vector<Mark>& marks = sheet.marks;
  while (!lines.empty()) {
    if (const AnswerLine& line = lines.front(); is_answer(line)) {
      const std::size_t query = marks.size();
      marks.push_back(query < queries ? Mark{query, line.line, grade_line(grader, query, line)}
                                      : Mark{{}, line.line, {Verdict::wrong}});
      lines = lines.subspan(1);
      continue;
    }
    const auto run =
        static_cast<std::size_t>(std::ranges::find_if(lines, is_answer) - lines.begin());
    std::size_t places = others == lacking ? run : 0;
    if (run < lines.size()) {
      places = places_before(grader, marks.size(), lines[run], std::min(run, lacking), places);
    }
    if (places < run) sheet.skipped.push_back({lines[0].line, run - places, lines[0].fault});
    for (const AnswerLine& line : lines.subspan(run - places, places)) {
      marks.push_back({marks.size(), line.line, {Verdict::wrong}, line.fault});
    }
    lacking -= places;
    others -= run;
    lines = lines.subspan(run);
  }
  while (marks.size() < queries) marks.push_back({.query = marks.size()});
  return sheet;
}

}  // namespace carom
