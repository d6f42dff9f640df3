// Meeting points. The parties' values gather at the point's home, where a process of the
// runtime's combines them once; its outcome then goes to every party.
#pragma once

#include "cellrt/meeting_tree.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Meetings {
 public:
  explicit Meetings(Cell& cell) : cell_(cell), tree_(cell) {}

  /// The combiner is a body that takes the values in party order. A barrier has none.
  Held<PointName> create(std::uint64_t parties, std::optional<Parcel> combiner);

  /// The process is woken with its `meeting` set.
  void arrive(Process& process, PointName& point, std::uint64_t party, Parcel value);

  void combined(Id combiner, Outcome outcome);

  /// Fails the meetings in which a cell that has died took part, or whose home it was.
  void lose(NodeId cell);

  void receive(NodeId from, frame::Arrive& arrive);
  void receive(const frame::Met& met);
  void receive(frame::Gather& gather);
  void receive(NodeId from, const frame::Scatter& scatter);
  void receive(const frame::Broken& broken);

  MeetingTree& tree() { return tree_; }
  const MeetingTree& tree() const { return tree_; }

 private:
  struct Guests {
    Id point = 0;
    std::vector<frame::Met::Guest> list;
    bool wide = false;  ///< Some value is more than a bit
    bool plain = true;  ///< All could have taken the tree
  };

  void admit(PointName& point, std::uint64_t party, PointName::Arrival arrival);
  void convene(PointName& point);
  void dismissAll(PointName& point);
  void release(Id process, Id point, const Outcome& outcome);
  void releaseWhereFailed();
  void release(Process& process, Outcome outcome);
  void dismiss(Guests guests, Outcome outcome);

  Cell& cell_;
  MeetingTree tree_;
  boost::unordered_flat_map<Id, Guests> byCombiner_;
};

}  // namespace paraml::cellrt
