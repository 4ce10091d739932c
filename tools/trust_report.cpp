#include "tools/trust_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kVerdicts{Verdict::right, Verdict::wrong, Verdict::ungradable,
                               Verdict::missing};

const char* name_of(Verdict verdict) {
  constexpr std::array kNames{"right", "wrong", "ungradable", "missing"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::ptrdiff_t count_of(std::span<const Mark> marks, Verdict verdict) {
  return std::ranges::count(marks, verdict, [](const Mark& mark) { return mark.grade.verdict; });
}

std::string error_text(double error) {
  if (!std::isfinite(error)) return "-";
  return error == 0 ? "0" : fmt::format("{:.1e}", error);
}

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string remark_on(const TrustedAnswer& ours, const Grade& grade) {
  if (!ours.exists) return "the query has no answer";
  if (grade.verdict == Verdict::ungradable) {
    if (ours.digits > 1) return fmt::format("{} digits survive", ours.digits);
    return ours.digits == 1 ? "1 digit survives" : "no digit survives";
  }
  return std::isnan(grade.error) ? "not a number" : "";
}

}  // namespace

std::string trust_text(const Scene& scene, const TrustReport& report) {
  constexpr std::string_view kRow = "{:>20} {:>7} {:>7} {:>15} {:>15}\n";
  std::string text;
  if (!scene.queries.empty()) {
    text = fmt::format(kRow, "time", "body", "digits", "position error", "velocity error");
  }
  for (std::size_t index = 0; index < scene.queries.size(); ++index) {
    const TrustedAnswer& answer = report.answers[index];
    text += fmt::format(kRow, number_text(scene.queries[index].time), scene.queries[index].body,
                        answer.exists ? std::to_string(answer.digits) : "-",
                        error_text(answer.error.position), error_text(answer.error.velocity));
  }
  if (report.horizon) {
    return text + fmt::format("No digits survive after about t={:.3g}, for most bodies.\n",
                              *report.horizon);
  }
  return text + "Digits survive up to t=" + number_text(report.end) + ", where the runs end.\n";
}

std::string trust_json(const Scene& scene, const TrustReport& report) {
  Json queries = Json::array();
  for (std::size_t index = 0; index < scene.queries.size(); ++index) {
    const TrustedAnswer& answer = report.answers[index];
    queries.push_back({{"time", scene.queries[index].time},
                       {"body", scene.queries[index].body},
                       {"digits", answer.exists ? Json(answer.digits) : Json()},
                       {"position_error", answer.error.position},
                       {"velocity_error", answer.error.velocity}});
  }
  return dump({{"horizon", or_null(report.horizon)}, {"end", report.end}, {"queries", queries}});
}

std::vector<Mark> mark_lines(const Scene& scene, const TrustReport& report,
                             std::span<const AnswerLine> lines, double within) {
  std::vector<Mark> marks(std::max(scene.queries.size(), lines.size()));
  for (std::size_t index = 0; index < marks.size(); ++index) {
    Mark& mark = marks[index];
    mark.grade = {index < lines.size() ? Verdict::wrong : Verdict::missing, NAN, NAN};
    if (index < scene.queries.size()) mark.query = scene.queries[index];
    if (index >= lines.size()) continue;
    mark.line = lines[index].line;
    if (!mark.query) {
      mark.remark = "a line after the last answer";
    } else if (const std::optional<BodyState>& theirs = lines[index].state) {
      mark.grade = grade_answer(scene.world, report.answers[index], *theirs, within);
      mark.remark = remark_on(report.answers[index], mark.grade);
    } else {
      mark.remark = lines[index].fault;
    }
  }
  return marks;
}

bool passes(std::span<const Mark> marks) {
  return count_of(marks, Verdict::wrong) + count_of(marks, Verdict::missing) == 0;
}

std::string marks_text(std::span<const Mark> marks) {
  constexpr std::string_view kRow = "{:>5} {:>20} {:>7}  {:<10} {:>8}";
  std::string text = fmt::format(kRow, "line", "time", "body", "verdict", "error") + "\n";
  for (const Mark& mark : marks) {
    text += fmt::format(kRow, mark.line ? std::to_string(*mark.line) : "-",
                        mark.query ? number_text(mark.query->time) : "-",
                        mark.query ? std::to_string(mark.query->body) : "-",
                        name_of(mark.grade.verdict), error_text(mark.grade.error));
    text += mark.remark.empty() ? "\n" : "  " + mark.remark + "\n";
  }
  for (const Verdict verdict : kVerdicts) {
    text += fmt::format("{} {}{}", count_of(marks, verdict), name_of(verdict),
                        verdict == kVerdicts.back() ? "\n" : ", ");
  }
  return text;
}

std::string marks_json(std::span<const Mark> marks, double within) {
  Json json{{"passed", passes(marks)}, {"within", within}};
  for (const Verdict verdict : kVerdicts) json[name_of(verdict)] = count_of(marks, verdict);
  json["answers"] = Json::array();
  for (const Mark& mark : marks) {
    json["answers"].push_back({{"line", or_null(mark.line)},
                               {"time", mark.query ? Json(mark.query->time) : Json()},
                               {"body", mark.query ? Json(mark.query->body) : Json()},
                               {"verdict", name_of(mark.grade.verdict)},
                               {"error", mark.grade.error},
                               {"uncertainty", mark.grade.uncertainty},
                               {"remark", mark.remark}});
  }
  return dump(json);
}

}  // namespace carom
