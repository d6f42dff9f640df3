// Names: what means the same on every node, and how long it is kept.
//
// Each name has a home, the node that keeps its state. Any node that holds the name has one Name
// object for it, which counts its local holders. Between nodes, names carry weights:
//
//   Invariant: the weights of a name, on all nodes and in all packets, add up to 0 modulo 2^64.
//
// Whoever sends a name takes a fresh pseudo-random share from its own weight and sends that
// along. A node whose last holder is gone returns its weight to the home. So the home's weight is
// 0 when no other node holds the name, and otherwise only by a chance of 2^-64. Unlike weights
// that are halved, these never run out.
//
// A creator may name a process whose home has yet to hear of it. The creator therefore starts
// with a weight that follows from the id, and the home, at its first news of the name, with the
// opposite. A node returns its weight after all else that it has sent about the name, so a home
// that does not know an id has not known it before.
//
// A cell that dies takes its weights with it, so the names that it held are never freed.
//
// What a node has learnt of a name saves it messages. In a simulation, where collections must not
// show, it therefore remembers the name after returning its weight, until the home has freed it.
#pragma once

#include <boost/container/flat_set.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <vector>

#include "cellrt/network.hpp"

namespace paraml::cellrt {

/// Unique in a run: a number for its maker, above a count. Never 0.
using Id = std::uint64_t;

constexpr unsigned idCountBits = 45;

/// A node in one of its incarnations.
struct Maker {
  NodeId node = 0;
  Incarnation incarnation = 0;

  static constexpr Maker of(Id id, NodeId nodes) {
    const auto number = static_cast<NodeId>(id >> idCountBits);
    return {number % nodes, number / nodes};
  }
  constexpr Id firstId(NodeId nodes) const {
    return ((Id{incarnation} * nodes) + node) << idCountBits;
  }
  bool operator==(const Maker&) const = default;
};

/// Of each cell, for the numbers of all makers to fit in 16 bits.
constexpr Incarnation mostIncarnations(NodeId nodes) {
  return (NodeId{1} << 16U) / nodes;
}

/// "7" for a name that the host made, and "2.7" for one that cell 2 made.
std::string numberOf(Id id, const Shape& shape);

/// A peer has sent what no cell would.
struct ProtocolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class NameKind : std::uint8_t { Process, Mailbox, Form, Point };

class Names;

class Name {
 public:
  Name() = default;
  Name(const Name&) = delete;
  Name& operator=(const Name&) = delete;
  virtual ~Name() = default;

  Id id() const { return id_; }
  NodeId home() const { return home_.node; }
  Maker exactHome() const { return home_; }
  /// Its home has died. Nothing about the name may be sent to a cell that has the number now.
  bool isLost() const { return lost_; }
  NameKind kind() const { return kind_; }
  std::uint64_t weight() const { return weight_; }

 private:
  friend class Names;
  friend void intrusive_ptr_add_ref(Name* name) { ++name->holders_; }
  friend void intrusive_ptr_release(Name* name) {
    if (--name->holders_ == 0) {
      name->lastHolderGone();
    }
  }

  void lastHolderGone();

  Names* table_ = nullptr;  ///< Null once the cell is gone, which the heap may outlive
  Id id_ = 0;
  std::uint64_t weight_ = 0;
  std::uint64_t holders_ = 0;
  Maker home_;
  NameKind kind_ = NameKind::Process;
  bool lost_ = false;
  bool suspect_ = false;
  bool forgotten_ = false;
};

template <class Kind>
using Held = boost::intrusive_ptr<Kind>;

/// The names that one node knows. They are removed only by `sweep`.
class Names {
 public:
  Names(Maker self, NodeId nodes, bool remembers = false)
      : self_(self), nodes_(nodes), remembers_(remembers), lastId_(self.firstId(nodes)) {}
  ~Names();

  Id freshId() { return ++lastId_; }

  Maker makerOf(Id id) const { return Maker::of(id, nodes_); }
  bool isDead(Maker maker) const;

  /// Marks the names of the cell, up to that incarnation, as lost. So are the new ones that it is
  /// given, until `regain`.
  void lose(NodeId cell, Incarnation incarnation);
  void regain(NodeId cell) { losses_.at(cell).replaced = true; }

  /// For the cell that has the number now.
  Maker present(NodeId node) const;

  template <class Kind>
  Held<Kind> create(Maker home) {
    return &static_cast<Kind&>(create(Kind::nameKind, home));
  }
  template <class Kind>
  Held<Kind> createHere() {
    return create<Kind>(self_);
  }

  /// The name of which this node is the home.
  template <class Kind>
  Kind& atHome(Id id) {
    return static_cast<Kind&>(accept(Kind::nameKind, self_, id, 0));
  }

  template <class Kind>
  Kind* find(Id id) {
    const auto found = table_.find(id);
    const bool known = found != table_.end() && found->second->kind() == Kind::nameKind;
    return known ? static_cast<Kind*>(found->second) : nullptr;
  }

  /// In the order of their ids.
  std::vector<Name*> all(NameKind kind) const;

  /// The weight for each of `copies` copies that are about to be sent.
  std::uint64_t lend(Name& name, std::size_t copies);

  /// Takes in weight that has arrived.
  Name& accept(NameKind kind, Maker home, Id id, std::uint64_t weight);

  /// At home: takes back the weight of a node. Those that remember the name are given by `keepers`
  /// as it is retired, and are then told to `forget` it.
  void takeBack(NameKind kind, Id id, std::uint64_t weight, NodeId from);
  boost::container::flat_set<NodeId> keepers(Id id);
  void forget(Id id);

  bool wantsSweep() const { return !suspects_.empty(); }

  /// Removes the names that are no longer needed here, showing each to `retire` first.
  void sweep(const std::function<void(Name&)>& retire);

  std::size_t size() const { return table_.size(); }

 private:
  friend class Name;

  Name& create(NameKind kind, Maker home);
  Name& insert(NameKind kind, Maker home, Id id);
  void suspect(Name& name);

  struct Loss {
    Incarnation latest = 0;
    bool replaced = false;
  };

  Maker self_;
  NodeId nodes_;
  bool remembers_;
  Id lastId_;
  boost::unordered_flat_map<Id, Name*> table_;
  std::vector<Name*> suspects_;
  boost::unordered_flat_map<NodeId, Loss> losses_;
  boost::unordered_flat_map<Id, boost::container::flat_set<NodeId>> keepers_;
};

}  // namespace paraml::cellrt
