#include "tools/event_printer.hpp"

#include "tools/cli/console.hpp"
#include "tools/event_text.hpp"

namespace carom {
namespace {

constexpr std::size_t kBatchSize = 1024;
constexpr std::size_t kMostBatches = 16;

}  // namespace

EventPrinter::EventPrinter(const Scene& scene) : scene_(scene), tasks_(kMostBatches) {
  print(event_header(scene));
}

void EventPrinter::add(const ReplayedEvent& event) {
  batch_->events.push_back(event);
  if (batch_->events.size() == kBatchSize) send_batch();
}

void EventPrinter::finish() {
  send_batch();
  tasks_.finish_all();
}

void EventPrinter::send_batch() {
  tasks_.add([this, batch = batch_] { append_event_rows(batch->text, scene_, batch->events); },
             [this, batch = batch_] {
               print(batch->text);
               batch->events.clear();
               batch->text.clear();
               spares_.push_back(batch);
             });
  if (spares_.empty()) spares_.push_back(std::make_shared<Batch>());
  batch_ = std::move(spares_.back());
  spares_.pop_back();
}

}  // namespace carom
