#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace paraml::cellrt {

/// A queue that allocates nothing until it is used, as there is one in every mailbox.
template <class Item>
class Fifo {
 public:
  bool empty() const { return first_ == items_.size(); }

  std::size_t size() const { return items_.size() - first_; }
  const Item& operator[](std::size_t index) const { return items_[first_ + index]; }
  void push(Item item) { items_.push_back(std::move(item)); }

  Item pop() {
    Item item = std::move(items_[first_]);
    ++first_;
    if (empty() && items_.capacity() > keptCapacity) {
      clear();
    } else if (empty() || (first_ > keptCapacity && first_ * 2 > items_.size())) {
      items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(first_));
      first_ = 0;
    }
    return item;
  }

  void clear() {
    items_ = std::vector<Item>();
    first_ = 0;
  }

 private:
  static constexpr std::size_t keptCapacity = 4096;

  std::vector<Item> items_;
  std::size_t first_ = 0;
};

}  // namespace paraml::cellrt
