#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/measure/gas.hpp"
#include "core/measure/quantities.hpp"

namespace carom {
namespace {

constexpr std::size_t kDefaultBins = 64;

/// Counts of speeds. Unless its range is given, that grows to hold them all.
class SpeedHistogram {
 public:
  SpeedHistogram(std::size_t bins, std::optional<double> range)
      : counts_(bins), range_(range.value_or(0)), grows_(!range) {}

  /// Before speeds up to `top` are added.
  void make_room(double top) {
    constexpr double kHeadroom = 1.5;
    if (!grows_ || top == 0) return;
    if (range_ == 0) {  // A multiple of a quarter of a power of two, so that the edges are short.
      const double unit = std::ldexp(0.25, std::ilogb(top));
      range_ = unit * std::ceil(kHeadroom * top / unit);
    }
    for (; top >= range_; range_ *= 2) {
      for (std::size_t bin = 1; bin < counts_.size(); ++bin)
        counts_[bin / 2] += std::exchange(counts_[bin], 0);
    }
  }

  void add(double speed) {
    ++total_;
    const double place = speed / width();
    if (place < static_cast<double>(counts_.size())) ++counts_[static_cast<std::size_t>(place)];
  }

  [[nodiscard]] std::size_t size() const { return counts_.size(); }
  [[nodiscard]] double width() const {
    return (range_ > 0 ? range_ : 1) / static_cast<double>(counts_.size());
  }
  [[nodiscard]] double total() const { return total_; }
  [[nodiscard]] double density(std::size_t bin) const { return counts_[bin] / total_ / width(); }

 private:
  std::vector<double> counts_;
  double range_;  ///< 0 for as long as nothing has moved.
  bool grows_;
  double total_ = 0;
};

}  // namespace

Measured measure_speeds(Playhead& run, const std::vector<double>& times,
                        const MeasureRequest& request) {
  const bool drifts = is_adrift(run.scene());
  SpeedHistogram histogram(request.bins.value_or(kDefaultBins), request.range);
  std::vector<double> appearances(run.scene().bodies.size());
  std::vector<double> speeds;
  Heat total;
  for (const double time : times) {
    run.advance(time);
    speeds.clear();
    run.for_gas([&](BodyId id, const Body&, const BodyState& state) {
      speeds.push_back(length(state.velocity));
      ++appearances[id];
    });
    if (speeds.empty()) continue;
    histogram.make_room(std::ranges::max(speeds));
    for (const double speed : speeds) histogram.add(speed);
    const Heat heat = heat_of(run, drifts);
    total.energy += heat.energy;
    total.free_bodies += heat.free_bodies;
  }

  std::map<double, double> shares;  // By mass.
  for (BodyId id = 0; id < appearances.size(); ++id) {
    if (appearances[id] > 0)
      shares[run.scene().bodies[id].mass] += appearances[id] / histogram.total();
  }
  const double temperature = total.temperature();
  const auto share_above = [&](double speed) {
    double sum = 0;
    for (const auto& [mass, share] : shares)
      sum += share * std::exp(-mass * speed * speed / (2 * temperature));
    return sum;
  };
  const double width = histogram.width();
  std::vector<double> middles, densities, maxwell;
  double above = 1;
  for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
    const double next = share_above(static_cast<double>(bin + 1) * width);
    middles.push_back((static_cast<double>(bin) + 0.5) * width);
    densities.push_back(histogram.density(bin));
    maxwell.push_back((std::exchange(above, next) - next) / width);
    run.keep_telling();
  }
  return {.values = {{"temperature", temperature}},
          .columns = {{"speed", std::move(middles)},
                      {"density", std::move(densities)},
                      {"maxwell", std::move(maxwell)}}};
}

}  // namespace carom
