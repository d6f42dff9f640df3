#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <span>
#include <type_traits>

#include "marshal/pages.hpp"

namespace paraml::marshal {

/// The working memory of a walk. Unlike a vector, it can be written past its end, and it grows by
/// `realloc`, which moves the pages of a large block without copying them.
template <class Element>
class Scratch {
  static_assert(std::is_trivially_copyable_v<Element>);

 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::free(begin_); }

  bool empty() const { return end_ == begin_; }
  std::size_t size() const { return end_ - begin_; }
  std::span<Element> elements() const { return {begin_, end_}; }

  void reserve(std::size_t count) { end_ = withRoom(end_, count); }
  void push(Element element) {
    reserve(1);
    *end_++ = element;
  }
  Element pop() { return *--end_; }

  /// For a caller that keeps the end in a register: where `end` is once `count` more elements fit.
  Element* withRoom(Element* end, std::size_t count) {
    if (static_cast<std::size_t>(limit_ - end) < count) [[unlikely]] {
      end_ = end;
      grow(count);
      return end_;
    }
    return end;
  }
  Element* begin() const { return begin_; }

  /// Keeps the memory for the next walk, unless this one was huge.
  void clear() {
    if ((limit_ - begin_) * sizeof(Element) > keptBytes) [[unlikely]] {
      std::free(begin_);
      begin_ = nullptr;
      limit_ = nullptr;
    }
    end_ = begin_;
  }

 private:
  static constexpr std::size_t keptBytes = std::size_t{32} << 20U;
  static constexpr std::size_t leastCapacity = 256;

  [[gnu::noinline]] void grow(std::size_t count) {
    const std::size_t used = size();
    const std::size_t capacity = std::max(leastCapacity, std::bit_ceil(used + count));
    void* memory = std::realloc(begin_, capacity * sizeof(Element));
    if (memory == nullptr) {
      throw std::bad_alloc();
    }
    expectFilling(memory, capacity * sizeof(Element));
    begin_ = static_cast<Element*>(memory);
    end_ = begin_ + used;
    limit_ = begin_ + capacity;
  }

  Element* begin_ = nullptr;
  Element* end_ = nullptr;
  Element* limit_ = nullptr;
};

}  // namespace paraml::marshal
