#include "host/debug/calls.hpp"

#include <sys/eventfd.h>

#include "host/debug/debugger.hpp"

namespace paraml::host::debug {

Calls::Calls() : doorbell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot start the debugger") {}

void Calls::refuse() {
  throw Refusal("the debugger has ended");
}

void Calls::ring() {
  rung_ = true;
  eventfd_write(doorbell_.get(), 1);
}

void Calls::add(std::packaged_task<void()> task) {
  const std::scoped_lock lock(mutex_);
  if (closed_) {
    refuse();
  }
  waiting_.push_back(std::move(task));
  ring();
}

void Calls::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  waiting_.clear();
  ring();
}

bool Calls::serve() {
  if (!rung_) {
    return false;
  }
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) {
    if (eventfd_t count = 0; !closed_) {
      rung_ = false;
      eventfd_read(doorbell_.get(), &count);
    }
    return false;
  }
  std::packaged_task<void()> task = std::move(waiting_.front());
  waiting_.pop_front();
  lock.unlock();
  task();
  return true;
}

}  // namespace paraml::host::debug
