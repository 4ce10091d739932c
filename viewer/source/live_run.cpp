#include "viewer/source/live_run.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "core/base/errors.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom {
namespace {

std::string new_temporary_file() {
  const char* setting = std::getenv("TMPDIR");
  const std::string folder = setting != nullptr && *setting != '\0' ? setting : "/tmp";
  std::string path = folder + "/carom-view-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) {
    throw IoError(folder + ": cannot keep the simulation there (" + std::strerror(errno) +
                  "); set TMPDIR to another folder");
  }
  close(descriptor);
  return path;
}

class LiveFeed final : public Feed {
 public:
  LiveFeed(std::shared_ptr<const LiveRun> run, std::function<void(double)> on_want)
      : run_(std::move(run)), on_want_(std::move(on_want)), reader_(run_->path()) {
    refresh();
  }

  [[nodiscard]] const Scene& scene() const override { return reader_.scene(); }
  [[nodiscard]] std::span<const ChunkInfo> chunks() const override { return infos_; }
  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe(std::size_t index) const override {
    return reader_.keyframe(index);
  }
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(std::size_t index) const override {
    if (index == seen_.chunks) return seen_.open;
    // An open stretch that stayed empty is never written, and a keyframe may take its place.
    if (infos_[index].kind == ChunkKind::keyframe) {
      return std::make_shared<const Stretch>(Stretch{.progress = infos_[index].progress});
    }
    return reader_.stretch(index);
  }
  [[nodiscard]] const BasicArcs<BodyId>* arcs_before(std::size_t index) const override {
    return index < seen_.chunks ? reader_.arcs_before(index) : nullptr;
  }

  void refresh() override {
    LiveRun::Snapshot next = run_->snapshot();
    try {
      if (reader_.chunks().size() < next.chunks) reader_.refresh();
      if (reader_.chunks().size() < next.chunks) throw IoError("the recording cannot be read back");
    } catch (const IoError& error) {
      seen_.status = {.note = error.what(), .troubled = true};
      return;
    }
    infos_.resize(seen_.chunks);
    const auto added = reader_.chunks().subspan(seen_.chunks, next.chunks - seen_.chunks);
    infos_.insert(infos_.end(), added.begin(), added.end());
    if (next.open) infos_.push_back({ChunkKind::stretch, next.open->progress});
    seen_ = std::move(next);
  }

  [[nodiscard]] FeedStatus status() const override { return seen_.status; }
  void want(double time) override {
    if (on_want_) on_want_(time);
  }
  [[nodiscard]] std::unique_ptr<Feed> duplicate() const override { return watch(run_); }
  [[nodiscard]] bool temporary() const override { return run_->temporary(); }

 private:
  std::shared_ptr<const LiveRun> run_;
  std::function<void(double)> on_want_;
  TraceReader reader_;
  LiveRun::Snapshot seen_;
  std::vector<ChunkInfo> infos_;
};

}  // namespace

LiveRun::LiveRun(const std::shared_ptr<const Scene>& scene, const std::string& path)
    : path_(path), writer_(path, scene), simulator_(scene, this) {
  writer_.flush();
  snapshot_.status.growing = true;
}

LiveRun::LiveRun(const std::shared_ptr<const Scene>& scene) : LiveRun(scene, new_temporary_file()) {
  descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) throw IoError(path_ + ": " + std::strerror(errno));
  unlink(path_.c_str());
  path_ = "/dev/fd/" + std::to_string(descriptor_);
}

LiveRun::~LiveRun() {
  if (descriptor_ >= 0) close(descriptor_);
}

void LiveRun::write(Keyframe keyframe) {
  writer_.write(std::move(keyframe));
  ++written_;
}

void LiveRun::write(Stretch stretch) {
  writer_.write(std::move(stretch));
  ++written_;
}

void LiveRun::publish(FeedStatus status) {
  auto open = written_ > 0 ? std::make_shared<const Stretch>(simulator_.open_stretch()) : nullptr;
  writer_.flush();
  const std::scoped_lock lock(mutex_);
  snapshot_ = {written_, std::move(open), std::move(status)};
}

void LiveRun::announce(FeedStatus status) {
  const std::scoped_lock lock(mutex_);
  snapshot_.status = std::move(status);
}

void LiveRun::finish() {
  simulator_.finish();
  writer_.finish();
}

LiveRun::Snapshot LiveRun::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

std::unique_ptr<Feed> watch(std::shared_ptr<const LiveRun> run,
                            std::function<void(double)> on_want) {
  return std::make_unique<LiveFeed>(std::move(run), std::move(on_want));
}

}  // namespace carom
