#include <fcntl.h>
#include <gmock/gmock.h>

#include <cstring>
#include <optional>

#include "core/base/errors.hpp"
#include "core/history/replay.hpp"
#include "format/trace/catalog.hpp"
#include "format/trace/file.hpp"
#include "tests/format/trace/support.hpp"
#include "tests/paths.hpp"

namespace carom::trace_test {
namespace {

using testing::HasSubstr;

/// One time in each stretch of `made_up_run(3)`.
constexpr std::array kTimes = {0.9, 1.95, 2.9, 3.95, 4.9, 5.95};

using States = std::vector<BodyState>;

States states_at(Replay& replay, double time) {
  replay.seek(time);
  States states;
  for (BodyId body = 0; body < replay.arcs().size(); ++body) states.push_back(replay.state(body));
  return states;
}

class DamagedTrace : public testing::Test {
 protected:
  explicit DamagedTrace(Bytes good = trace_bytes(made_up_run(3))) : bytes(std::move(good)) {
    Replay replay(*whole);
    for (const double time : kTimes) expected.push_back(states_at(replay, time));
  }

  /// A letter for each of `kTimes`: y for the right answer, - for damage reported, X for a wrong
  /// one.
  [[nodiscard]] std::string answers(const TraceReader& trace) const {
    std::string letters;
    Replay replay(trace);
    for (std::size_t i = 0; i < kTimes.size(); ++i) {
      if (kTimes[i] > trace.end_time()) {
        letters += trace.finished() ? 'X' : '-';
        continue;
      }
      try {
        letters += states_at(replay, kTimes[i]) == expected[i] ? 'y' : 'X';
      } catch (const DamageError&) {
        letters += '-';
      }
    }
    return letters;
  }

  /// What `answers` gives if the byte at `offset` is bad: all up to the next keyframe is lost.
  [[nodiscard]] std::string answers_without(std::uint64_t offset) const {
    std::string letters(kTimes.size(), 'y');
    for (std::size_t index = 0; index < places.size(); ++index) {
      if (offset < places[index].offset || offset >= places[index].end()) continue;
      letters[index / 3 * 2 + 1] = '-';
      if (index % 3 < 2) letters[index / 3 * 2] = '-';
    }
    return letters;
  }

  [[nodiscard]] Bytes first_bytes(std::size_t count) const {
    return {bytes.data(), bytes.data() + count};
  }

  /// The trace with the frame at `index` given another head, which has a good checksum.
  template <class Change>
  [[nodiscard]] Bytes with_head(std::size_t index, Change change) const {
    Bytes changed = bytes;
    std::uint8_t* at = &changed[places[index].offset];
    FrameHead head = *decode_head({at, kHeadSize}, whole->catalog().run_id());
    change(head);
    std::ranges::copy(encode_head(head, whole->catalog().run_id()), at);
    return changed;
  }

