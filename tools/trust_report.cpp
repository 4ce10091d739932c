#include "tools/trust_report.hpp"

#include <fmt/format.h>

#include "core/numbers/number_text.hpp"
#include "tools/cells.hpp"
#include "tools/json.hpp"

namespace carom {
namespace {

std::string advice(const TrustReport& report) {
  if (!report.better_tolerance) return "";
  std::string text =
      fmt::format("carom's own tolerance costs digits; --tolerance {} wins them back",
                  one_digit_text(*report.better_tolerance));
  if (report.horizon && !report.chaos_horizon) {
    text += ", and some then last to t=" + number_text(report.end);
  } else if (report.horizon < report.chaos_horizon) {
    text += fmt::format(", and some then last to about t={:.3g}", *report.chaos_horizon);
  }
  return text + ".\n";
}

}  // namespace

std::string trust_text(const Scene& scene, const TrustReport& report) {
  constexpr std::string_view kRow = "{:>20} {:>7} {:>7} {:>15} {:>15} {:>14} {:>13}\n";
  std::string text;
  if (!scene.queries.empty()) {
    text = fmt::format(kRow, "time", "body", "digits", "position error", "velocity error",
                       "lost to chaos", "to tolerance");
  }
  for (std::size_t index = 0; index < scene.queries.size(); ++index) {
    const TrustedAnswer& answer = report.answers[index];
    const auto cell = [&](int digits) { return answer.exists ? std::to_string(digits) : "-"; };
    text += fmt::format(kRow, number_text(scene.queries[index].time), scene.queries[index].body,
                        cell(answer.digits), error_text(answer.error.position),
                        error_text(answer.error.velocity), cell(answer.lost_to_chaos()),
                        cell(answer.lost_to_tolerance));
  }
  text += advice(report);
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
    const auto cell = [&](int digits) { return answer.exists ? Json(digits) : Json(); };
    queries.push_back({{"time", scene.queries[index].time},
                       {"body", scene.queries[index].body},
                       {"digits", cell(answer.digits)},
                       {"position_error", answer.error.position},
                       {"velocity_error", answer.error.velocity},
                       {"digits_lost_to_chaos", cell(answer.lost_to_chaos())},
                       {"digits_lost_to_tolerance", cell(answer.lost_to_tolerance)}});
  }
  return json_text({{"horizon", or_null(report.horizon)},
                    {"chaos_horizon", or_null(report.chaos_horizon)},
                    {"end", report.end},
                    {"better_tolerance", or_null(report.better_tolerance)},
                    {"queries", queries}});
}

}  // namespace carom
