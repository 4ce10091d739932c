#include <bit>
#include <utility>

#include "format/trace/columns.hpp"
#include "format/trace/messages.hpp"
#include "format/trace/stored_event.hpp"

namespace carom {
namespace {

using WireEpochs = wire::Stretch::Epochs;
using WireEvents = wire::Stretch::Events;

// The limits of the format. A constant column takes no room, so without them a few bytes could
// claim any amount of memory.
constexpr std::uint64_t kMaxEpochs = 1U << 20;
std::uint64_t max_events(std::size_t bodies) { return (1U << 21) + 16 * bodies; }
std::uint64_t max_vectors(std::size_t bodies) { return (1U << 22) + 48 * bodies; }
std::uint64_t max_engine_state(std::size_t bodies) { return (1U << 22) + 64 * bodies; }

// An epoch's form.
constexpr unsigned kTermCountBits = 0x3F;
constexpr unsigned kCompensatedBit = 0x40;
constexpr unsigned kKicksBit = 0x80;

constexpr bool has_change_x(EventKind kind) {
  return kind != EventKind::reflect && kind != EventKind::wrap && kind != EventKind::renew;
}
constexpr bool has_change_y(EventKind kind) {
  return kind != EventKind::bounce && has_change_x(kind);
}

/// What is taken off `second` before it is stored. Neighbours often have near indices.
constexpr std::uint32_t second_base(EventKind kind, BodyId first) {
  return kind == EventKind::bounce ? first.index() : 0;
}

struct EpochTotals {
  std::uint64_t kicks = 0;
  std::uint64_t terms = 0;
};

template <class Error>
void check_totals(EpochTotals totals, std::size_t bodies) {
  check_count<Error>(totals.kicks + totals.terms, max_vectors(bodies), "kicks and terms of epochs");
}

void write_joined(wire::Vectors::Builder target, const std::vector<Epoch>& epochs,
                  std::vector<Vec2> Epoch::* field, std::size_t total, MessageWriter& writer) {
  std::vector<std::uint64_t> values(total);
  for (const int axis : {0, 1}) {
    std::uint64_t* value = values.data();
    for (const Epoch& epoch : epochs) {
      for (const Vec2& vector : epoch.*field) *value++ = std::bit_cast<std::uint64_t>(vector[axis]);
    }
    writer.column(axis == 0 ? target.initX() : target.initY(), values);
  }
}

void read_joined(wire::Vectors::Reader source, std::vector<Epoch>& epochs,
                 std::vector<Vec2> Epoch::* field, std::size_t total, ColumnReader& reader) {
  for (const int axis : {0, 1}) {
    const std::uint64_t* value =
        reader.values(axis == 0 ? source.getX() : source.getY(), total).data();
    for (Epoch& epoch : epochs) {
      for (Vec2& vector : epoch.*field) vector[axis] = std::bit_cast<double>(*value++);
    }
  }
}

void write_epochs(WireEpochs::Builder target, const std::vector<Epoch>& epochs, std::size_t bodies,
                  EpochTotals totals, MessageWriter& writer) {
  writer.bytes(target.initForms(epochs.size()), epochs, [bodies](const Epoch& epoch) {
    return (epoch.kicks.empty() ? 0 : kKicksBit) | (epoch.compensated ? kCompensatedBit : 0) |
           (bodies == 0 ? 0 : epoch.terms.size() / bodies);
  });
  writer.column(target.initPositions(), epochs, &Epoch::events_before);
  writer.column(target.initElapsed(), epochs, &Epoch::elapsed);
  writer.column(target.initStartsHigh(), epochs, [](const Epoch& e) { return e.start.high; });
  writer.column(target.initStartsLow(), epochs, [](const Epoch& e) { return e.start.low; });
  if (totals.kicks > 0) {
    write_joined(target.initKicks(), epochs, &Epoch::kicks, totals.kicks, writer);
  }
  if (totals.terms > 0) {
    write_joined(target.initTerms(), epochs, &Epoch::terms, totals.terms, writer);
  }
}

std::vector<Epoch> read_epochs(WireEpochs::Reader source, std::size_t bodies,
                               ColumnReader& reader) {
  const capnp::Data::Reader forms = source.getForms();
  check_count<DamageError>(forms.size(), kMaxEpochs, "epochs");
  const auto kicks_of = [bodies](unsigned form) { return (form & kKicksBit) != 0 ? bodies : 0; };
  const auto terms_of = [bodies](unsigned form) { return (form & kTermCountBits) * bodies; };
  EpochTotals totals;
  for (const unsigned form : forms) {
    totals.kicks += kicks_of(form);
    totals.terms += terms_of(form);
  }
  check_totals<DamageError>(totals, bodies);

  std::vector<Epoch> epochs(forms.size());
  for (std::size_t i = 0; i < epochs.size(); ++i) {
    epochs[i].kicks.resize(kicks_of(forms[i]));
    epochs[i].terms.resize(terms_of(forms[i]));
    epochs[i].compensated = (forms[i] & kCompensatedBit) != 0;
  }
  reader.column(source.getPositions(), epochs, &Epoch::events_before);
  reader.column(source.getElapsed(), epochs, &Epoch::elapsed);
  reader.column(source.getStartsHigh(), epochs, [](Epoch& e) -> double& { return e.start.high; });
  reader.column(source.getStartsLow(), epochs, [](Epoch& e) -> double& { return e.start.low; });
  read_joined(source.getKicks(), epochs, &Epoch::kicks, totals.kicks, reader);
  read_joined(source.getTerms(), epochs, &Epoch::terms, totals.terms, reader);
  return epochs;
}

void write_events(WireEvents::Builder target, const Stretch& stretch, MessageWriter& writer) {
  const std::vector<Event>& events = stretch.events;
  std::vector<EventKind> kinds(events.size());
  std::vector<std::uint64_t> seconds(events.size());
  std::vector<std::uint64_t> xs;
  std::vector<std::uint64_t> ys;
  xs.reserve(events.size());
  for (std::size_t i = 0; i < events.size(); ++i) {
    const StoredContents stored = to_stored(events[i].contents);
    kinds[i] = stored.kind;
    seconds[i] = stored.second - second_base(stored.kind, events[i].first);
    if (has_change_x(stored.kind)) xs.push_back(std::bit_cast<std::uint64_t>(stored.change.x));
    if (has_change_y(stored.kind)) ys.push_back(std::bit_cast<std::uint64_t>(stored.change.y));
  }
  writer.bytes(target.initKinds(events.size()), kinds, std::identity{});
  std::uint64_t before = 0;
  writer.column(target.initOffsetSteps(), events, [&before](const Event& event) {
    const auto bits = std::bit_cast<std::uint64_t>(event.offset);
    return bits - std::exchange(before, bits);
  });
  writer.column(target.initFirsts(), events, &Event::first);
  writer.column(target.initSeconds(), seconds);
  if (!xs.empty()) writer.column(target.initChangesX(), xs);
  if (!ys.empty()) writer.column(target.initChangesY(), ys);
  if (!stretch.terms.empty()) writer.vectors(target.initTerms(), stretch.terms);
  if (stretch.spins.empty()) return;
  writer.column(target.initSpinCounts(), events, &Event::spin_count);
  writer.column(target.initSpins(), stretch.spins, std::identity{});
}

void read_spins(WireEvents::Reader source, std::size_t bodies, Stretch& stretch,
                ColumnReader& reader) {
  reader.column(source.getSpinCounts(), stretch.events, &Event::spin_count);
  std::uint64_t count = 0;
  for (const Event& event : stretch.events) count += event.spin_count;
  check_count<DamageError>(count, max_vectors(bodies), "spins of events");
  stretch.spins.resize(count);
  reader.column(source.getSpins(), stretch.spins, std::identity{});
}

void read_events(WireEvents::Reader source, std::size_t bodies, Stretch& stretch,
                 ColumnReader& reader) {
  const capnp::Data::Reader kinds = source.getKinds();
  check_count<DamageError>(kinds.size(), max_events(bodies), "events");
  std::size_t x_count = 0;
  std::size_t y_count = 0;
  for (const std::uint8_t kind : kinds) {
    x_count += has_change_x(EventKind{kind}) ? 1 : 0;
    y_count += has_change_y(EventKind{kind}) ? 1 : 0;
  }
  std::vector<BodyId> firsts(kinds.size());
  std::vector<std::uint32_t> seconds(kinds.size());
  std::vector<double> xs(x_count);
  std::vector<double> ys(y_count);
  reader.column(source.getFirsts(), firsts, std::identity{});
  reader.column(source.getSeconds(), seconds, std::identity{});
  reader.column(source.getChangesX(), xs, std::identity{});
  if (y_count > 0) reader.column(source.getChangesY(), ys, std::identity{});
  const std::span<const std::uint64_t> steps = reader.values(source.getOffsetSteps(), kinds.size());

  const double* x = xs.data();
  const double* y = ys.data();
  std::uint64_t offset = 0;
  std::uint64_t terms = 0;
  stretch.events.reserve(kinds.size());
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    const EventKind kind{kinds[i]};
    const Vec2 change{has_change_x(kind) ? *x++ : 0, has_change_y(kind) ? *y++ : 0};
    Event& event = stretch.events.emplace_back();
    event.offset = std::bit_cast<double>(offset += steps[i]);
    event.first = firsts[i];
    if (!from_stored({kind, seconds[i] + second_base(kind, firsts[i]), change}, event.contents)) {
      throw DamageError("found event " + std::to_string(i) +
                        " with an unknown kind, or a second that its kind cannot have");
    }
    terms += event.term_count();
  }
  if (source.hasSpinCounts()) read_spins(source, bodies, stretch, reader);
  if (y_count == 0 && terms == 0) return;
  check_count<DamageError>(terms, max_vectors(bodies), "terms of events");
  stretch.terms.resize(terms);
  reader.vectors(source.getTerms(), stretch.terms);
}

}  // namespace

