#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "format/trace/messages.hpp"
#include "format/trace/output_file.hpp"
#include "format/trace/stretch_codec.hpp"

namespace carom {

class TraceReader;

/// Turns a run into the frames of a file, on the caller's thread.
class Framer {
 public:
  struct Frame;

  /// All that it takes to go on after some chunk.
  struct Place {
    std::shared_ptr<Frame> last{};
    std::optional<StretchContext> context{};
    AddedBodies added{};  ///< To the scene of the header.
    std::uint32_t stored_bodies = 0;
  };

  /// For a live run it takes a copy of the scene, which `grow` adds to.
  Framer(std::unique_ptr<OutputFile> file, std::shared_ptr<const Scene> scene, bool is_live);

  // One of these two comes first.
  void begin(const Provenance& provenance);

  /// After the first `kept` chunks, of which the last is a keyframe.
  void carry_on(const TraceReader& trace, std::size_t kept);

  void grow(const AddedBodies& added);
  void write(Keyframe keyframe);
  void write(const Stretch& stretch);

  /// Only in a live run.
  [[nodiscard]] Place mark() const;
  void rewind(const Place& place);

  void accept() { file_->accept(); }
  void finish();
  [[nodiscard]] std::uint64_t size() const { return file_->position(); }

 private:
  [[nodiscard]] StretchContext& context();
  [[nodiscard]] FrameLabel next_label(FrameKind kind, const Progress& progress,
                                      std::uint64_t inputs) const;
  FrameHead append(const FrameLabel& label, const Payload& payload);
  void append_chunk(const FrameLabel& label, const Payload& payload);

  std::unique_ptr<OutputFile> file_;
  std::shared_ptr<Scene> live_scene_;  ///< Null unless the run is live.
  std::shared_ptr<const Scene> scene_;
  std::uint32_t header_bodies_;
  std::uint32_t stored_bodies_;  ///< Those that the header and the stretches so far describe.
  std::optional<StretchContext> context_;
  std::uint64_t run_id_ = 0;
  Packer packer_;
  std::vector<IndexEntry> index_;
  std::shared_ptr<Frame> last_;  ///< Null unless the run is live.
};

}  // namespace carom
