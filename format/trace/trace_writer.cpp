#include "format/trace/trace_writer.hpp"

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <variant>

#include "core/base/errors.hpp"
#include "core/history/check_chunk.hpp"
#include "format/trace/catalog.hpp"
#include "format/trace/chunk_measures.hpp"
#include "format/trace/output_file.hpp"
#include "format/trace/stretch_codec.hpp"

namespace carom {
namespace {

/// The queue, with the chunk in hand, holds no more than this, or else one chunk.
constexpr std::size_t kQueueLimit = std::size_t{16} << 20;

struct Begin {
  WriterOptions options;
};
struct Accept {};
struct Finish {};
using Job = std::variant<Begin, Keyframe, Stretch, Accept, Finish>;

/// Turns jobs into frames. Only the writer's thread calls it.
class Framer {
 public:
  Framer(std::unique_ptr<OutputFile> file, std::shared_ptr<const Scene> scene)
      : file_(std::move(file)), scene_(std::move(scene)) {}

  /// After the first `kept` chunks, of which the last is a keyframe.
  void carry_on(const TraceReader& trace, std::size_t kept) {
    const Catalog& catalog = trace.catalog();
    if (kept > 0) context().start_from(*trace.keyframe(kept - 1));
    run_id_ = catalog.run_id();
    for (const ChunkPlace& place : catalog.places().first(kept)) index_.push_back(place.entry);
    file_->carry_on_from(kept == 0 ? catalog.first_offset() : catalog.places()[kept - 1].end());
  }

  void operator()(const Begin& begin) {
    file_->append(encode_preamble(kFormatVersion));
    const auto& [stretch_size, engine_version, eras] = begin.options;
    const Payload payload = encode_header(*scene_, {stretch_size, engine_version, eras}, packer_);
    run_id_ = append({}, payload).checksum;
  }

  void operator()(Keyframe&& keyframe) {
    const FrameLabel label = next_label(FrameKind::keyframe, keyframe.progress, 0);
    context().start_from(keyframe);
    append_chunk(label, encode_keyframe(std::move(keyframe), *scene_, packer_));
  }

  void operator()(const Stretch& stretch) {
    append_chunk(next_label(FrameKind::stretch, stretch.progress, count_inputs(stretch)),
                 encode_stretch(stretch, context(), packer_));
  }

  void operator()(Accept /*job*/) { file_->accept(); }

  void operator()(Finish /*job*/) {
    const std::uint64_t offset = file_->position();
    const Progress last = index_.empty() ? kBeforeRun.progress : index_.back().label.progress;
    append(next_label(FrameKind::index, last, 0), encode_index(index_, packer_));
    file_->append(encode_footer(offset));
    file_->close();
  }

  [[nodiscard]] std::uint64_t size() const { return file_->position(); }

 private:
  /// It is made late, so that the writer's thread does that work.
  [[nodiscard]] StretchContext& context() {
    return context_ ? *context_ : context_.emplace(*scene_);
  }

  [[nodiscard]] FrameLabel next_label(FrameKind kind, const Progress& progress,
                                      std::uint64_t inputs) const {
    return {kind, index_.size(), progress,
            inputs + (index_.empty() ? 0 : index_.back().label.inputs)};
  }

  FrameHead append(const FrameLabel& label, const Payload& payload) {
    const FrameHead head = payload.head(label);
    file_->append(encode_head(head, run_id_), payload.bytes);
    return head;
  }

  void append_chunk(const FrameLabel& label, const Payload& payload) {
    index_.push_back({label, append(label, payload).stored_size});
  }

  std::unique_ptr<OutputFile> file_;
  std::shared_ptr<const Scene> scene_;
  std::optional<StretchContext> context_;
  std::uint64_t run_id_ = 0;
  Packer packer_;
  std::vector<IndexEntry> index_;
};

/// A closed pipe or a limit on file size then fails the write, and does not end the process.
void block_write_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

class TraceWriter::State {
 public:
  explicit State(Framer framer)
      : framer_(std::move(framer)), size_(framer_.size()), thread_([this] { work(); }) {}

  ~State() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  void push(Job job, std::size_t bytes = 0) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return error_ || bytes_ == 0 || bytes_ + bytes <= kQueueLimit; });
    if (error_) std::rethrow_exception(error_);
    queue_.push_back({std::move(job), bytes});
    bytes_ += bytes;
    changed_.notify_all();
  }

  void drain() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return error_ || queue_.empty(); });
    if (error_) std::rethrow_exception(error_);
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  struct Queued {
    Job job;
    std::size_t bytes = 0;
  };

  void work() {
    block_write_signals();
    std::unique_lock lock(mutex_);
    while (!error_) {
      changed_.wait(lock, [this] { return closing_ || !queue_.empty(); });
      if (queue_.empty()) return;
      Job job = std::move(queue_.front().job);
      lock.unlock();
      const std::exception_ptr error = run(std::move(job));
      lock.lock();
      error_ = error;
      bytes_ -= queue_.front().bytes;
      queue_.pop_front();
      changed_.notify_all();
    }
  }

  std::exception_ptr run(Job job) {
    try {
      std::visit(framer_, std::move(job));
      size_ = framer_.size();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  Framer framer_;
  std::atomic<std::uint64_t> size_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Queued> queue_;  ///< A job leaves it only when it is done.
  std::size_t bytes_ = 0;
  bool closing_ = false;
  std::exception_ptr error_;
  std::thread thread_;
};

TraceWriter::TraceWriter(const std::string& path, std::shared_ptr<const Scene> scene,
                         WriterOptions options)
    : TraceWriter(
          [&path] {
            std::unique_ptr<OutputFile> file = OutputFile::create(path);
            file->accept();
            return file;
          }(),
          std::move(scene), std::move(options)) {}

TraceWriter::TraceWriter(std::unique_ptr<OutputFile> file, std::shared_ptr<const Scene> scene,
                         WriterOptions options)
    : state_(std::make_unique<State>(Framer(std::move(file), std::move(scene)))) {
  state_->push(Begin{std::move(options)});
}

TraceWriter::TraceWriter(std::unique_ptr<OutputFile> file, const TraceReader& trace,
                         std::size_t kept) {
  Framer framer(std::move(file), trace.shared_scene());
  framer.carry_on(trace, kept);
  state_ = std::make_unique<State>(std::move(framer));
}

TraceWriter::~TraceWriter() = default;

void TraceWriter::write(Keyframe keyframe) {
  const std::size_t bytes = memory_of(keyframe);
  state_->push(std::move(keyframe), bytes);
}

void TraceWriter::write(Stretch stretch) {
  const std::size_t bytes = memory_of(stretch);
  state_->push(std::move(stretch), bytes);
}

void TraceWriter::accept() { state_->push(Accept{}); }

void TraceWriter::flush() { state_->drain(); }

void TraceWriter::finish() {
  state_->push(Finish{});
  state_->drain();
}

std::uint64_t TraceWriter::size() const { return state_->size(); }

}  // namespace carom
