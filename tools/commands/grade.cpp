#include <fmt/format.h>

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "format/scene/source.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/grading/key.hpp"
#include "tools/grading/remarks.hpp"
#include "tools/grading/report.hpp"
#include "tools/simulation_options.hpp"

namespace carom {
namespace {

/// A file of answers, as far as it could be read.
struct Submission {
  std::string file;
  std::vector<AnswerLine> lines{};
  std::string unreadable{};
  int status = kExitDone;
};

/// Among several, a file that cannot be read must not cost the others their marks.
Submission read_submission(const std::string& path, bool among_several) {
  const auto unreadable = [&](const std::exception& error, int status) {
    tell(error.what());
    return Submission{.file = path, .unreadable = error.what(), .status = status};
  };
  try {
    return {.file = path, .lines = parse_answers(read_bytes(path), path)};
  } catch (const InputError& error) {
    if (!among_several) throw;
    return unreadable(error, kExitBadInput);
  } catch (const IoError& error) {
    if (!among_several) throw;
    return unreadable(error, kExitDamaged);
  }
}

Reference find_reference(const Scene& scene, ReferenceOptions options,
                         const std::optional<std::string>& key_path) {
  ProgressBar bar("rerunning");
  options.on_progress = [&](double done) { bar.show(done); };
  if (!key_path) return make_reference(scene, options);

  const KeyFile key(*key_path, scene, options);
  if (std::optional<Reference> kept = key.load()) return *std::move(kept);
  if (key.exists()) {
    tell("note: " + *key_path + " is not the key of this scene and these options; making it anew");
  }
  Reference reference = make_reference(scene, options);
  key.store(reference);
  return reference;
}

/// Says what would make more of the queries gradable.
void advise(const Reference& reference, double within) {
  const auto held_back =
      std::ranges::count(reference.answers, Doubt::tolerance, &ReferenceAnswer::doubt);
  if (held_back > 0 && reference.tolerance) {
    tell(
        fmt::format("note: {} of the queries need a tighter tolerance than {}; a larger --max-work "
                    "may afford it",
                    held_back, one_digit_text(*reference.tolerance)));
  } else if (std::ranges::none_of(reference.answers, [within](const ReferenceAnswer& answer) {
               return answer.is_gradable(within);
             })) {
    tell(
        "note: none of the scene's queries is gradable; `carom trust` shows how long digits last, "
        "and `carom generate exam` makes a scene whose queries all are");
  }
}

void warn_of(const Sheet& sheet, bool strict) {
  const auto warn = [strict](const std::string& message) {
    tell(strict ? message + " (a failure with --strict)" : "warning: " + message);
  };
  if (!sheet.skipped.empty()) {
    const std::size_t more = sheet.skipped_lines() - 1;
    warn(fmt::format("{}:{}: {}; skipped it{}", sheet.file, sheet.skipped[0].first,
                     sheet.skipped[0].fault, more > 0 ? fmt::format(" and {} more", more) : ""));
  }
  if (sheet.is_ungraded()) warn(sheet.file + ": " + remark_on(sheet));
}

ReferenceOptions reference_options(const Arguments& arguments) {
  ReferenceOptions options{.max_work = max_work(arguments)};
  options.within = arguments.positive_number("--within").value_or(options.within);
  if (arguments.has("--max-work")) options.budget = options.max_work.units;
  return options;
}

int run(const Arguments& arguments) {
  const std::string scene_path = *arguments.text("SCENE");
  const std::span<const std::string> paths = arguments.texts("ANSWERS");
  const ReferenceOptions options = reference_options(arguments);
  const bool strict = arguments.has("--strict");
  if (std::ranges::count(paths, "-") + (scene_path == "-" ? 1 : 0) > 1) {
    throw InputError("found - twice, expected at most one of SCENE and ANSWERS on standard input");
  }
  if (arguments.has("--csv") && arguments.has("--json")) {
    throw InputError("found both --csv and --json, expected at most one");
  }
  const auto scene = open_scene(scene_path, apply_simulation_options(arguments));
  if (scene->queries.empty()) throw InputError(scene_path + ": found no queries to grade");

  // A name that is mistyped is told before the long part.
  Submission submission = read_submission(paths[0], paths.size() > 1);
  const Reference reference = find_reference(*scene, options, arguments.text("--key"));
  advise(reference, options.within);
  const Grader grader(*scene, reference, options.within);
  std::vector<Sheet> sheets;
  int status = kExitDone;
  for (const std::string& path : paths) {
    if (!sheets.empty()) submission = read_submission(path, true);
    Sheet& sheet = sheets.emplace_back(mark_lines(grader, path, submission.lines));
    sheet.unreadable = submission.unreadable;
    warn_of(sheet, strict);
    status =
        std::max({status, submission.status, sheet.passes(strict) ? kExitDone : kExitDifferent});
  }
  print(arguments.has("--csv")    ? sheets_csv(sheets, strict)
        : arguments.has("--json") ? sheets_json(grader, sheets, strict)
                                  : sheets_text(grader, sheets));
  return status;
}

}  // namespace

Command grade_command() {
  const std::vector<Option> own{
      {.name = "SCENE", .help = "The scene, with its queries", .required = true},
      {.name = "ANSWERS",
       .help = "Files with a line `x y vx vy` for each query; - is standard input",
       .required = true,
       .repeats = true},
      {"--within", "E",
       "The error allowed, as a fraction of the world's size and of the typical speed (default: "
       "1e-6)"},
      {"--csv", "", "Print a score sheet, with a row for each file"},
      {"--json", "", "Print JSON"},
      {"--key", "FILE",
       "Keep the reference in FILE, and use it again while the scene and the options are the same"},
      max_work_option()};
  return {.name = "grade",
          .summary = "Mark other programs' answers right, wrong or ungradable",
          .details =
              "An answer is ungradable where chaos, or a collision at the time of the query, lets "
              "right "
              "programs differ. The exit status is 1 if any is wrong or missing; with --strict, "
              "also if "
              "a line is no answer or nothing could be graded.",
          .options = own + simulation_options(),
          .examples = {{"java Main < gas.txt | carom grade gas.txt -", "Grade a program"},
                       {"carom grade gas.txt out.txt --within 1e-3 --json", "More kindly, as JSON"},
                       {"carom grade exam.txt answers/* --key exam.key --csv", "Grade a class"}},
          .gives_verdict = true,
          .run = run};
}

}  // namespace carom
