#include "gc/marker.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace paraml::gc {

namespace {

/// How many roots, or fields of a long object, are taken up together.
constexpr std::ptrdiff_t batchLength = 64;

/// An object that starts within so many bytes of the last one is likely to be in the cache.
constexpr Word nearBytes = 256;

/// Objects that are being fetched, the oldest first.
class FetchQueue {
 public:
  bool isEmpty() const { return taken_ == added_; }
  bool isFull() const { return added_ - taken_ == length; }

  void add(const Word* object) {
    __builtin_prefetch(object);
    // Most objects end within this, but often on the next cache line.
    __builtin_prefetch(object + 5);
    objects_[added_++ % length] = object;
  }
  const Word* take() { return objects_[taken_++ % length]; }

 private:
  static constexpr std::size_t length = 32;

  std::array<const Word*, length> objects_;
  std::size_t added_ = 0;
  std::size_t taken_ = 0;
};

/// Pushes those that are objects, the first last. Without a branch, which could not be predicted.
const Word** pushObjects(const Word** top, const Word* begin, const Word* end) {
  while (end != begin) {
    const Word bits = *--end;
    *top = reinterpret_cast<const Word*>(bits);
    top += ~bits & 1U;
  }
  return top;
}

}  // namespace

void Marker::visit(Word& slot) {
  objects_.top() = pushObjects(objects_.top(), &slot, &slot + 1);
  if (objects_.top() - objects_.bottom() == batchLength) {
    drain();
  }
}

std::size_t Marker::reachedBytes() {
  drain();
  return words_ * sizeof(Word);
}

void Marker::drain() {
  FetchQueue fetched;
  const Word** top = objects_.top();
  const Word* object = nullptr;
  std::size_t words = 0;
  while (true) {
    if (top != objects_.bottom()) {
      const Word* next = *--top;
      if (reinterpret_cast<Word>(next) - reinterpret_cast<Word>(object) < nearBytes) {
        object = next;
      } else if (fetched.isFull()) {
        object = fetched.take();
        fetched.add(next);
      } else {
        fetched.add(next);
        continue;
      }
    } else if (!longFields_.empty() && !fetched.isFull()) {
      Fields& fields = longFields_.back();
      const Word* end = fields.next + std::min(fields.end - fields.next, batchLength);
      top = pushObjects(top, std::exchange(fields.next, end), end);
      if (end == fields.end) {
        longFields_.pop_back();
      }
      continue;
    } else if (!fetched.isEmpty()) {
      object = fetched.take();
    } else {
      break;
    }

    const Header header(*object);
    const std::size_t size = header.words() + 1;
    if (header.isStatic() || !old_.mark(object, size)) {
      continue;
    }
    words += size;
    const std::size_t scanned = header.scanned();
    if (scanned > batchLength) [[unlikely]] {
      longFields_.push_back({object + 1, object + 1 + scanned});
    } else {
      top = pushObjects(objects_.withRoom(top, scanned), object + 1, object + 1 + scanned);
    }
  }
  objects_.top() = top;
  words_ += words;
}

}  // namespace paraml::gc