Payload encode_chunk(Keyframe keyframe, std::size_t bodies, Packer& packer) {
  check_count<IoError>(keyframe.engine_state.size(), max_engine_state(bodies),
                       "numbers of engine state");
  MessageWriter writer(10 * bodies + keyframe.engine_state.size());
  auto target = writer.root<wire::Keyframe>();
  target.setTimeHigh(keyframe.time.high);
  target.setTimeLow(keyframe.time.low);
  writer.vectors(target.initPositions(), std::exchange(keyframe.positions, {}));
  writer.vectors(target.initResidues(), std::exchange(keyframe.residues, {}));
  writer.vectors(target.initVelocities(), std::exchange(keyframe.velocities, {}));
  target.setCarryCount(static_cast<std::uint32_t>(keyframe.engine_state.size()));
  writer.column(target.initCarry(), std::exchange(keyframe.engine_state, {}), std::identity{});
  if (!keyframe.velocity_residues.empty()) {
    writer.vectors(target.initVelocityResidues(), keyframe.velocity_residues);
  }
  if (!keyframe.rotations.empty()) {
    writer.column(target.initAngles(), keyframe.rotations, &Rotation::angle);
    writer.column(target.initSpins(), keyframe.rotations, &Rotation::spin);
  }
  return writer.pack(packer);
}

