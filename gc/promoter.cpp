#include "gc/promoter.hpp"

namespace paraml::gc {

Promoter::Promoter(const Nursery& nursery, Gap& gap, Allocator allocate)
    : nursery_(nursery), gap_(gap), allocate_(std::move(allocate)) {}

void Promoter::visitScattered(std::span<Word* const> slots) {
  constexpr std::size_t ahead = 8;
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (index + 2 * ahead < slots.size()) {
      __builtin_prefetch(slots[index + 2 * ahead]);
      __builtin_prefetch(reinterpret_cast<const Word*>(*slots[index + ahead]));
    }
    visit(*slots[index]);
  }
}

void Promoter::promote(Word* slot) {
  // Local copies, which the stores below cannot be thought to change.
  const Nursery nursery{.base = nursery_.base};
  Gap gap = gap_;
  Pending* top = pending_.bottom();
  Word* object = reinterpret_cast<Word*>(*slot);
  while (true) {
    Word* copy = newAddress(object);
    Pending first{};
    if (copy == nullptr) {
      // What was made just before or after an object is likely to survive with it.
      constexpr std::ptrdiff_t nearWords = 48;
      constexpr std::ptrdiff_t farWords = 256;
      __builtin_prefetch(object - nearWords);
      __builtin_prefetch(object + nearWords);
      __builtin_prefetch(object - farWords);
      __builtin_prefetch(object + farWords);
      const Header header(*object);
      std::size_t index = header.words();
      if (index < gap.words() && index <= Heap::packedWords) [[likely]] {
        copy = std::exchange(gap.next, gap.next + 1 + index);
      } else {
        gap_ = gap;
        copy = allocate_(1 + index);
        gap = gap_;
      }
      *copy = header.bits();
      *object = reinterpret_cast<Word>(copy);
      for (const std::size_t scanned = header.scanned(); index > scanned; --index) {
        copy[index] = object[index];
      }
      for (; index > 0; --index) {
        const Word field = object[index];
        copy[index] = field;
        if (nursery.isYoung(field)) {
          if (first.slot != nullptr) {
            __builtin_prefetch(first.object);
            top = pending_.withRoom(top, 1);
            *top++ = first;
          }
          first = {copy + index, reinterpret_cast<Word*>(field)};
        }
      }
    }
    *slot = reinterpret_cast<Word>(copy);
    if (first.slot == nullptr) {
      if (top == pending_.bottom()) {
        break;
      }
      first = *--top;
    }
    slot = first.slot;
    object = first.object;
  }
  gap_ = gap;
}

}  // namespace paraml::gc
