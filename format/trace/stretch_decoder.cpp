#include <fmt/format.h>

#include <algorithm>

#include "core/history/inputs.hpp"
#include "format/trace/body_message.hpp"
#include "format/trace/input_message.hpp"
#include "format/trace/limits.hpp"
#include "format/trace/numbers.hpp"
#include "format/trace/stretch_codec.hpp"

namespace carom {
namespace {

/// Decodes one stretch.
class Decoder {
 public:
  Decoder(wire::Stretch::Reader source, StretchContext& context)
      : source_(source),
        context_(context),
        bodies_(context.arcs.size()),
        forms_(view_of(source.getForms())),
        counts_(view_of(source.getCounts())),
        ticks_(view_of(source.getTicks())),
        offsets_(source.getOffsets(), max_events(bodies_), columns_),
        lengths_(source.getLengths(), kMaxEpochs, columns_),
        starts_(source.getStarts(), kMaxEpochs, columns_),
        kicks_(source.getKicks(), max_vectors(bodies_), columns_),
        terms_(source.getTerms(), 2 * max_vectors(bodies_), columns_),
        velocities_(source.getVelocities(), max_events(bodies_), columns_),
        pushes_(source.getPushes(), max_events(bodies_), columns_),
        changes_(source.getChanges(), max_events(bodies_), columns_),
        spins_(source.getSpins(), max_vectors(bodies_), columns_) {}

  [[nodiscard]] Stretch decode() && {
    stretch_.epoch_start = {source_.getEpochStartHigh(), source_.getEpochStartLow()};
    context_.epoch_start = stretch_.epoch_start;
    take_parties();
    stretch_.events.reserve(heads_.size());
    for (auto form = forms_.begin();; ++form) {
      const auto epoch = std::find(form, forms_.end(), Form::kEpoch);
      take_events(epoch - form);
      if (epoch == forms_.end()) break;
      take_epoch();
      form = epoch;
    }
    if (digest_ != source_.getDigest()) {
      throw DamageError("found events at other times than those that were recorded");
    }
    if (read_inputs(source_.getInputs()) !=
        (has_inputs_ ? inputs_in(stretch_) : std::vector<Input>())) {
      throw DamageError("found a list of inputs that differs from the events");
    }
    return std::move(stretch_);
  }

 private:
  [[noreturn]] void fail(const EventHead& event, const char* fault) const {
    throw DamageError(fmt::format("found event {} with {}", &event - heads_.data(), fault));
  }

  /// Reads whom each event names. That needs no arcs, so those can then be fetched ahead.
  void take_parties() {
    const auto epochs = static_cast<std::size_t>(std::ranges::count(forms_, Form::kEpoch));
    check_count<DamageError>(epochs, kMaxEpochs, "epochs");
    check_count<DamageError>(forms_.size() - epochs, max_events(bodies_), "events");
    heads_.resize(forms_.size() - epochs);
    EventHead* head = heads_.data();
    std::size_t in_column = 0;
    for (const std::uint8_t form : forms_) {
      if (form == Form::kEpoch) continue;
      (head++)->form = Form::of(form);
      in_column += replaces_terms(Form::of(form).kind) ? 0 : 1;
    }
    take_firsts(columns_.values(source_.getFirsts(), in_column).data());
    take_partners(view_of(source_.getPartners()));
  }

  void take_firsts(const std::uint64_t* column) {
    ByteReader strides(view_of(source_.getStrides()));
    std::uint64_t first = 0;
    for (EventHead& head : heads_) {
      first = replaces_terms(head.form.kind) ? first + strides.signed_varint() : *column++;
      if (first >= bodies_) fail(head, "a first body that does not exist");
      head.first = BodyId(first);
    }
  }

  void take_partners(ByteView all_codes) {
    check_count<DamageError>(all_codes.size(), heads_.size(), "partners");
    const auto strangers = std::ranges::count(all_codes, RecentPartners::kStranger);
    const std::uint64_t* stranger = columns_.values(source_.getStrangers(), strangers).data();
    ByteReader codes(all_codes);
    for (std::size_t i = 0; i < heads_.size(); ++i) {
      prefetch(context_.partners[heads_[std::min(i + 16, heads_.size() - 1)].first]);
      EventHead& head = heads_[i];
      if (!has_partner(head.form.kind)) continue;
      RecentPartners& recent = context_.partners[head.first];
      const std::uint8_t code = codes.byte();
      if (code < RecentPartners::kStranger) {
        head.partner = BodyId(recent.bodies[code]);
      } else if (code == RecentPartners::kStranger) {
        const std::uint64_t second = head.first + static_cast<std::uint64_t>(unzigzag(*stranger++));
        if (second >= bodies_) fail(head, "a second body that does not exist");
        head.partner = BodyId(second);
        recent.add(BodyId(second));
      } else if (code < RecentPartners::kFirstWall + kWalls.size()) {
        head.partner = kWalls[code - RecentPartners::kFirstWall];
      } else {
        fail(head, "an unknown partner");
      }
    }
  }

