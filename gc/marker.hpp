// The tracing half of a major collection: marks all that a slot reaches. The nursery is empty.
//
// The walk is depth first, first field first, like the one that promoted the objects. So the next
// object often follows the last one in memory, and is marked at once. Any other is fetched, and
// waits in a short queue until it has arrived.
#pragma once

#include <cstddef>
#include <vector>

#include "gc/heap.hpp"
#include "gc/old_space.hpp"
#include "gc/work_stack.hpp"

namespace paraml::gc {

class Marker final : public RootVisitor {
 public:
  explicit Marker(OldSpace& old) : old_(old) {}

  bool isMinor() const override { return false; }
  void visit(Word& slot) override;
  std::size_t reachedBytes() override;

 private:
  /// Values of a long object that are yet to be looked at.
  struct Fields {
    const Word* next;
    const Word* end;
  };

  void drain();

  OldSpace& old_;
  WorkStack<const Word*> objects_;
  std::vector<Fields> longFields_;
  std::size_t words_ = 0;
};

}  // namespace paraml::gc
