#include <utility>

// Last: see there.
#include "library/bridge.hpp"

namespace carom::api {
namespace {

thread_local const std::function<void(double)>* present_hook = nullptr;

}  // namespace

ProgressHook::ProgressHook(std::function<void(double)> tell)
    : tell_(std::move(tell)), outer_(std::exchange(present_hook, &tell_)) {}

ProgressHook::~ProgressHook() { present_hook = outer_; }

void tell_progress(double fraction) {
  if (present_hook != nullptr && *present_hook) (*present_hook)(fraction);
}

}  // namespace carom::api
