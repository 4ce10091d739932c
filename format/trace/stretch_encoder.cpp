#include <algorithm>
#include <optional>

#include "core/base/parallel.hpp"
#include "core/history/inputs.hpp"
#include "format/trace/body_message.hpp"
#include "format/trace/input_message.hpp"
#include "format/trace/limits.hpp"
#include "format/trace/numbers.hpp"
#include "format/trace/stretch_codec.hpp"
#include "format/trace/waves.hpp"

namespace carom {
namespace {

/// Returns a bound on the words of its message.
std::size_t check_limits(const Stretch& stretch, std::size_t bodies) {
  std::uint64_t of_epochs = 0;
  for (const Epoch& epoch : stretch.epochs) of_epochs += epoch.kicks.size() + epoch.terms.size();
  check_count<IoError>(stretch.epochs.size(), kMaxEpochs, "epochs");
  check_count<IoError>(of_epochs, max_vectors(bodies), "kicks and terms of epochs");
  check_count<IoError>(stretch.events.size(), max_events(bodies), "events");
  check_count<IoError>(stretch.terms.size(), max_vectors(bodies), "terms of events");
  check_count<IoError>(stretch.spins.size(), max_vectors(bodies), "spins of events");
  return 12 * (stretch.epochs.size() + stretch.events.size()) + 2 * stretch.spins.size() +
         3 * (of_epochs + stretch.terms.size());
}

/// Encodes one stretch.
class Encoder {
 public:
  Encoder(const Stretch& stretch, StretchContext& context)
      : stretch_(stretch),
        context_(context),
        terms_left_(stretch.terms),
        spins_left_(stretch.spins) {
    context_.epoch_start = stretch.epoch_start;
    forms_.reserve(stretch.epochs.size() + stretch.events.size());
    find_heads();
    if (is_worth_sharing(stretch.events, context.arcs.size())) {
      parallel_for(2, [this](std::size_t half) { half == 0 ? put_records() : put_parties(); });
    } else {
      put_parties();
      put_records();
    }
  }

  void write(wire::Stretch::Builder target, MessageWriter& writer) {
    target.setEpochStartHigh(stretch_.epoch_start.high);
    target.setEpochStartLow(stretch_.epoch_start.low);
    target.setDigest(digest_);
    writer.stream(target.initForms(forms_.size()), forms_);
    if (!firsts_.empty()) writer.column(target.initFirsts(), firsts_);
    if (!strides_.empty()) writer.stream(target.initStrides(strides_.size()), strides_);
    if (!partners_.empty()) writer.stream(target.initPartners(partners_.size()), partners_);
    if (!strangers_.empty()) writer.column(target.initStrangers(), strangers_);
    if (!counts_.empty()) writer.stream(target.initCounts(counts_.size()), counts_);
    if (!ticks_.empty()) writer.stream(target.initTicks(ticks_.size()), ticks_);
    if (!offsets_.empty()) offsets_.write(target.initOffsets(), writer);
    if (!lengths_.empty()) lengths_.write(target.initLengths(), writer);
    if (!starts_.empty()) starts_.write(target.initStarts(), writer);
    if (!kicks_.empty()) kicks_.write(target.initKicks(), writer);
    if (!terms_.empty()) terms_.write(target.initTerms(), writer);
    if (!velocities_.empty()) velocities_.write(target.initVelocities(), writer);
    if (!pushes_.empty()) pushes_.write(target.initPushes(), writer);
    if (!changes_.empty()) changes_.write(target.initChanges(), writer);
    if (!spins_.empty()) spins_.write(target.initSpins(), writer);
    if (!has_inputs_) return;
    const std::vector<Input> inputs = inputs_in(stretch_);
    write_inputs(target.initInputs(inputs.size()), inputs);
  }

 private:
  void find_heads() {
    const std::vector<Event>& events = stretch_.events;
    heads_.resize(events.size());

    for (std::size_t i = 0; i < events.size(); ++i) {
      EventHead& head = heads_[i];
      head.first = events[i].first;
      if (const auto* bounce = events[i].as<Bounce>()) [[likely]] {
        head.partner = bounce->second;
        continue;
      }
      const StoredContents stored = to_stored(events[i].contents);
      head.form.kind = stored.kind;
      if (has_partner(stored.kind)) head.partner = Partner::from_code(stored.second);
    }
  }

  /// It shares no field with `put_records`, so two threads may take one each.
  void put_parties() {
    firsts_.reserve(heads_.size());
    partners_.reserve(heads_.size());
    std::int64_t last_first = 0;
    for (std::size_t i = 0; i < heads_.size(); ++i) {
      prefetch(context_.partners[heads_[std::min(i + 16, heads_.size() - 1)].first]);
      const EventHead& head = heads_[i];
      if (replaces_terms(head.form.kind)) {
        put_varint(strides_, zigzag(std::int64_t{head.first} - last_first));
      } else {
        firsts_.push_back(head.first);
      }
      last_first = head.first;
      if (has_partner(head.form.kind)) put_partner(head.first, head.partner);
    }
  }

