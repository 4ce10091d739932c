#include "tools/grading/report.hpp"

#include <fmt/format.h>

#include <array>

#include "core/numbers/number_text.hpp"
#include "tools/cells.hpp"
#include "tools/grading/remarks.hpp"
#include "tools/json.hpp"

namespace carom {
namespace {

constexpr std::array kVerdicts{Verdict::right, Verdict::wrong, Verdict::ungradable,
                               Verdict::missing};

const char* name_of(Verdict verdict) {
  constexpr std::array kNames{"right", "wrong", "ungradable", "missing"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::string table(const Grader& grader, const Sheet& sheet) {
  constexpr std::string_view kRow = "{:>5} {:>20} {:>7}  {:<10} {:>8}";
  std::string text = fmt::format(kRow, "line", "time", "body", "verdict", "error") + "\n";
  const auto end_row = [&](const std::string& remark) {
    text += remark.empty() ? "\n" : "  " + remark + "\n";
  };
  auto skipped = sheet.skipped.begin();
  const auto list_skipped_before = [&](std::optional<std::size_t> line) {
    for (; skipped != sheet.skipped.end() && (!line || skipped->first < *line); ++skipped) {
      text += fmt::format(kRow, skipped->first, "-", "-", "skipped", "-");
      end_row(remark_on(*skipped));
    }
  };
  for (const Mark& mark : sheet.marks) {
    list_skipped_before(mark.line);
    const Query* query = mark.query ? &grader.scene().queries[*mark.query] : nullptr;
    text += fmt::format(kRow, mark.line ? std::to_string(*mark.line) : "-",
                        query ? number_text(query->time) : "-",
                        query ? std::to_string(query->body) : "-", name_of(mark.grade.verdict),
                        error_text(mark.grade.error));
    end_row(remark_on(grader, mark));
  }
  list_skipped_before({});
  return text;
}

std::string counts(const Sheet& sheet) {
  std::string text;
  for (const Verdict verdict : kVerdicts) {
    text += fmt::format("{} {}{}", sheet.count(verdict), name_of(verdict),
                        verdict == kVerdicts.back() ? "\n" : ", ");
  }
  return text;
}

Json json_of(const Grader& grader, const Mark& mark) {
  const Query* query = mark.query ? &grader.scene().queries[*mark.query] : nullptr;
  return {
      {"line", or_null(mark.line)},
      {"time", query ? Json(query->time) : Json()},
      {"body", query ? Json(query->body) : Json()},
      {"verdict", name_of(mark.grade.verdict)},
      {"error", mark.grade.error},
      {"uncertainty", query ? Json(grader.reference().answers[*mark.query].uncertainty) : Json()},
      {"remark", remark_on(grader, mark)}};
}

Json json_of(const Grader& grader, const Sheet& sheet, bool strict) {
  Json json{{"file", sheet.file}, {"passed", sheet.passes(strict)}, {"within", grader.within()}};
  for (const Verdict verdict : kVerdicts) json[name_of(verdict)] = sheet.count(verdict);
  json["graded"] = sheet.count(Verdict::right) + sheet.count(Verdict::wrong);
  json["remark"] = remark_on(sheet);
  json["skipped"] = Json::array();
  for (const SkippedLines& lines : sheet.skipped) {
    json["skipped"].push_back(
        {{"line", lines.first}, {"count", lines.count}, {"remark", lines.fault}});
  }
  json["answers"] = Json::array();
  for (const Mark& mark : sheet.marks) json["answers"].push_back(json_of(grader, mark));
  return json;
}

/// The share that is right, of the marks that are not ungradable.
std::string score_of(const Sheet& sheet) {
  const std::size_t counted = sheet.marks.size() - sheet.count(Verdict::ungradable);
  if (counted == 0) return "";
  return fmt::format(
      "{:.4g}", static_cast<double>(sheet.count(Verdict::right)) / static_cast<double>(counted));
}

const char* result_of(const Sheet& sheet, bool strict) {
  if (!sheet.unreadable.empty()) return "unreadable";
  if (!sheet.passes(strict)) return "failed";
  return sheet.is_ungraded() ? "ungraded" : "passed";
}

}  // namespace

std::string sheets_text(const Grader& grader, std::span<const Sheet> sheets) {
  std::string text;
  for (const Sheet& sheet : sheets) {
    if (sheets.size() > 1) text += fmt::format("{}{}:\n", text.empty() ? "" : "\n", sheet.file);
    if (sheet.unreadable.empty()) text += table(grader, sheet);
    if (const std::string remark = remark_on(sheet); !remark.empty()) {
      text += fmt::format("Note: {}.\n", remark);
    }
    text += counts(sheet);
  }
  return text;
}

std::string sheets_json(const Grader& grader, std::span<const Sheet> sheets, bool strict) {
  Json all = Json::array();
  for (const Sheet& sheet : sheets) all.push_back(json_of(grader, sheet, strict));
  return json_text(sheets.size() == 1 ? all[0] : all);
}

std::string sheets_csv(std::span<const Sheet> sheets, bool strict) {
  std::string text = "file,right,wrong,ungradable,missing,skipped,score,result,remark\n";
  for (const Sheet& sheet : sheets) {
    text += csv_text(sheet.file);
    for (const Verdict verdict : kVerdicts) text += fmt::format(",{}", sheet.count(verdict));
    text += fmt::format(",{},{},{},{}\n", sheet.skipped_lines(), score_of(sheet),
                        result_of(sheet, strict), csv_text(remark_on(sheet)));
  }
  return text;
}

}  // namespace carom
