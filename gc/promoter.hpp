// The copying half of a minor collection: moves all that a slot reaches to the old space.
//
// The header of an object that has moved is replaced by its new address. Copying is depth first,
// first field first, which lays lists and trees out in the order that programs walk them.
#pragma once

#include <functional>
#include <span>

#include "gc/heap.hpp"
#include "gc/work_stack.hpp"

namespace paraml::gc {

class Promoter final : public RootVisitor {
 public:
  /// Gives room, of so many words, for an object that does not go in the gap, which it may renew.
  using Allocator = std::function<Word*(std::size_t size)>;

  Promoter(const Nursery& nursery, Gap& gap, Allocator allocate);

  bool isMinor() const override { return true; }

  void visit(Word& slot) override {
    if (nursery_.isYoung(slot)) {
      promote(&slot);
    }
  }

  /// Visits each slot, and fetches ahead of need those that follow and their objects.
  void visitScattered(std::span<Word* const> slots);

  /// Where a young object went, or null if nothing visited so far reaches it.
  static Word* newAddress(const Word* object) {
    return (*object & Header::presentBit) != 0 ? nullptr : reinterpret_cast<Word*>(*object);
  }

 private:
  /// An old slot, and the young object that it holds.
  struct Pending {
    Word* slot;
    Word* object;
  };

  void promote(Word* slot);

  const Nursery& nursery_;
  Gap& gap_;
  Allocator allocate_;
  WorkStack<Pending> pending_;
};

}  // namespace paraml::gc
