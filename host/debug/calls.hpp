// Brings calls from other threads to the one that runs the program.
#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <mutex>

#include "host/descriptor.hpp"

namespace paraml::host::debug {

class Calls {
 public:
  Calls();

  /// Waits for the other thread to do the work, and gives or throws what that does. Throws a
  /// Refusal once this has been closed.
  template <class Work>
  auto make(Work work) {
    std::packaged_task<decltype(work())()> task(std::move(work));
    auto result = task.get_future();
    add(std::packaged_task<void()>(std::move(task)));
    try {
      return result.get();
    } catch (const std::future_error&) {
      refuse();
    }
  }

  /// From any thread, and without waiting.
  void close();
  bool isClosed() const { return closed_; }

  // For the program's thread.
  /// Readable while there is something to `serve`.
  int doorbell() const { return doorbell_.get(); }
  /// Does the oldest call, if there is one.
  bool serve();

 private:
  void add(std::packaged_task<void()> task);
  void ring();
  [[noreturn]] static void refuse();

  Descriptor doorbell_;
  std::mutex mutex_;
  std::deque<std::packaged_task<void()>> waiting_;
  std::atomic<bool> rung_ = false;
  std::atomic<bool> closed_ = false;
};

}  // namespace paraml::host::debug