Keyframe decode_keyframe(Words message, std::size_t bodies) {
  return read_message<wire::Keyframe>(message, [bodies](wire::Keyframe::Reader source) {
    check_count<DamageError>(source.getCarryCount(), max_engine_state(bodies),
                             "numbers of engine state");
    Keyframe keyframe{.time = {source.getTimeHigh(), source.getTimeLow()},
                      .positions = std::vector<Vec2>(bodies),
                      .residues = std::vector<Vec2>(bodies),
                      .velocities = std::vector<Vec2>(bodies),
                      .engine_state = std::vector<double>(source.getCarryCount())};
    ColumnReader reader;
    reader.vectors(source.getPositions(), keyframe.positions);
    reader.vectors(source.getResidues(), keyframe.residues);
    reader.vectors(source.getVelocities(), keyframe.velocities);
    reader.column(source.getCarry(), keyframe.engine_state, std::identity{});
    if (source.hasVelocityResidues()) {
      keyframe.velocity_residues.resize(bodies);
      reader.vectors(source.getVelocityResidues(), keyframe.velocity_residues);
    }
    if (source.hasAngles()) {
      keyframe.rotations.resize(bodies);
      reader.column(source.getAngles(), keyframe.rotations, &Rotation::angle);
      reader.column(source.getSpins(), keyframe.rotations, &Rotation::spin);
    }
    return keyframe;
  });
}

