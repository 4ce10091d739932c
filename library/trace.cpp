#include <algorithm>

#include "core/numbers/number_text.hpp"
#include "core/scene/expectations.hpp"
#include "format/trace/trace_reader.hpp"

// Last: see there.
#include "library/bridge.hpp"

namespace carom::api {

struct Trace::Data {
  explicit Data(const std::string& path) : reader(path), replay(reader) {}

  void check_not_cut_before(double time) const {
    if (time > reader.end_time() && !reader.finished()) {
      throw Error(Error::Kind::damage, reader.damage().back().message);
    }
  }

  /// Seeks, and throws unless the body is in the world then.
  BodyId present_at(double time, std::size_t body) {
    const BodyId id = checked_id(reader.scene(), body);
    seek(time);
    if (!replay.is_present(id))
      throw Error(Error::Kind::input, absence_text(reader.scene(), id, time));
    return id;
  }

  void seek(double time) {
    check_not_cut_before(time);
    with_public_errors([&] { replay.seek(time); });
  }

  TraceReader reader;
  Replay replay;
};

Trace::Trace(const std::string& path)
    : data_(with_public_errors([&] { return std::make_unique<Data>(path); })) {}
Trace::Trace(Trace&&) noexcept = default;
Trace& Trace::operator=(Trace&&) noexcept = default;
Trace::~Trace() = default;

std::size_t Trace::body_count() const { return data_->reader.scene().bodies.size(); }

std::uint64_t Trace::event_count() const {
  const std::span<const ChunkInfo> chunks = data_->reader.chunks();
  return chunks.empty() ? 0 : chunks.back().progress.listed;
}

double Trace::end_time() const { return data_->reader.end_time(); }

bool Trace::finished() const { return data_->reader.finished(); }

bool Trace::contains(double time, std::size_t body) {
  data_->seek(time);
  return body < body_count() && data_->replay.is_present(static_cast<BodyId>(body));
}

State Trace::state(double time, std::size_t body) {
  const BodyId id = data_->present_at(time, body);
  return to_public(data_->replay.state(id));
}

Trace::Rotation Trace::rotation(double time, std::size_t body) {
  const BodyId id = data_->present_at(time, body);
  const auto [angle, spin] = data_->replay.rotation(id);
  return {angle, spin};
}

std::vector<State> Trace::states(double time) {
  data_->seek(time);
  std::vector<State> all;
  all.reserve(body_count());
  for (BodyId body = 0; body < body_count(); ++body) {
    all.push_back(to_public(data_->replay.is_present(body) ? data_->replay.state(body) : kAbsent));
  }
  return all;
}

void Trace::walk_events(const std::function<bool(const Event&)>& visit, double from, double to) {
  if (!(from <= to)) {
    throw Error(Error::Kind::input, "found from = " + number_text(from) + " and to = " +
                                        number_text(to) + ", expected them in order");
  }
  with_public_errors([&] {
    Replay walker(data_->reader);
    constexpr std::uint32_t kStepsBetweenCalls = 1U << 15;
    walker.rewind(from);
    const double span = std::min(to, end_time()) - from;
    for (std::uint32_t steps = 1; const std::optional<ReplayedEvent> replayed = walker.step(to);
         ++steps) {
      if (steps % kStepsBetweenCalls == 0)
        tell_progress(span > 0 ? (replayed->time - from) / span : 0);
      if (!is_listed(replayed->event.kind()) || replayed->time < from) continue;
      if (!visit(to_public(data_->reader.scene(), *replayed))) return;
    }
    data_->check_not_cut_before(to);
  });
}

Measurement Trace::measure(std::string_view what, const Measurement::Options& options) {
  data_->check_not_cut_before(options.until.value_or(kInfinity));
  return with_public_errors(
      [&] { return to_public(measure_run(data_->reader, to_engine(what, options))); });
}

}  // namespace carom::api