  void put_partner(BodyId first, Partner partner) {
    if (partner.is_wall()) {
      partners_.push_back(RecentPartners::kFirstWall + static_cast<int>(partner.wall()));
      return;
    }
    RecentPartners& recent = context_.partners[first];
    const std::uint8_t rank = recent.rank_of(partner.body());
    partners_.push_back(rank);
    if (rank != RecentPartners::kStranger) return;
    strangers_.push_back(zigzag(std::int64_t{partner.body()} - std::int64_t{first}));
    recent.add(partner.body());
  }

  void put_records() {
    std::size_t done = 0;
    for (const Epoch& epoch : stretch_.epochs) {
      put_events(std::exchange(done, epoch.events_before), epoch.events_before);
      put_epoch(epoch);
    }
    put_events(done, stretch_.events.size());
  }

  void put_epoch(const Epoch& epoch) {
    const std::size_t bodies = epoch.roster();
    const std::size_t each = epoch.terms_each;
    const bool has_grown = bodies > context_.first_roster;
    forms_.push_back(Form::kEpoch);
    counts_.push_back(EpochTraits{each, epoch.compensated, !epoch.kicks.empty(), has_grown}.byte());
    if (has_grown) put_varint(counts_, bodies - context_.first_roster);
    lengths_.put(epoch.elapsed, context_.offset);
    starts_.put({epoch.start.high, epoch.start.low}, context_.next_start(epoch.elapsed));
    for (BodyId body = 0; body < epoch.kicks.size(); ++body) {
      kicks_.put(epoch.kicks[body], context_.last_kick(body));
    }
    for (BodyId body = 0; body < bodies && each > 0; ++body) {
      terms_.put(epoch.terms_of(body), context_.continued_terms(body, epoch.elapsed));
    }
    context_.open(epoch);
  }

  /// Those from `begin` to before `end`, which are of one epoch.
  void put_events(std::size_t begin, std::size_t end) {
    std::span<EventHead> left = std::span(heads_).subspan(begin, end - begin);
    std::span<const Event> events = std::span(stretch_.events).subspan(begin, end - begin);
    fit_grid(left, events);
    if (suits_waves(events, context_.arcs.size())) {
      put_replayed(left, events, replay_in_waves(context_, left, events, spins_left_, span_));
      return;
    }
    while (!left.empty()) {
      const std::span<EventHead> heads = begin_batch(left, batch_);
      left = left.subspan(heads.size());
      imply_meetings(context_.scene->world, context_.arcs, span_, batch_);
      context_.prefetch_bodies(left, heads.size());
      for (std::size_t k = 0; k < heads.size(); ++k) {
        const double meeting = std::exchange(batch_.offsets[k], events[k].offset);
        const double implied = has_partner(heads[k].form.kind)
                                   ? context_.implied_offset(heads[k], meeting, span_)
                                   : kInfinity;
        heads[k].form.timing = put_offset(events[k].offset, implied);
      }
      advance_all(context_.arcs, batch_);
      for (std::size_t k = 0; k < heads.size(); ++k) put_event(events[k], heads[k].form);
      events = events.subspan(heads.size());
    }
  }

  /// The same for events that have been applied already.
  void put_replayed(std::span<const EventHead> heads, std::span<const Event> events,
                    std::span<const Implication> implied) {
    for (std::size_t k = 0; k < events.size(); ++k) {
      const Event& event = events[k];
      Form form{heads[k].form.kind, put_offset(event.offset, implied[k].offset)};
      if (const auto* bounce = event.as<Bounce>()) [[likely]] {
        form.has_implied_values = put_push(bounce->push, implied[k].push);
      } else if (const auto* impact = event.as<Impact>()) {
        form.has_implied_values = put_impact(*impact, take_spins(event), implied[k].impact);
      }
      forms_.push_back(form.byte());
    }
  }

  /// The coarsest grid that holds the first collisions rounds them as the engine's own did. Half of
  /// all offsets are odd multiples of its tick.
  void fit_grid(std::span<const EventHead> heads, std::span<const Event> events) {
    constexpr std::size_t kEnough = 256;
    int tick = kMostTick;
    double before = context_.offset;
    for (std::size_t k = 0, seen = 0; k < events.size() && seen < kEnough; ++k) {
      if (std::exchange(before, events[k].offset) == events[k].offset ||
          !has_partner(heads[k].form.kind))
        continue;
      tick = std::min(tick, lowest_bit(events[k].offset));
      ++seen;
    }
    unwritten_tick_ = tick;
    span_ = power_of_two(tick + 52);
  }

  Timing put_offset(double offset, double implied) {
    const double before = std::exchange(context_.offset, offset);
    digest_ = add_to_digest(digest_, offset);
    if (offset > before && offset == implied) {
      if (unwritten_tick_) put_varint(ticks_, zigzag(*unwritten_tick_));
      unwritten_tick_.reset();
      return Timing::implied;
    }
    if (same_bits(offset, before)) return Timing::same_instant;
    offsets_.put(offset, before);
    return Timing::stored;
  }