  const MemoryTrace run = made_up_run(3);
  const Bytes bytes;
  const std::unique_ptr<TraceReader> whole = open_bytes(bytes);
  const std::span<const ChunkPlace> places = whole->catalog().places();
  std::vector<States> expected;
};

/// The specimens hold that run, as far as their format can.
class DamagedInEachFormat : public DamagedTrace, public testing::WithParamInterface<const char*> {
 protected:
  DamagedInEachFormat()
      : DamagedTrace(read_file(source_path("tests/format/specimens/") + GetParam())) {}
};

INSTANTIATE_TEST_SUITE_P(Specimens, DamagedInEachFormat,
                         testing::Values("every-field.carom", "every-field-2.carom"),
                         [](const auto& test) {
                           return "Version" + std::to_string(test.index + 1);
                         });

TEST_P(DamagedInEachFormat, CutAtAnyByteItAnswersUpToItsLastWholeChunk) {
  for (std::size_t size = 0; size < places.front().offset; ++size) {
    ASSERT_THROW((void)open_bytes(first_bytes(size)), DamageError) << size;
  }
  for (std::size_t size = places.front().offset; size < bytes.size(); ++size) {
    std::string due;
    for (std::size_t index = 0; index < places.size(); ++index) {
      if (index % 3 != 0) due += places[index].end() <= size ? 'y' : '-';
    }
    const auto trace = open_bytes(first_bytes(size));
    ASSERT_EQ(answers(*trace), due) << size;
    ASSERT_FALSE(trace->finished()) << size;
  }
}

TEST_P(DamagedInEachFormat, AnyChangedByteIsNoticedAndCostsOnlyUpToTheNextKeyframe) {
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    Bytes changed = bytes;
    changed[offset] ^= 1U << offset % 8;
    if (offset < places.front().offset) {
      ASSERT_THROW((void)open_bytes(changed), DamageError) << offset;
      continue;
    }
    const auto trace = open_bytes(changed);
    ASSERT_EQ(answers(*trace), answers_without(offset)) << offset;
    const std::vector<Damage> damage = trace->check();
    ASSERT_EQ(damage.size(), 1U) << offset;
    ASSERT_LE(damage.front().offset, offset);
  }
}

TEST_P(DamagedInEachFormat, WithoutAnIndexTheScanFindsItsWayPastAnyChangedByte) {
  for (std::size_t offset = places.front().offset; offset < places.back().end(); ++offset) {
    Bytes changed = first_bytes(places.back().end());
    changed[offset] ^= 0xFF;
    const auto trace = open_bytes(changed);
    ASSERT_EQ(answers(*trace), answers_without(offset)) << offset;
    ASSERT_LE(trace->check().front().offset, offset);
  }
}

TEST_P(DamagedInEachFormat, BytesDroppedOrAddedCostOnlyUpToTheNextKeyframe) {
  const auto inside = static_cast<std::ptrdiff_t>(places[4].offset + kHeadSize + 9);
  Bytes shorter = bytes;
  shorter.erase(shorter.begin() + inside, shorter.begin() + inside + 20);
  EXPECT_EQ(answers(*open_bytes(shorter)), "yy--yy");

  Bytes longer = bytes;
  longer.insert(longer.begin() + inside, 200'000, kFrameMark[0]);
  EXPECT_EQ(answers(*open_bytes(longer)), "yy--yy");
}

TEST_P(DamagedInEachFormat, AWholeChunkThatHasGoneIsMissed) {
  Bytes shorter = first_bytes(places[4].offset);
  shorter.insert(shorter.end(), &bytes[places[4].end()], bytes.data() + bytes.size());
  const auto trace = open_bytes(shorter);

  EXPECT_EQ(answers(*trace), "yy--yy");
  EXPECT_EQ(trace->chunks()[4].kind, ChunkKind::lost);
  EXPECT_THAT(trace->damage().front().message,
              HasSubstr("run.carom: byte " + std::to_string(places[4].offset) + ": found no"));
}

TEST_F(DamagedTrace, FramesOfAnotherRunAreNotTakenForItsOwn) {
  const Bytes other = trace_bytes(run, {.engine_version = 99});
  Bytes spliced = first_bytes(places[3].offset);
  spliced.insert(spliced.end(), &other[open_bytes(other)->catalog().places()[3].offset],
                 other.data() + other.size());
  EXPECT_EQ(answers(*open_bytes(spliced)), "yy----");
}

TEST_P(DamagedInEachFormat, AClaimOfAHugeSizeIsRefused) {
  for (const int bits : {30, 31, 40, 63}) {
    const std::uint64_t huge = std::uint64_t{1} << bits;
    const auto trace = open_bytes(with_head(1, [&](FrameHead& head) { head.message_size = huge; }));
    EXPECT_THAT(message_of<DamageError>([&] { (void)trace->stretch(1); }),
                HasSubstr("found a claim of " + std::to_string(huge) + " bytes"));

    Bytes unindexed = with_head(1, [&](FrameHead& head) { head.stored_size = huge; });
    unindexed.pop_back();
    EXPECT_EQ(answers(*open_bytes(unindexed)).substr(0, 2), "--");
  }
}

// Nor can a few bytes claim much memory, which would end this test.
TEST_P(DamagedInEachFormat, GoodChecksumsDoNotExcuseAMessageThatWouldCrashReplay) {
  Packer packer;
  Unpacker unpacker;
  const std::uint64_t run_id = whole->catalog().run_id();
  for (const ChunkPlace& place : places.first(3)) {
    const ByteView frame = ByteView(bytes).subspan(place.offset, place.end() - place.offset);
    const auto words = std::as_bytes(unpacker.unpack(
        decode_head(frame, run_id).value_or(FrameHead{}), frame.subspan(kHeadSize)));
    std::size_t refused = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
      Bytes message(words.size());
      std::memcpy(message.data(), words.data(), words.size());
      message[at] ^= at % 3 == 0 ? 0x7F : 0x01;
      const Payload payload = packer.pack(message);
      Bytes forged = first_bytes(place.offset);
      std::ranges::copy(encode_head(payload.head(place.entry.label), run_id),
                        std::back_inserter(forged));
      std::ranges::copy(payload.bytes, std::back_inserter(forged));
      const auto trace = open_bytes(forged);
      if (trace->check().size() > 1) {  // Beside the cut.
        ++refused;
      } else if (trace->end_time() >= 0) {
        ASSERT_NO_THROW(Replay(*trace).seek(trace->end_time())) << at;
      }
    }
    EXPECT_GT(refused, 0U);
  }
}

TEST_F(DamagedTrace, GoodChecksumsDoNotExcuseAnEventThatNoRunCanHave) {
  MemoryTrace bad(std::make_shared<Scene>(run.scene()));
  Stretch stretch = *run.stretch(1);
  stretch.events[0].contents = Bounce{3};  // That body is fixed.
  bad.write(*run.keyframe(0));
  bad.write(stretch);
  copy_chunks(run, bad, 2, run.chunks().size());
  EXPECT_EQ(answers(*open_bytes(trace_bytes(bad))), "--yyyy");
}

TEST_P(DamagedInEachFormat, TheInputsOfAStretchOutliveTheChunkBeforeIt) {
  Bytes changed = bytes;
  changed[places[0].end() - 1] ^= 1;
  const std::vector<Input> inputs = open_bytes(changed)->inputs(1);
  ASSERT_EQ(inputs.size(), 3U);
  EXPECT_TRUE(inputs[0] == run.scene().inputs[0]);
}

TEST_F(DamagedTrace, GoodChecksumsDoNotExcuseAnInvalidScene) {
  auto scene = std::make_shared<Scene>(run.scene());
  scene->bodies[1].mass = -1;
  EXPECT_THAT(message_of<DamageError>([&] { (void)open_bytes(trace_bytes(MemoryTrace(scene))); }),
              HasSubstr("mass"));
}

TEST_F(DamagedTrace, AnUnknownFormatVersionIsRefusedByNumber) {
  for (const int version : {0, 3}) {
    Bytes other = bytes;
    other[8] = static_cast<std::uint8_t>(version);
    other[12] = static_cast<std::uint8_t>(~version);
    EXPECT_THAT(message_of<InputError>([&] { (void)open_bytes(other); }),
                HasSubstr("run.carom: found format version " + std::to_string(version) +
                          ", expected 1 to 2"));
  }
}

TEST_F(DamagedTrace, IsStillToldFromOtherFiles) {
  const TempFolder folder;
  const auto is_trace = [&](const Bytes& content) {
    write_file(folder / "file", content);
    return is_trace_file(folder / "file");
  };
  Bytes changed = bytes;
  changed[0] = 0;
  const Bytes text(40, 'a');

  EXPECT_TRUE(is_trace(changed));
  EXPECT_TRUE(is_trace(first_bytes(3)));
  EXPECT_FALSE(is_trace({}));
  EXPECT_FALSE(is_trace(text));
  EXPECT_FALSE(is_trace_file(folder / "absent"));
  EXPECT_THROW((void)open_bytes(text), InputError);
  EXPECT_THROW(TraceReader(folder / "absent"), IoError);
}

// The last stretch of a round is swollen to a hole in a sparse file, so that the next keyframe lies
// across the 2 GiB mark, and the one after across the 4 GiB mark.
TEST_F(DamagedTrace, OffsetsPastFourGibibytesHold) {
  const TempFolder folder;
  const File file(folder / "long.carom", O_WRONLY | O_CREAT);
  const std::uint64_t run_id = whole->catalog().run_id();
  std::uint64_t offset = places.front().offset;
  file.write_at(0, first_bytes(offset));
  std::vector<IndexEntry> entries;
  for (const ChunkPlace& place : places) {
    IndexEntry entry = place.entry;
    file.write_at(offset, ByteView(bytes).subspan(place.offset, kHeadSize + entry.stored_size));
    if (const std::uint64_t number = entry.label.number; number == 2 || number == 5) {
      entry.stored_size = ((number / 3 + 1) << 31) - 100 - kHeadSize - offset;
      file.write_at(offset, encode_head({entry.label, entry.stored_size}, run_id));
    }
    entries.push_back(entry);
    offset += kHeadSize + entry.stored_size;
  }
  const auto expect_answers = [&](bool finished) {
    const TraceReader trace(folder / "long.carom");
    EXPECT_EQ(trace.finished(), finished);
    EXPECT_GT(trace.file_size(), std::uint64_t{1} << 32);
    Replay replay(trace);
    for (const int i : {0, 2, 4, 5}) EXPECT_TRUE(states_at(replay, kTimes[i]) == expected[i]) << i;
  };
  expect_answers(false);

  Packer packer;
  const Payload index = encode_index(entries, packer);
  file.write_at(offset, encode_head(index.head({FrameKind::index, entries.size()}), run_id));
  file.write_at(offset + kHeadSize, index.bytes);
  file.write_at(offset + kHeadSize + index.bytes.size(), encode_footer(offset));
  expect_answers(true);
}

}  // namespace
}  // namespace carom::trace_test