Payload encode_chunk(const Stretch& stretch, std::size_t bodies, Packer& packer) {
  EpochTotals totals;
  for (const Epoch& epoch : stretch.epochs) {
    totals.kicks += epoch.kicks.size();
    totals.terms += epoch.terms.size();
  }
  check_count<IoError>(stretch.epochs.size(), kMaxEpochs, "epochs");
  check_totals<IoError>(totals, bodies);
  check_count<IoError>(stretch.events.size(), max_events(bodies), "events");
  check_count<IoError>(stretch.terms.size(), max_vectors(bodies), "terms of events");
  check_count<IoError>(stretch.spins.size(), max_vectors(bodies), "spins of events");

  MessageWriter writer(6 * (stretch.epochs.size() + stretch.events.size()) + stretch.spins.size() +
                       2 * (totals.kicks + totals.terms + stretch.terms.size()));
  auto target = writer.root<wire::Stretch>();
  target.setEpochStartHigh(stretch.epoch_start.high);
  target.setEpochStartLow(stretch.epoch_start.low);
  if (!stretch.epochs.empty()) {
    write_epochs(target.initEpochs(), stretch.epochs, bodies, totals, writer);
  }
  if (!stretch.events.empty()) write_events(target.initEvents(), stretch, writer);
  return writer.pack(packer);
}

Stretch decode_stretch(Words message, std::size_t bodies) {
  return read_message<wire::Stretch>(message, [bodies](wire::Stretch::Reader source) {
    ColumnReader reader;
    Stretch stretch{.epoch_start = {source.getEpochStartHigh(), source.getEpochStartLow()},
                    .epochs = read_epochs(source.getEpochs(), bodies, reader)};
    read_events(source.getEvents(), bodies, stretch, reader);
    return stretch;
  });
}

Payload encode_index(std::span<const IndexEntry> entries, Packer& packer) {
  using Entry = const IndexEntry&;
  MessageWriter writer(7 * entries.size());
  auto target = writer.root<wire::Index>();
  writer.bytes(target.initKinds(entries.size()), entries, [](Entry e) { return e.label.kind; });
  writer.column(target.initStoredSizes(), entries, &IndexEntry::stored_size);
  writer.column(target.initCovers(), entries, [](Entry e) { return e.label.progress.covers; });
  writer.column(target.initListed(), entries, [](Entry e) { return e.label.progress.listed; });
  writer.column(target.initEvents(), entries, [](Entry e) { return e.label.progress.events; });
  writer.column(target.initEpochs(), entries, [](Entry e) { return e.label.progress.epochs; });
  writer.column(target.initInputs(), entries, [](Entry e) { return e.label.inputs; });
  return writer.pack(packer);
}

std::vector<IndexEntry> decode_index(Words message, std::uint64_t max_entries) {
  return read_message<wire::Index>(message, [max_entries](wire::Index::Reader source) {
    const capnp::Data::Reader kinds = source.getKinds();
    check_count<DamageError>(kinds.size(), max_entries, "chunks");
    std::vector<IndexEntry> entries(kinds.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      entries[i].label = {.kind = static_cast<FrameKind>(kinds[i]), .number = i};
    }
    const auto progress = [](auto field) {
      return [field](IndexEntry& entry) -> auto& { return entry.label.progress.*field; };
    };
    ColumnReader reader;
    reader.column(source.getStoredSizes(), entries, &IndexEntry::stored_size);
    reader.column(source.getCovers(), entries, progress(&Progress::covers));
    reader.column(source.getListed(), entries, progress(&Progress::listed));
    reader.column(source.getEvents(), entries, progress(&Progress::events));
    reader.column(source.getEpochs(), entries, progress(&Progress::epochs));
    reader.column(source.getInputs(), entries,
                  [](IndexEntry& entry) -> auto& { return entry.label.inputs; });
    return entries;
  });
}

}  // namespace carom