  /// Its values and its form. It applies the event too.
  void put_event(const Event& event, Form form) {
    if (const auto* bounce = event.as<Bounce>()) [[likely]] {
      form.has_implied_values =
          put_push(bounce->push, implied_push(context_.arcs, event.first, bounce->second));
      context_.arcs.change(event.first, *bounce);
    } else {
      const std::span<const Vec2> terms = terms_left_.first(event.term_count());
      const std::span<const double> spins = take_spins(event);
      terms_left_ = terms_left_.subspan(terms.size());

      form.has_implied_values = put_values(event, terms, spins);
      context_.arcs.apply(event, terms, spins);
    }
    forms_.push_back(form.byte());
  }

  std::span<const double> take_spins(const Event& event) {
    return std::exchange(spins_left_, spins_left_.subspan(event.spin_count))
        .first(event.spin_count);
  }

  // These three return whether the values are implied, and so left out.

  bool put_push(double push, double implied) {
    if (same_bits(push, implied) && std::isfinite(implied)) return true;
    pushes_.put(push, implied);
    return false;
  }

  /// Of any event but a bounce.
  bool put_values(const Event& event, std::span<const Vec2> terms, std::span<const double> spins) {
    if (const auto* impact = event.as<Impact>()) {
      return put_impact(*impact, spins, context_.implied_impact(event.first, *impact));
    }
    const Arcs& arcs = context_.arcs;
    const auto* arc = event.as<NewArc>();
    if (context_.scene->world.rotation && arc != nullptr) put_varint(counts_, spins.size());
    if (const auto* run = event.as<RunInput>()) put_varint(counts_, zigzag(run->direction));
    if (const std::optional<Vec2> change = event.velocity_change()) changes_.put(*change, {});
    if (const auto* input = event.as<VelocityInput>())
      velocities_.put(input->velocity, arcs.line(event.first).velocity);
    has_inputs_ |= is_input(event.kind());
    if (arc != nullptr) velocities_.put(arc->velocity, arcs.line(event.first).velocity);
    if (!spins.empty()) {
      spins_.put(spins[0], arcs.spins().at(event.first, event.offset).spin);
      spins_.put(spins.subspan(1), {});
    }
    if (arc != nullptr || event.as<Renewal>() != nullptr) {
      put_varint(counts_, zigzag(std::ssize(terms) - std::ssize(arcs.terms(event.first))));
      terms_.put(terms, arcs.terms(event.first));
    }
    return false;
  }

  bool put_impact(const Impact& impact, std::span<const double> spins,
                  const ImpliedImpact& implied) {
    if (context_.scene->world.rotation) put_varint(counts_, spins.size());
    bool is_implied = same_bits(impact.velocity_change, implied.velocity_change) &&
                      is_finite(implied.velocity_change);
    for (std::size_t k = 0; k < spins.size(); ++k)
      is_implied &= same_bits(spins[k], implied.spins[k]);
    if (is_implied) return true;
    changes_.put(impact.velocity_change, implied.velocity_change);
    for (std::size_t k = 0; k < spins.size(); ++k) spins_.put(spins[k], implied.spins[k]);
    return false;
  }

  PairBatch batch_;
  const Stretch& stretch_;
  StretchContext& context_;
  std::span<const Vec2> terms_left_;
  std::span<const double> spins_left_;
  std::vector<EventHead> heads_;  ///< One an event.
  double span_ = 0;
  std::optional<int> unwritten_tick_;
  std::uint64_t digest_ = 0;
  bool has_inputs_ = false;

  // The fields of the message.
  Bytes forms_;
  std::vector<std::uint64_t> firsts_;
  Bytes strides_;
  Bytes partners_;
  std::vector<std::uint64_t> strangers_;
  Bytes counts_;
  Bytes ticks_;
  NumberEncoder<double> offsets_;
  NumberEncoder<double> lengths_;
  NumberEncoder<Vec2> starts_;
  NumberEncoder<Vec2> kicks_;
  NumberEncoder<Vec2> terms_;
  NumberEncoder<Vec2> velocities_;
  NumberEncoder<double> pushes_;
  NumberEncoder<Vec2> changes_;
  NumberEncoder<double> spins_;
};

}  // namespace

Payload encode_stretch(const Stretch& stretch, StretchContext& context, Packer& packer,
                       const AddedBodies& added) {
  MessageWriter writer(check_limits(stretch, context.arcs.size()) +
                       max_words(added.bodies, added.names));
  auto target = writer.root<wire::Stretch>();
  Encoder(stretch, context).write(target, writer);
  if (!added.bodies.empty()) {
    target.setFirstAdded(added.first);
    write_bodies(target.initAdded(), added.bodies, writer);
    write_names(target.initAddedNames(added.names.size()), added.names);
  }
  return writer.pack(packer);
}

}  // namespace carom