  void take_epoch() {
    const EpochTraits form = EpochTraits::of(counts_.byte());
    check_count<DamageError>(form.terms, kMaxTerms, "terms for each body");
    const std::size_t roster = context_.first_roster + (form.has_grown ? counts_.varint() : 0);
    check_count<DamageError>(roster, bodies_, "bodies");
    of_epochs_ += roster * (form.terms + (form.has_kicks ? 1 : 0));
    check_count<DamageError>(of_epochs_, max_vectors(bodies_), "kicks and terms of epochs");
    Epoch& epoch = stretch_.epochs.emplace_back();
    epoch.events_before = static_cast<std::uint32_t>(stretch_.events.size());
    epoch.compensated = form.compensated;
    epoch.elapsed = lengths_.take(context_.offset);
    const Vec2 start = starts_.take(context_.next_start(epoch.elapsed));
    epoch.start = {start.x, start.y};
    epoch.kicks.resize(form.has_kicks ? roster : 0);
    for (BodyId body = 0; body < epoch.kicks.size(); ++body) {
      epoch.kicks[body] = kicks_.take(context_.last_kick(body));
    }
    epoch.terms.resize(roster * form.terms);
    epoch.terms_each = roster > 0 ? static_cast<std::uint32_t>(form.terms) : 0;
    for (BodyId body = 0; body < roster && form.terms > 0; ++body) {
      terms_.take(std::span(epoch.terms).subspan(body * form.terms, form.terms),
                  context_.continued_terms(body, epoch.elapsed));
    }
    context_.open(epoch);
  }

  /// The next `count`, which are of one epoch.
  void take_events(std::size_t count) {
    std::span<EventHead> left = std::span(heads_).subspan(stretch_.events.size(), count);
    take_grid(left);
    while (!left.empty()) {
      const std::span<EventHead> heads = begin_batch(left, batch_);
      left = left.subspan(heads.size());
      imply_meetings(context_.scene->world, context_.arcs, span_, batch_);
      context_.prefetch_bodies(left, heads.size());
      for (std::size_t k = 0; k < heads.size(); ++k) {
        batch_.offsets[k] = context_.offset = take_offset(heads[k], batch_.offsets[k]);
        digest_ = add_to_digest(digest_, context_.offset);
      }
      advance_all(context_.arcs, batch_);
      for (std::size_t k = 0; k < heads.size(); ++k) {
        if (heads[k].form.kind == EventKind::bounce && !heads[k].partner.is_wall()) [[likely]] {
          take_bounce(heads[k], batch_.offsets[k]);
        } else {
          take_other(heads[k], batch_.offsets[k]);
        }
      }
    }
  }

  void take_grid(std::span<const EventHead> heads) {
    const auto timing_of = [](const EventHead& head) { return head.form.timing; };
    const auto implied = std::ranges::find(heads, Timing::implied, timing_of);
    if (implied == heads.end()) return;
    const int tick = ticks_.signed_varint();
    if (tick < kLeastTick || tick > kMostTick) fail(*implied, "a grid out of range");
    span_ = power_of_two(tick + 52);
  }

  [[nodiscard]] double take_offset(const EventHead& head, double meeting) {
    const Timing timing = head.form.timing;
    if (timing == Timing::same_instant) return context_.offset;
    if (timing == Timing::stored) return offsets_.take(context_.offset);
    if (timing != Timing::implied || !has_partner(head.form.kind)) fail(head, "an unknown timing");
    const double offset = context_.implied_offset(head, meeting, span_);
    if (!(offset > context_.offset && offset < kInfinity)) fail(head, "a pair that does not meet");
    return offset;
  }

  // These two read the values of an event whose bodies have been advanced, and apply it.
  void take_bounce(const EventHead& head, double offset) {
    const double push = implied_push(context_.arcs, head.first, head.partner.body());
    const Bounce bounce{head.partner.body(),
                        head.form.has_implied_values ? push : pushes_.take(push)};
    context_.arcs.change(head.first, bounce);
    Event& event = stretch_.events.emplace_back();
    event.offset = offset;
    event.first = head.first;
    std::get<Bounce>(event.contents) = bounce;
  }

