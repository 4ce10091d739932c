#include "core/measure/measure.hpp"

#include <algorithm>
#include <cmath>

#include "core/audit/walk.hpp"
#include "core/base/errors.hpp"
#include "core/measure/gas.hpp"
#include "core/measure/quantities.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

constexpr std::size_t kDefaultSteps = 100;
constexpr double kMostSamples = 1e7;
constexpr std::size_t kMostBins = 1'000'000;

[[noreturn]] void refuse(const std::string& name, double value, const std::string& expected) {
  throw InputError("found " + name + " = " + number_text(value) + ", expected " + expected);
}

std::vector<double> even_times(double from, double until, std::size_t steps) {
  std::vector<double> times;
  for (std::size_t k = 0; k < steps && from < until; ++k) {
    times.push_back(from + (until - from) * static_cast<double>(k) / static_cast<double>(steps));
  }
  times.push_back(until);
  return times;
}

/// They are counted in the step's last decimal place, so that three steps of 0.1 make 0.3.
std::vector<double> stepped_times(double from, double until, double step) {
  if ((until - from) / step > kMostSamples) {
    refuse("every", step, "a step that makes at most " + number_text(kMostSamples) + " samples");
  }
  double unit = 1;
  while (unit < 1e15 && std::round(step * unit) / unit != step) unit *= 10;
  const double units = unit < 1e15 ? std::round(step * unit) : step * unit;
  std::vector<double> times{from};
  while (times.size() <= static_cast<std::size_t>(kMostSamples)) {
    const double next = (from * unit + units * static_cast<double>(times.size())) / unit;
    if (next > until) break;
    times.push_back(std::max(next, times.back()));
  }
  return times;
}

std::vector<double> sample_times(const MeasureRequest& request, double until) {
  const bool needs_span =
      request.quantity == Quantity::pressure || request.quantity == Quantity::msd;
  if (request.from > until || (needs_span && request.from == until)) {
    refuse("from", request.from, "a time before the measurement's end at " + number_text(until));
  }
  if (request.every) return stepped_times(request.from, until, *request.every);
  return even_times(request.from, until,
                    request.quantity == Quantity::pressure ? kPressureBlocks : kDefaultSteps);
}

Measured measure_at(Playhead& run, const std::vector<double>& times,
                    const MeasureRequest& request) {
  Measured found;
  switch (request.quantity) {
    case Quantity::pressure:
      found = measure_pressure(run, times);
      break;
    case Quantity::temperature:
      found = measure_temperature(run, times);
      break;
    case Quantity::speeds:
      found = measure_speeds(run, times, request);
      break;
    case Quantity::rdf:
      found = measure_rdf(run, times, request);
      break;
    case Quantity::msd:
      found = measure_msd(run, times);
      break;
  }
  found.values.insert(found.values.begin(), {{"from", times.front()}, {"until", times.back()}});
  return found;
}

}  // namespace

Quantity quantity_named(std::string_view name) {
  const auto* found = std::ranges::find(kQuantityNames, name);
  if (found != kQuantityNames.end()) return static_cast<Quantity>(found - kQuantityNames.begin());
  throw InputError("found the measurement \"" + std::string(name) +
                   "\", expected pressure, temperature, speeds, rdf or msd");
}

std::vector<std::string> value_names(Quantity quantity) {
  if (quantity == Quantity::speeds) return {"from", "until", "temperature"};
  if (quantity != Quantity::pressure) return {"from", "until"};
  return {"from",        "until",    "bodies",         "area_fraction",   "collisions",
          "temperature", "pressure", "pressure_error", "compressibility", "compressibility_error"};
}

void check_request(const MeasureRequest& request) {
  const auto require_time = [](const char* name, double time) {
    if (!(time >= 0 && time < kInfinity)) refuse(name, time, "a finite time from 0 on");
  };
  const auto require_positive = [](const char* name, double value) {
    if (!(value > 0 && value < kInfinity)) refuse(name, value, "a finite number above 0");
  };
  require_time("from", request.from);
  require_time("until", request.until.value_or(0));
  require_positive("every", request.every.value_or(1));
  require_positive("range", request.range.value_or(1));
  if (request.bins && (*request.bins == 0 || *request.bins > kMostBins)) {
    refuse("bins", static_cast<double>(*request.bins), "1 to " + std::to_string(kMostBins));
  }
  if (request.every && request.quantity == Quantity::pressure) {
    refuse("every", *request.every, "none for a pressure, which counts every collision");
  }
  if ((request.bins || request.range) && request.quantity != Quantity::speeds &&
      request.quantity != Quantity::rdf) {
    throw InputError("found bins or a range for " + name_of(request.quantity) +
                     ", expected them only for the histograms, speeds and rdf");
  }
  if (request.until) static_cast<void>(sample_times(request, *request.until));
}

Measured measure_run(const ChunkSource& run, const MeasureRequest& request) {
  check_request(request);
  require_measurable(run.scene(), request.quantity);
  if (request.until.value_or(0) > run.end_time()) {
    refuse("until", request.until.value_or(0),
           "at most " + number_text(run.end_time()) + ", where the trace ends");
  }
  const std::vector<double> times =
      sample_times(request, request.until ? *request.until : last_time(run));
  Playhead playhead(run, times.front(), times.back(), request.on_progress);
  return measure_at(playhead, times, request);
}

Measured measure_scene(const std::shared_ptr<const Scene>& scene, const MeasureRequest& request) {
  check_request(request);
  require_measurable(*scene, request.quantity);
  const std::optional<double> until = request.until ? request.until : default_end(*scene);
  if (!until) {
    throw InputError(
        "the scene has neither `until` nor a query to end at, so the measurement needs an until");
  }
  const std::vector<double> times = sample_times(request, *until);
  SimulatedRun run(scene, times.back(), request.max_work);
  Playhead playhead(run, request.on_progress);
  return measure_at(playhead, times, request);
}

}  // namespace carom
