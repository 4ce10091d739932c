#include "tools/golden_suite.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/format.h>

#include "core/base/errors.hpp"
#include "format/recording.hpp"
#include "format/text/utf8.hpp"
#include "tools/answers.hpp"
#include "tools/difference_report.hpp"
#include "tools/simulation_options.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

void record_case(const GoldenCase& golden, const fs::path& fresh, const GoldenOptions& options) {
  if (golden.scenes.size() > 1) {
    throw InputError("found both " + golden.name + ".txt and " + golden.name +
                     ".toml, expected one scene for each trace");
  }
  const std::shared_ptr<const Scene> scene = open_scene(golden.scenes.front(), options.scene);
  const std::optional<double> until = default_end(*scene);
  if (!until) {
    throw InputError(golden.scenes.front().string() +
                     ": found neither `until` nor a query to end at");
  }
  fs::create_directories(fresh.parent_path());
  record(scene, fresh, {.goal = {.until = *until}, .max_work = options.max_work});
}

/// What is added to a difference from a trace that another engine simulated, in whole or in part.
std::string engine_remark(const TraceReader& accepted) {
  const std::uint32_t version =
      accepted.eras().empty() ? accepted.engine_version() : accepted.eras().front().engine_version;
  if (version == kEngineVersion) return "";
  return fmt::format(" (the golden trace is of engine version {}, and this is version {})", version,
                     kEngineVersion);
}

GoldenResult compare_case(const GoldenCase& golden, const fs::path& fresh,
                          const GoldenOptions& options) {
  const auto damaged = [&](const std::string& message) {
    return GoldenResult{golden.name, Outcome::damaged, message, "", 0, kExitDamaged};
  };
  if (!fs::exists(golden.trace)) {
    return {golden.name, Outcome::missing, "there is no " + golden.trace.string(), "",
            0,           kExitDifferent};
  }
  try {
    const TraceReader accepted(golden.trace);
    if (const std::vector<Damage> damage = accepted.check(); !damage.empty()) {
      return damaged(damage.front().message);
    }
    const TraceReader recorded(fresh);
    const auto report = report_difference({accepted, "golden"}, {recorded, "new"}, options.within);
    if (!report) return {golden.name};
    return {golden.name,     Outcome::changed, report->summary + engine_remark(accepted),
            report->details, report->time,     kExitDifferent};
  } catch (const InputError& error) {
    return damaged(error.what());
  } catch (const DamageError& error) {
    return damaged(error.what());
  }
}

std::optional<GoldenResult> unmet_case(const GoldenCase& golden, const fs::path& fresh) {
  auto [faults, unreached] = check_expectations(TraceReader(fresh));
  faults.insert(faults.end(), unreached.begin(), unreached.end());
  if (faults.empty()) return std::nullopt;
  GoldenResult result{golden.name, Outcome::unmet, faults.front(), "", 0, kExitDifferent};
  for (const std::string& fault : std::span(faults).subspan(1)) result.details += fault + "\n";
  return result;
}

bool xml_allows(char32_t code) {
  return (code >= ' ' || code == '\n' || code == '\t') && code != 0xFFFE && code != 0xFFFF &&
         code != kNotUtf8;
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_code_point(text);
    if (!xml_allows(code)) {
      escaped += '?';
    } else if (std::u32string_view(U"<>&\"").find(code) != std::u32string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(code));
    } else {
      escaped += before.substr(0, before.size() - text.size());
    }
  }
  return escaped;
}

}  // namespace

std::vector<GoldenCase> find_golden_cases(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw InputError(folder.string() + ": found no such folder");
  std::map<std::string, GoldenCase> by_name;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
      continue;
    }
    const bool is_scene = path.extension() == ".txt" || path.extension() == ".toml";
    if (entry->is_directory() || (!is_scene && path.extension() != ".carom")) continue;
    const std::string name = path.lexically_relative(folder).replace_extension().string();
    GoldenCase& golden = by_name[name];
    golden.name = name;
    golden.trace = fs::path(path).replace_extension(".carom");
    if (is_scene) golden.scenes.push_back(path);
  }
  std::vector<GoldenCase> cases;
  cases.reserve(by_name.size());
  for (auto& [name, golden] : by_name) cases.push_back(std::move(golden));
  if (std::ranges::all_of(cases, [](const GoldenCase& golden) { return golden.scenes.empty(); })) {
    throw InputError(folder.string() + ": found no scene, expected NAME.txt or NAME.toml");
  }
  return cases;
}

std::string outcome_name(Outcome outcome) {
  constexpr std::array kNames{"same",     "changed", "unmet", "missing",
                              "orphaned", "damaged", "failed"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

GoldenResult check_golden_case(const GoldenCase& golden, const fs::path& fresh,
                               const GoldenOptions& options) {
  if (golden.scenes.empty()) {
    return {golden.name, Outcome::orphaned, golden.trace.string() + " has no scene", "",
            0,           kExitDifferent};
  }
  GoldenResult result;
  try {
    record_case(golden, fresh, options);
    const std::optional<GoldenResult> unmet = unmet_case(golden, fresh);
    result = unmet ? *unmet : compare_case(golden, fresh, options);
  } catch (const InputError& error) {
    result = {golden.name, Outcome::failed, error.what(), "", 0, kExitBadInput};
  } catch (const std::runtime_error& error) {
    result = {golden.name, Outcome::failed, error.what(), "", 0, kExitDamaged};
  }
  const bool is_of_no_use = result.outcome == Outcome::same || result.outcome == Outcome::failed;
  if (is_of_no_use && is_trace_file(fresh)) fs::remove(fresh);
  return result;
}

std::string junit_report(const std::string& suite, std::span<const GoldenResult> results) {
  std::string cases;
  int failures = 0;
  int errors = 0;
  for (const GoldenResult& result : results) {
    cases += fmt::format(R"(    <testcase classname="{}" name="{}")", xml_text(suite),
                         xml_text(result.name));
    if (result.status == kExitDone) {
      cases += "/>\n";
      continue;
    }
    const bool is_failure = result.status == kExitDifferent;
    ++(is_failure ? failures : errors);
    cases +=
        fmt::format(">\n      <{0} type=\"{1}\" message=\"{2}\">{2}\n{3}</{0}>\n    </testcase>\n",
                    is_failure ? "failure" : "error", outcome_name(result.outcome),
                    xml_text(result.summary), xml_text(result.details));
  }
  const std::string counts =
      fmt::format(R"(tests="{}" failures="{}" errors="{}")", results.size(), failures, errors);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"{1}\" "
      "{0}>\n"
      "{2}  </testsuite>\n</testsuites>\n",
      counts, xml_text(suite), cases);
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '/' || letter == '.' || letter == '_' ||
           letter == '-';
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word)
    quoted += letter == '\'' ? std::string("'\\''") : std::string{letter};
  return quoted + "'";
}

}  // namespace carom