  [[gnu::noinline]] void take_other(const EventHead& head, double offset) {
    Arcs& arcs = context_.arcs;
    const Form form = head.form;
    Event& event = stretch_.events.emplace_back(offset, head.first);
    if (!from_stored({form.kind, has_partner(form.kind) ? head.partner.code() : 0},
                     event.contents)) {
      fail(head, "an unknown kind, or a partner that its kind cannot have");
    }
    auto* const impact = std::get_if<Impact>(&event.contents);
    auto* const arc = std::get_if<NewArc>(&event.contents);
    std::span<double> spins;
    if (context_.scene->world.rotation && (impact != nullptr || arc != nullptr)) {
      spins = add_spins(head, event);
    }
    if (impact != nullptr) {
      const ImpliedImpact implied = context_.implied_impact(head.first, *impact);
      const bool is_stored = !form.has_implied_values;
      impact->velocity_change =
          is_stored ? changes_.take(implied.velocity_change) : implied.velocity_change;
      for (std::size_t k = 0; k < spins.size(); ++k) {
        spins[k] = is_stored ? spins_.take(implied.spins[k]) : implied.spins[k];
      }
    } else if (auto* const input = std::get_if<VelocityInput>(&event.contents)) {
      input->velocity = velocities_.take(arcs.line(head.first).velocity);
    } else if (event.velocity_change()) {
      const int direction = form.kind == EventKind::run ? counts_.signed_varint() + 1 : 0;
      if (!from_stored({form.kind, static_cast<std::uint32_t>(direction), changes_.take({})},
                       event.contents)) {
        fail(head, "an unknown direction");
      }
    } else if (arc != nullptr) {
      arc->velocity = velocities_.take(arcs.line(head.first).velocity);
      if (!spins.empty()) {
        spins[0] = spins_.take(arcs.spins().at(head.first, event.offset).spin);
        spins_.take(spins.subspan(1), {});
      }
    }
    const std::span<const Vec2> terms =
        replaces_terms(form.kind) ? take_terms(head, event) : std::span<const Vec2>();
    has_inputs_ |= is_input(form.kind);
    arcs.apply(event, terms, spins);
  }

  /// Makes room for the spins of an impact or a new arc.
  [[nodiscard]] std::span<double> add_spins(const EventHead& head, Event& event) {
    const auto count = event.spin_count = counts_.varint();
    if (event.as<Impact>() != nullptr ? count != 0 && count != 2 : count > 1 + kMaxTerms) {
      fail(head, "spins that its kind cannot have");
    }
    check_count<DamageError>(stretch_.spins.size() + count, max_vectors(bodies_),
                             "spins of events");
    stretch_.spins.resize(stretch_.spins.size() + count);
    return std::span(stretch_.spins).last(count);
  }

  /// Of a new arc or a renewal.
  [[nodiscard]] std::span<const Vec2> take_terms(const EventHead& head, Event& event) {
    const std::span<const Vec2> old = context_.arcs.terms(event.first);
    const auto count = static_cast<std::uint32_t>(std::ssize(old) + counts_.signed_varint());
    if (count > kMaxTerms) fail(head, "more terms than an arc can have");
    if (auto* const arc = std::get_if<NewArc>(&event.contents)) {
      arc->term_count = count;
    } else {
      event.contents = Renewal{count};
    }
    check_count<DamageError>(stretch_.terms.size() + count, max_vectors(bodies_),
                             "terms of events");
    stretch_.terms.resize(stretch_.terms.size() + count);
    const std::span<Vec2> terms = std::span(stretch_.terms).last(count);
    terms_.take(terms, old);
    return terms;
  }

  PairBatch batch_;
  wire::Stretch::Reader source_;
  StretchContext& context_;
  std::size_t bodies_;
  ColumnReader columns_;
  Stretch stretch_;
  std::vector<EventHead> heads_;  ///< One an event.
  double span_ = 0;               ///< Of the present epoch's grid.
  std::uint64_t of_epochs_ = 0;   ///< Their kicks and terms so far.
  std::uint64_t digest_ = 0;
  bool has_inputs_ = false;

  // The fields of the message.
  ByteView forms_;
  ByteReader counts_;
  ByteReader ticks_;
  NumberDecoder<double> offsets_;
  NumberDecoder<double> lengths_;
  NumberDecoder<Vec2> starts_;
  NumberDecoder<Vec2> kicks_;
  NumberDecoder<Vec2> terms_;
  NumberDecoder<Vec2> velocities_;
  NumberDecoder<double> pushes_;
  NumberDecoder<Vec2> changes_;
  NumberDecoder<double> spins_;
};

}  // namespace

Stretch decode_stretch(Words message, StretchContext& context) {
  return read_message<wire::Stretch>(message, [&context](wire::Stretch::Reader source) {
    return Decoder(source, context).decode();
  });
}

std::vector<Input> decode_inputs(Words message) {
  return read_message<wire::Stretch>(
      message, [](wire::Stretch::Reader source) { return read_inputs(source.getInputs()); });
}

AddedBodies decode_added_bodies(Words message) {
  return read_message<wire::Stretch>(message, [](wire::Stretch::Reader source) {
    if (!source.hasAdded()) return AddedBodies{};
    return AddedBodies{source.getFirstAdded(), read_bodies(source.getAdded()),
                       read_names(source.getAddedNames())};
  });
}

}  // namespace carom
