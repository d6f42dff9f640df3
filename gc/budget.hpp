// When a major collection is due, and when the heap has reached its limit.
#pragma once

#include <cstddef>

#include "gc/heap.hpp"

namespace paraml::gc {

class Budget {
 public:
  explicit Budget(const HeapOptions& options);

  std::size_t limit() const { return limit_; }
  std::size_t liveBytes() const { return live_; }

  /// The most live data that is allowed. Any closer to the limit, a program would do little but
  /// collect.
  std::size_t ceiling() const { return limit_ - limit_ / 8; }

  /// Counts memory outside the heap that only a collection can release.
  void charge(std::size_t bytes) { charged_ += bytes; }

  /// Makes a collection due, whatever is allocated.
  void spend() { allowed_ = 0; }

  /// `allocated` is what the old space has taken since the last major collection.
  bool isDue(std::size_t allocated) const { return allocated + charged_ >= allowed_; }

  /// Follows a major collection.
  void renew(std::size_t liveBytes);

 private:
  std::size_t least_;
  std::size_t limit_;
  std::size_t live_ = 0;
  std::size_t allowed_ = 0;
  std::size_t charged_ = 0;
};

}  // namespace paraml::gc
