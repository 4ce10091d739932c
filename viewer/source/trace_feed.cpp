#include <chrono>
#include <filesystem>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "format/trace/trace_reader.hpp"
#include "viewer/source/feed.hpp"

namespace carom {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollInterval = 100ms;

/// An unfinished trace that has not changed for this long is taken to be cut. It is still watched.
constexpr auto kSilence = 5s;

class TraceFeed final : public Feed {
 public:
  explicit TraceFeed(const std::string& path) : reader_(path) { status_ = read_status(); }

  [[nodiscard]] const Scene& scene() const override { return reader_.scene(); }
  [[nodiscard]] std::span<const ChunkInfo> chunks() const override { return reader_.chunks(); }
  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe(std::size_t index) const override {
    return reader_.keyframe(index);
  }
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(std::size_t index) const override {
    return reader_.stretch(index);
  }
  [[nodiscard]] const BasicArcs<BodyId>* arcs_before(std::size_t index) const override {
    return reader_.arcs_before(index);
  }

  void refresh() override {
    const auto now = std::chrono::steady_clock::now();
    if (reader_.finished() || failed_ || now < next_poll_) return;
    next_poll_ = now + kPollInterval;
    try {
      reader_.refresh();
      status_ = read_status();
    } catch (const IoError& error) {
      failed_ = true;
      status_ = {.note = error.what(), .troubled = true};
    }
  }

  [[nodiscard]] FeedStatus status() const override { return status_; }
  [[nodiscard]] std::unique_ptr<Feed> duplicate() const override {
    return open_trace(reader_.path());
  }

 private:
  [[nodiscard]] bool is_being_written() const {
    std::error_code error;
    const auto changed = std::filesystem::last_write_time(reader_.path(), error);
    return !error && std::chrono::abs(std::chrono::file_clock::now() - changed) < kSilence;
  }

  [[nodiscard]] FeedStatus read_status() const {
    const std::span<const Damage> damage = reader_.damage();
    if (reader_.finished()) {
      if (damage.empty()) return {.note = ""};
      return {.note = damage.front().message, .troubled = true};
    }
    if (is_being_written())
      return {.growing = true, .note = "Following a trace that is being written"};
    const double end = reader_.end_time();
    return {.note = reader_.path() + (end < 0 ? " is cut before its first moment"
                                              : " is cut: it plays up to t = " + number_text(end)),
            .troubled = true};
  }

  TraceReader reader_;
  FeedStatus status_;
  std::chrono::steady_clock::time_point next_poll_{};
  bool failed_ = false;
};

}  // namespace

std::unique_ptr<Feed> open_trace(const std::string& path) {
  return std::make_unique<TraceFeed>(path);
}

}  // namespace carom
