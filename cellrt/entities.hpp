// What a node knows about each kind of name.
#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <variant>

#include "cellrt/fifo.hpp"
#include "cellrt/links.hpp"
#include "cellrt/names.hpp"
#include "cellrt/parcel.hpp"

namespace paraml::cellrt {

/// How a process, or the combining of a meeting's values, ended.
struct Outcome {
  enum class Kind : std::uint8_t { Returned, Raised, Unsendable, Stopped, Died };

  Kind kind = Kind::Stopped;
  Parcel value;      ///< The result in its box, the exception, or the dead cell in a box
  std::string text;  ///< Where the exception was raised, or why the value cannot travel

  static Outcome died(NodeId cell) {
    return {Kind::Died, {.scalar = gc::Value::fromInt(cell).bits()}, {}};
  }

  bool failed() const { return kind == Kind::Raised || kind == Kind::Unsendable; }

  void serialize(auto& archive) { archive(kind, value, text); }
};

/// A message in a mailbox. An immutable one from the same node stays in the heap.
struct Letter {
  std::variant<Parcel, gc::Root> content;
  std::size_t cost = 0;  ///< Roughly the memory that it takes
};

struct MailboxName;
struct OfOwner;

struct ProcessName final : Name {
  static constexpr NameKind nameKind = NameKind::Process;

  enum class State : std::uint8_t {
    Unknown,  ///< The home has not been asked
    Probed,   ///< It has yet to answer
    Running,  ///< Or yet to start; this node will hear of the end
    Ended,
  };

  /// A node that is to hear of the end.
  struct Watcher {
    NodeId node = 0;
    bool wantsOutcome = false;
  };

  /// An outcome that came before its cell died stands.
  void endAsLost() {
    state = State::Ended;
    asked = true;
    if (!outcome) {
      outcome = Outcome::died(home());
    }
  }

  State state = State::Unknown;
  bool asked = false;  ///< For the outcome: by this node, or at home by any
  bool createdHere = false;
  std::optional<Outcome> outcome;
  Waiters waiters;

  // Only at home.
  bool creatorHasOutcome = false;
  Process* process = nullptr;  ///< From its start to its end
  boost::container::small_vector<Watcher, 1> watchers;
  List<MailboxName, OfOwner> mailboxes;  ///< Those that have had mail
};

struct MailboxName final : Name, Link<OfOwner> {
  static constexpr NameKind nameKind = NameKind::Mailbox;

  /// It has the same home. Null only at a home that has had nothing but weight.
  Held<ProcessName> owner;

  /// There is more unread mail than the usual limit.
  struct Jam {
    std::vector<NodeId> askers;  ///< For room
    std::size_t growth = 0;      ///< Of the limit
  };

  std::size_t sentSinceAsking = 0;
  Waiters pausedSenders;
  bool askedForRoom = false;

  // Only at home.
  bool awaited = false;
  Fifo<Letter> mail;
  std::size_t unreadBytes = 0;
  std::unique_ptr<Jam> jam;
};

struct FormName final : Name {
  static constexpr NameKind nameKind = NameKind::Form;

  bool requested = false;
  Waiters waiters;  ///< Instances that wait for the image

  // Only at home.
  std::vector<bool> sentTo;  ///< By node
  NodeId offers = 0;
};

struct PointName final : Name {
  static constexpr NameKind nameKind = NameKind::Point;

  struct Arrival {
    NodeId node = 0;
    Id process = 0;
    Parcel value;
    bool isPlain = true;
  };

  /// An arrival on its way up the tree.
  struct Passing {
    std::uint64_t party = 0;
    Arrival arrival;
    void serialize(auto& archive) { archive(party, arrival.node, arrival.process, arrival.value); }
  };

  /// This node's place in the tree.
  struct Branch {
    NodeId parent = 0;
    std::size_t parties = 0;  ///< At or below it
    std::size_t passed = 0;   ///< Since the latest answer
    std::vector<Passing> arrivals;
    bool isListed = false;
  };

  std::unique_ptr<Branch> branch;
  std::optional<NodeId> brokenBy;  ///< A cell that had taken part has died

  // Only at home.
  std::uint64_t parties = 0;
  std::optional<Parcel> combiner;  ///< A barrier has none
  /// The nodes that have taken part.
  boost::container::flat_set<NodeId> visitors;
  /// By party. No queue is empty, so all have come when there are `parties` queues.
  boost::unordered_flat_map<std::uint64_t, Fifo<Arrival>> arrivals;
};

}  // namespace paraml::cellrt
