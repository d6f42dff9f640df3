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

/// How far ahead of such a run of objects memory is fetched.
constexpr std::ptrdiff_t streamWords = 256;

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

/// Of the values that are objects, gives the first, or null, and pushes the rest, the last first.
const Word* takeObjects(const Word* begin, const Word* end, const Word**& top) {
  const Word* first = nullptr;
  while (end != begin) {
    if (const Value value = Value::fromBits(*--end); !value.isImmediate()) {
      if (first != nullptr) {
        *top++ = first;
      }
      first = value.object();
    }
  }
  return first;
}

}  // namespace

void Marker::visit(Word& slot) {
  if (const Value value = Value::fromBits(slot); !value.isImmediate()) {
    *objects_.top()++ = value.object();
  }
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
  const Word* next = nullptr;  // Stands for the top of the stack, if it is not null
  std::size_t words = 0;
  while (true) {
    if (next != nullptr || top != objects_.bottom()) {
      const Word* found = next != nullptr ? std::exchange(next, nullptr) : *--top;
      if (reinterpret_cast<Word>(found) - reinterpret_cast<Word>(object) < nearBytes) [[likely]] {
        object = found;
        __builtin_prefetch(object + streamWords);
      } else if (fetched.isFull()) {
        object = fetched.take();
        fetched.add(found);
      } else {
        fetched.add(found);
        continue;
      }
    } else if (!longFields_.empty()) {
      Fields& fields = longFields_.back();
      const Word* end = fields.next + std::min(fields.end - fields.next, batchLength);
      next = takeObjects(std::exchange(fields.next, end), end, top);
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
      top = objects_.withRoom(top, batchLength);
      next = takeObjects(object + 1, object + 1 + scanned, top);
    }
  }
  objects_.top() = top;
  words_ += words;
}

}  // namespace paraml::gc
