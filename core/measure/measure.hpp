#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/engine/work_limit.hpp"
#include "core/history/chunk.hpp"

// Measurements of a gas. docs/measure.md defines each.

namespace carom {

enum class Quantity : std::uint8_t { pressure, temperature, speeds, rdf, msd };

inline constexpr auto kQuantityNames =
    std::to_array<std::string_view>({"pressure", "temperature", "speeds", "rdf", "msd"});

[[nodiscard]] inline std::string name_of(Quantity quantity) {
  return std::string(kQuantityNames.at(static_cast<std::size_t>(quantity)));
}

/// Throws InputError for any other name.
[[nodiscard]] Quantity quantity_named(std::string_view name);

struct MeasureRequest {
  Quantity quantity = Quantity::pressure;
  double from = 0;
  std::optional<double> until{};      ///< Unset, the end of the run or of the scene.
  std::optional<double> every{};      ///< The time between samples; not of a pressure.
  std::optional<std::size_t> bins{};  ///< Of a histogram.
  std::optional<double> range{};      ///< Where its last bin ends.
  MaxWork max_work{};
  /// Called many times a second with the fraction done. What it throws ends the measurement.
  std::function<void(double)> on_progress{};
};

/// What a measurement found: single values, and a table.
struct Measured {
  using Value = std::pair<std::string, double>;
  using Column = std::pair<std::string, std::vector<double>>;

  /// Those of `value_names`. One that is not known is not-a-number.
  std::vector<Value> values{};
  std::vector<Column> columns{};  ///< Of one length. The first is what the others depend on.
  std::vector<std::string> warnings{};
};

[[nodiscard]] std::vector<std::string> value_names(Quantity quantity);

/// Throws InputError for a request that suits no scene.
void check_request(const MeasureRequest& request);

// Both give the same bits for the same run, in memory that does not grow with its length. They
// throw InputError with the reason where the quantity means nothing in the scene.

/// Also throws DamageError.
[[nodiscard]] Measured measure_run(const ChunkSource& run, const MeasureRequest& request);

/// Simulates a valid scene, and throws as `WorkLimit::advance` does.
[[nodiscard]] Measured measure_scene(const std::shared_ptr<const Scene>& scene,
                                     const MeasureRequest& request);

}  // namespace carom
