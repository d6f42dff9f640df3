// Finds the fiber that must give way when the heap is overfull.
//
// Each major collection weighs every fiber: the bytes that it keeps alive. The culprit is the one
// that holds most, of those that have run lately and whose growth, since the heap last had room,
// is at least a quarter of the greatest. So neither a large but steady neighbour is hit, nor a
// small one that happens to ask for the last byte.
#pragma once

#include <cstddef>
#include <vector>

#include "gc/heap.hpp"

namespace paraml::interp {

class Blame {
 public:
  /// Each fiber has one.
  struct Account {
    std::size_t held = 0;  ///< At the latest major collection
    std::size_t base = 0;  ///< When the heap last had room, or the fiber was last told
    bool hasRun = false;   ///< Since that collection
  };

  explicit Blame(const gc::Heap& heap) : heap_(heap) {}

  /// A major collection calls these in turn, before the heap knows how full it is. `running` is
  /// null between slices.
  void beginWeighing();
  void weigh(Account& account, std::size_t held);
  void endWeighing(const Account* running);

  bool isOn(const Account& account) const { return &account == culprit_ && heap_.isOverfull(); }

  /// Whether the culprit has been told so often, in vain, that it must not go on.
  bool isPastHandling() const;

  /// The fiber has been told, or is gone.
  void clear(Account& account);

 private:
  static std::size_t growthOf(const Account& account) { return account.held - account.base; }

  const gc::Heap& heap_;
  std::vector<const Account*> growing_;
  const Account* culprit_ = nullptr;
  std::size_t base_ = 0;  ///< As an account's, for the whole heap
  std::size_t mostGrowth_ = 0;
};

}  // namespace paraml::interp
