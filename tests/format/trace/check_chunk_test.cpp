#include "core/history/check_chunk.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/base/errors.hpp"
#include "format/trace/stored_event.hpp"
#include "tests/format/trace/support.hpp"

namespace carom::trace_test {
namespace {

/// Whether the chunk at `index` of a good run is refused after `change`.
template <class Chunk>
bool is_refused(std::size_t index, void (*change)(Chunk&)) {
  const MemoryTrace run = made_up_run(2);
  Chunk chunk;
  if constexpr (std::is_same_v<Chunk, Keyframe>) {
    chunk = *run.keyframe(index);
  } else {
    chunk = *run.stretch(index);
  }
  change(chunk);
  return !message_of<DamageError>([&] {
            check_chunk(run.scene(), chunk, run.chunks()[index - 1]);
          }).empty();
}

bool keyframe_is_refused(void (*change)(Keyframe&)) { return is_refused(3, change); }
bool contacts_are_refused(void (*change)(Stretch&)) { return is_refused(4, change); }
bool arcs_are_refused(void (*change)(Stretch&)) { return is_refused(5, change); }

/// Gives spins to an event that has none, and as many to its stretch.
void set_spin_count(Stretch& stretch, std::size_t event, std::uint32_t count) {
  stretch.events[event].spin_count = count;
  stretch.spins.resize(stretch.spins.size() + count);
}

TEST(CheckChunk, PassesGoodChunks) {
  EXPECT_FALSE(keyframe_is_refused([](Keyframe&) {}));
  EXPECT_FALSE(contacts_are_refused([](Stretch&) {}));
  EXPECT_FALSE(arcs_are_refused([](Stretch&) {}));
}

TEST(CheckChunk, RefusesABadKeyframe) {
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.positions.pop_back(); }));
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.residues.clear(); }));
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.velocities[1].y = kInfinity; }));
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.velocity_residues.pop_back(); }));
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.velocity_residues[0].x = kInfinity; }));
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.time.high += 1; }));
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.time.low = -1; }));
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { ++k.progress.listed; }));
}

TEST(CheckChunk, RefusesBodiesThatAnEventCannotHave) {
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.events[0].first = 4; }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.events[0].first = 3; }));  // It is fixed.
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.events[0].contents = Bounce{0}; }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.events[0].contents = Bounce{3}; }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.events[2].contents = Impact{BodyId{4}}; }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.events[5].contents = RunInput{{}, 2}; }));
}

TEST(StoredEvent, RefusesAKindOrASecondThatNoEventHas) {
  const auto refuses = [](EventKind kind, std::uint32_t second) {
    EventContents contents;
    return !from_stored({kind, second}, contents);
  };
  const std::uint32_t wall = Partner(Wall::top).code();
  EXPECT_FALSE(refuses(EventKind::reflect, wall));
  EXPECT_TRUE(refuses(EventKind::reflect, wall + 1));
  EXPECT_TRUE(refuses(EventKind::reflect, 0));
  EXPECT_TRUE(refuses(EventKind::wrap, 0));
  EXPECT_TRUE(refuses(EventKind::bounce, wall));
  EXPECT_TRUE(refuses(EventKind::kick, 1));
  EXPECT_TRUE(refuses(EventKind::jump, 1));
  EXPECT_TRUE(refuses(EventKind::run, 3));
  EXPECT_FALSE(refuses(kJointImpact, wall));
  EXPECT_TRUE(refuses(EventKind{kEventKinds + 1}, 0));
}

TEST(CheckChunk, RefusesWrongNumbersOfTermsAndKicks) {
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.epochs[0].kicks.emplace_back(); }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { s.terms.pop_back(); }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { s.epochs[0].terms.pop_back(); }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) {
    s.epochs[0].terms.resize(4 * (kMaxTerms + 1));
    s.epochs[0].terms_each = kMaxTerms + 1;
  }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) {
    s.events[3].contents = NewArc{ArcKind::rest, kMaxTerms + 1};
    s.terms.resize(s.terms.size() + kMaxTerms + 1);
  }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { s.events.back().contents = Renewal{1}; }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) {
    s.events.back().contents = Renewal{kMaxTerms + 1};
    s.terms.resize(s.terms.size() + kMaxTerms + 1);
  }));
}

TEST(CheckChunk, RefusesWrongNumbersOfSpins) {
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.rotations.pop_back(); }));
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.rotations.clear(); }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.spins.pop_back(); }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.spins.push_back(0); }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { set_spin_count(s, 0, 2); }));  // A bounce.
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { set_spin_count(s, 4, 1); }));  // A kick.
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { set_spin_count(s, 2, 1); }));
  EXPECT_FALSE(contacts_are_refused([](Stretch& s) { set_spin_count(s, 2, 2); }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { set_spin_count(s, 7, 1); }));  // A renewal.
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { set_spin_count(s, 4, kMaxTerms + 2); }));
  EXPECT_FALSE(arcs_are_refused([](Stretch& s) { set_spin_count(s, 4, kMaxTerms + 1); }));
}

TEST(CheckChunk, RefusesSpinsThatAreNotFinite) {
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.rotations[0].angle = kInfinity; }));
  EXPECT_TRUE(keyframe_is_refused([](Keyframe& k) { k.rotations[1].spin = std::nan(""); }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { s.spins.back() = kInfinity; }));
}

TEST(CheckChunk, RefusesSpinsInAWorldWithoutRotation) {
  const MemoryTrace run = made_up_run(2);
  Scene scene = run.scene();
  scene.world.rotation = false;
  EXPECT_THROW(check_chunk(scene, *run.keyframe(3), run.chunks()[2]), DamageError);
  EXPECT_THROW(check_chunk(scene, *run.stretch(4), run.chunks()[3]), DamageError);
}

TEST(CheckChunk, RefusesWhatIsOutOfOrderOrNotFinite) {
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.events[1].offset = 0.05; }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.events[6].offset = kInfinity; }));
  EXPECT_TRUE(
      contacts_are_refused([](Stretch& s) { s.events[0].contents = Bounce{1, std::nan("")}; }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.epochs[0].events_before = 1; }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { s.epochs[0].events_before = 11; }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { s.epochs[0].elapsed = 1; }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { s.epochs[0].start = {}; }));
  EXPECT_TRUE(arcs_are_refused([](Stretch& s) { s.terms[0].x = kInfinity; }));
}

TEST(CheckChunk, RefusesProgressThatDisagrees) {
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.progress.covers = 1; }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.progress.covers = std::nan(""); }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { ++s.progress.listed; }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { s.events.erase(s.events.begin() + 3); }));
  EXPECT_TRUE(contacts_are_refused([](Stretch& s) { --s.progress.epochs; }));
}

}  // namespace
}  // namespace carom::trace_test
