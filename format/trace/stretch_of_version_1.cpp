#include <bit>

#include "format/trace/columns.hpp"
#include "format/trace/limits.hpp"
#include "format/trace/messages.hpp"
#include "format/trace/stored_event.hpp"

namespace carom {
namespace {

using WireEpochs = wire::StretchOfVersion1::Epochs;
using WireEvents = wire::StretchOfVersion1::Events;

constexpr bool has_change_x(EventKind kind) {
  return kind != EventKind::reflect && kind != EventKind::wrap;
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

std::vector<Epoch> read_epochs(WireEpochs::Reader source, std::size_t bodies,
                               ColumnReader& reader) {
  const capnp::Data::Reader forms = source.getForms();
  check_count<DamageError>(forms.size(), kMaxEpochs, "epochs");
  const auto kicks_of = [bodies](std::uint8_t form) {
    return EpochTraits::of(form).has_kicks ? bodies : 0;
  };
  const auto terms_of = [bodies](std::uint8_t form) { return (form & 0x7FU) * bodies; };
  EpochTotals totals;
  for (const std::uint8_t form : forms) {
    totals.kicks += kicks_of(form);
    totals.terms += terms_of(form);
  }
  check_count<DamageError>(totals.kicks + totals.terms, max_vectors(bodies),
                           "kicks and terms of epochs");

  std::vector<Epoch> epochs(forms.size());
  for (std::size_t i = 0; i < epochs.size(); ++i) {
    epochs[i].kicks.resize(kicks_of(forms[i]));
    epochs[i].terms.resize(terms_of(forms[i]));
    epochs[i].terms_each = bodies > 0 ? forms[i] & 0x7FU : 0;
  }
  reader.column(source.getPositions(), epochs, &Epoch::events_before);
  reader.column(source.getElapsed(), epochs, &Epoch::elapsed);
  reader.column(source.getStartsHigh(), epochs, [](Epoch& e) -> double& { return e.start.high; });
  reader.column(source.getStartsLow(), epochs, [](Epoch& e) -> double& { return e.start.low; });
  read_joined(source.getKicks(), epochs, &Epoch::kicks, totals.kicks, reader);
  read_joined(source.getTerms(), epochs, &Epoch::terms, totals.terms, reader);
  return epochs;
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
    if (kind > EventKind::drive ||
        !from_stored({kind, seconds[i] + second_base(kind, firsts[i]), change}, event.contents)) {
      throw DamageError("found event " + std::to_string(i) +
                        " with an unknown kind, or a second that its kind cannot have");
    }
    terms += event.term_count();
  }
  if (terms == 0) return;
  check_count<DamageError>(terms, max_vectors(bodies), "terms of events");
  stretch.terms.resize(terms);
  reader.vectors(source.getTerms(), stretch.terms);
}

}  // namespace

Stretch decode_stretch_of_version_1(Words message, std::size_t bodies) {
  return read_message<wire::StretchOfVersion1>(
      message, [bodies](wire::StretchOfVersion1::Reader source) {
        ColumnReader reader;
        Stretch stretch{.epoch_start = {source.getEpochStartHigh(), source.getEpochStartLow()},
                        .epochs = read_epochs(source.getEpochs(), bodies, reader)};
        read_events(source.getEvents(), bodies, stretch, reader);
        return stretch;
      });
}

}  // namespace carom
