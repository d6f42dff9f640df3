// The stack of a collector's walk. The walk keeps `top` in a local variable, and so in a register.
#pragma once

#include <cstddef>
#include <vector>

namespace paraml::gc {

template <typename Item>
class WorkStack {
 public:
  Item* bottom() { return items_.data(); }

  /// Between walks.
  Item*& top() { return top_; }

  /// Gives where `top` is once there is room for `count` more items.
  Item* withRoom(Item* top, std::size_t count) {
    return count <= static_cast<std::size_t>(items_.data() + items_.size() - top)
               ? top
               : grow(top, count);
  }

 private:
  static constexpr std::size_t leastItems = 256;

  [[gnu::noinline]] Item* grow(Item* top, std::size_t count) {
    const auto used = static_cast<std::size_t>(top - items_.data());
    items_.resize(2 * used + count);
    return items_.data() + used;
  }

  std::vector<Item> items_ = std::vector<Item>(leastItems);
  Item* top_ = items_.data();
};

}  // namespace paraml::gc
