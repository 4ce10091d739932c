#include "format/trace/waves.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/base/parallel.hpp"

namespace carom {
namespace {

constexpr std::size_t kLeastEvents = 4096;
constexpr std::uint32_t kLeastBodies = 32768;

/// One thread keeps up with an event loop that has no more than this many.
constexpr std::size_t kMostThreadsWithoutWaves = 2;

/// A thread takes this many events of a wave at a time.
constexpr std::size_t kShare = 512;

/// Bodies whose indices differ by a multiple of this count as one, which only makes more waves.
constexpr std::uint32_t kBodyClasses = 1U << 17;

/// The numbers of the events, wave by wave. Each is in the wave after the last that had one of its
/// bodies.
struct Waves {
  explicit Waves(std::span<const EventHead> heads) : order(heads.size()) {
    std::vector<std::uint32_t> next_wave(kBodyClasses);
    std::vector<std::uint32_t> wave_of(heads.size());
    for (std::size_t k = 0; k < heads.size(); ++k) {
      std::uint32_t& first = next_wave[heads[k].first % kBodyClasses];
      std::uint32_t& other = next_wave[heads[k].other() % kBodyClasses];
      wave_of[k] = std::max(first, other);
      first = other = wave_of[k] + 1;
      if (ends.size() == wave_of[k]) ends.push_back(0);
      ++ends[wave_of[k]];
    }
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    for (std::uint32_t k = 0; k < heads.size(); ++k) order[ends[wave_of[k]]++] = k;
  }

  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> ends;
};

struct WaveReplay {
  /// Of at most `kShare` events that share no body.
  void run(std::span<const std::uint32_t> numbers) {
    std::array<EventHead, kShare> own;
    std::ranges::transform(numbers, own.begin(), [this](std::uint32_t k) { return heads[k]; });
    // Its spare lanes must not read a body that another thread moves.
    PairBatch batch;
    batch.firsts.fill(own[0].first);
    batch.seconds.fill(own[0].first);
    for (std::span<EventHead> left = std::span(own).first(numbers.size()); !left.empty();) {
      const std::span<EventHead> taken = begin_batch(left, batch);
      left = left.subspan(taken.size());
      imply_meetings(context.scene->world, context.arcs, span, batch);
      context.prefetch_bodies(left, taken.size());
      for (std::size_t k = 0; k < taken.size(); ++k) {
        const double meeting = std::exchange(batch.offsets[k], events[numbers[k]].offset);
        implied[numbers[k]].offset = context.implied_offset(taken[k], meeting, span);
      }
      advance_all(context.arcs, batch);
      for (const std::uint32_t number : numbers.first(taken.size())) change(number);
      numbers = numbers.subspan(taken.size());
    }
  }

  void change(std::uint32_t number) {
    const Event& event = events[number];
    if (const auto* bounce = event.as<Bounce>()) {
      implied[number].push = implied_push(context.arcs, event.first, bounce->second);
      context.arcs.change(event.first, *bounce);
      return;
    }
    if (const auto* impact = event.as<Impact>()) {
      implied[number].impact = context.implied_impact(event.first, *impact);
    }
    context.arcs.apply(event, {}, spins.subspan(first_spins[number], event.spin_count));
  }

  StretchContext& context;
  std::span<const EventHead> heads;
  std::span<const Event> events;
  std::span<const double> spins;
  double span = 0;
  std::vector<std::uint32_t> first_spins;
  std::vector<Implication> implied;
};

}  // namespace

bool is_worth_sharing(std::span<const Event> events, std::uint32_t bodies) {
  return events.size() >= kLeastEvents && bodies >= kLeastBodies;
}

bool suits_waves(std::span<const Event> events, std::uint32_t bodies) {
  const auto is_simple = [](const Event& event) {
    return event.as<Impact>() != nullptr ||
           (event.spin_count == 0 &&
            (event.as<Bounce>() != nullptr || event.as<Reflection>() != nullptr ||
             event.as<Wrap>() != nullptr));
  };
  return is_worth_sharing(events, bodies) && usable_threads() > kMostThreadsWithoutWaves &&
         std::ranges::all_of(events, is_simple);
}

std::vector<Implication> replay_in_waves(StretchContext& context, std::span<const EventHead> heads,
                                         std::span<const Event> events,
                                         std::span<const double> spins, double span) {
  WaveReplay replay{context,
                    heads,
                    events,
                    spins,
                    span,
                    std::vector<std::uint32_t>(events.size()),
                    std::vector<Implication>(events.size())};
  for (std::size_t k = 1; k < events.size() && !spins.empty(); ++k) {
    replay.first_spins[k] = replay.first_spins[k - 1] + events[k - 1].spin_count;
  }
  const Waves waves(heads);
  std::size_t begin = 0;
  for (const std::size_t end : waves.ends) {
    const std::span<const std::uint32_t> wave = std::span(waves.order).subspan(begin, end - begin);
    parallel_for((wave.size() - 1) / kShare + 1, [&](std::size_t share) {
      const std::span<const std::uint32_t> rest = wave.subspan(share * kShare);
      replay.run(rest.first(std::min(rest.size(), kShare)));
    });
    begin = end;
  }
  return std::move(replay.implied);
}

}  // namespace carom
