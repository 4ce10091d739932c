#include "format/trace/trace_writer.hpp"

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "core/base/errors.hpp"
#include "format/trace/chunk_measures.hpp"
#include "format/trace/framer.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom {
namespace {

/// The queue, with the chunk in hand, holds no more than this, or else one chunk.
constexpr std::size_t kQueueLimit = std::size_t{16} << 20;

/// What the writer's thread is to do next.
using Job = std::function<void(Framer&)>;

/// A closed pipe or a limit on file size then fails the write, and does not end the process.
void block_write_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

struct RewindableSink::Place {
  std::uint32_t told_bodies = 0;
  Framer::Place framer{};  ///< Only the writer's thread uses it.
};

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
      const std::exception_ptr error = run(std::exchange(job, nullptr));
      lock.lock();
      error_ = error;
      bytes_ -= queue_.front().bytes;
      queue_.pop_front();
      changed_.notify_all();
    }
  }

  std::exception_ptr run(const Job& job) {
    try {
      job(framer_);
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
    : live_scene_(options.is_live ? scene : nullptr),
      told_bodies_(static_cast<std::uint32_t>(scene->bodies.size())) {
  state_ = std::make_unique<State>(Framer(std::move(file), std::move(scene), options.is_live));
  state_->push([provenance = Provenance{options.stretch_size, options.engine_version,
                                        std::move(options.eras), options.is_live}](Framer& framer) {
    framer.begin(provenance);
  });
}

TraceWriter::TraceWriter(std::unique_ptr<OutputFile> file, const TraceReader& trace,
                         std::size_t kept) {
  Framer framer(std::move(file), trace.shared_scene(), /*is_live=*/false);
  framer.carry_on(trace, kept);
  state_ = std::make_unique<State>(std::move(framer));
}

TraceWriter::~TraceWriter() = default;

void TraceWriter::write(Keyframe keyframe) {
  const std::size_t bytes = memory_of(keyframe);
  place_ = nullptr;
  state_->push(
      [chunk = std::move(keyframe)](Framer& framer) mutable { framer.write(std::move(chunk)); },
      bytes);
}

void TraceWriter::write(Stretch stretch) {
  const std::size_t bytes = memory_of(stretch);
  place_ = nullptr;
  if (live_scene_ && live_scene_->bodies.size() > told_bodies_) {
    const auto count = static_cast<std::uint32_t>(live_scene_->bodies.size());
    state_->push([added = AddedBodies::of(*live_scene_, told_bodies_, count)](Framer& framer) {
      framer.grow(added);
    });
    told_bodies_ = count;
  }
  state_->push([chunk = std::move(stretch)](Framer& framer) { framer.write(chunk); }, bytes);
}

std::shared_ptr<RewindableSink::Place> TraceWriter::mark() {
  if (place_) return place_;
  auto place = std::make_shared<Place>(Place{told_bodies_});
  state_->push([place](Framer& framer) { place->framer = framer.mark(); });
  return place_ = place;
}

void TraceWriter::rewind(const std::shared_ptr<Place>& place) {
  if (place == place_) return;
  place_ = place;
  told_bodies_ = place->told_bodies;
  state_->push([place](Framer& framer) { framer.rewind(place->framer); });
}

void TraceWriter::accept() { state_->push(&Framer::accept); }

void TraceWriter::flush() { state_->drain(); }

void TraceWriter::finish() {
  state_->push(&Framer::finish);
  state_->drain();
}

std::uint64_t TraceWriter::size() const { return state_->size(); }

}  // namespace carom
