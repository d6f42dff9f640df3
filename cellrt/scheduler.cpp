#include "cellrt/scheduler.hpp"

#include <algorithm>

namespace paraml::cellrt {

void Scheduler::wake(Process& process) {
  forgetWaits(process);
  if (&process == running_) {
    process.woken = true;
  } else if (!isQueued(process)) {
    ready_.push_back(process);
    ++readyCount_;
  }
}

void Scheduler::wakeAll(Waiters& waiters) {
  while (!waiters.empty()) {
    wake(*waiters.front().process);
  }
}

void Scheduler::remove(Process& process) {
  forgetWaits(process);
  if (isQueued(process)) {
    process.Link<InQueue>::unlink();
    --readyCount_;
  }
}

void Scheduler::wakeWith(Process& process, Waiters& waiters) {
  Wait& wait = process.waits.emplace_front();
  wait.process = &process;
  waiters.push_back(wait);
}

void Scheduler::wakeAt(Process& process, Time time) {
  if (process.TimerLink::is_linked() && process.deadline <= time) {
    return;
  }
  process.TimerLink::unlink();
  process.deadline = time;
  timers_.insert(process);
}

void Scheduler::wakeWhenReady(Process& process, int descriptor, short events) {
  wakeWith(process, descriptors_[{descriptor, events}]);
}

bool Scheduler::hasLife() const {
  const auto isAwaited = [](const auto& entry) { return !entry.second.empty(); };
  return hasReady() || !std::ranges::all_of(timers_, &Process::onlyTicks) ||
         std::ranges::any_of(descriptors_, isAwaited);
}

Process& Scheduler::begin() {
  running_ = &ready_.front();
  ready_.pop_front();
  --readyCount_;
  running_->woken = false;
  return *running_;
}

void Scheduler::finish(Next next) {
  Process& process = *std::exchange(running_, nullptr);
  if (next == Next::Continues) {
    ready_.push_front(process);
    ++readyCount_;
  } else if (next == Next::Queues || process.woken) {
    wake(process);
  }
}

std::optional<Time> Scheduler::nextTimer() const {
  return timers_.empty() ? std::nullopt : std::optional(timers_.begin()->deadline);
}

void Scheduler::fireTimers(Time now) {
  while (!timers_.empty() && timers_.begin()->deadline <= now) {
    wake(*timers_.begin());
  }
}

std::vector<pollfd> Scheduler::descriptors() {
  std::erase_if(descriptors_, [](const auto& entry) { return entry.second.empty(); });
  std::vector<pollfd> wanted;
  wanted.reserve(descriptors_.size());
  for (const auto& [key, waiters] : descriptors_) {
    wanted.push_back({.fd = key.first, .events = key.second});
  }
  return wanted;
}

void Scheduler::pollDescriptors() {
  std::vector<pollfd> wanted = descriptors();
  if (poll(wanted.data(), wanted.size(), 0) <= 0) {
    return;
  }
  for (const pollfd& descriptor : wanted) {
    if (descriptor.revents != 0) {
      wakeAll(descriptors_[{descriptor.fd, descriptor.events}]);
    }
  }
}

void Scheduler::forgetWaits(Process& process) {
  process.waits.clear();
  process.awaitedResults = 0;
  process.awaits = Awaited::Other;
  process.onlyTicks = false;
  if (process.TimerLink::is_linked()) {
    process.TimerLink::unlink();
  }
}

}  // namespace paraml::cellrt
