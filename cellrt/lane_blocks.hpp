// Large encodings on the lane. The marshaller writes one into a block of the shared memory, and
// each receiver reads it from there, so flat data is copied once on the way out and once on the
// way in.
//
// A node keeps its blocks in numbered slots, each at a fixed place in the memory's file. It writes
// a block again once it has let go of it, and so has every borrower. Pages are dear to get, and are
// kept for as long as they are used every second or so.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "cellrt/lane_memory.hpp"

namespace paraml::cellrt {

class LaneBlocks {
 public:
  /// What a ring carries in a block's stead.
  struct Loan {
    std::uint64_t slot = 0;
    std::uint64_t size = 0;
  };

  /// Takes over the slots of the nodes that had the place before.
  LaneBlocks(LaneMemory memory, NodeId place);

  /// Null if this node has too much memory in blocks already.
  marshal::SharedBlock take(std::size_t size);
  marshal::SharedBlock takeCopy(std::string_view bytes);

  /// Lends the block to the node at a place, if it is one of this node's that that one lacks.
  std::optional<Loan> lend(const marshal::Block& block, NodeId borrower);
  /// For a loan of which the borrower will not hear.
  void recall(Loan loan, NodeId borrower);
  marshal::SharedBlock borrow(Loan loan, NodeId lender);

  /// Gives back the pages that have lain unused. Says when to call again, if ever.
  std::optional<Time> tidy(Time now);

 private:
  class Mapping;
  class Own;
  class Borrowed;

  struct Slot {
    std::shared_ptr<Mapping> mapping;  ///< Also held by the block that is in it
    bool usedLately = false;
  };

  LaneMemory::Slot& shared(std::size_t slot) const { return memory_.door(place_).slots.at(slot); }
  bool isFree(std::size_t slot) const;
  std::optional<std::size_t> makeSlot(std::size_t size);
  void empty(std::size_t slot);

  LaneMemory memory_;
  NodeId place_;
  bool usable_;
  std::vector<Slot> slots_;
  std::size_t heldBytes_ = 0;
  Time lastTaken_;
  Time lastTidied_{};
  boost::unordered_flat_map<std::uint64_t, std::shared_ptr<Mapping>> borrowed_;  ///< By offset
};

}  // namespace paraml::cellrt
