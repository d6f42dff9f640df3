// The protocol between nodes. A packet is the sender's load and then frames, each being its index
// in `Frame` and then its fields.
//
// An Id in a frame is an address, which the sender may use because it holds the name. A Held name,
// alone or in a parcel, hands the name on, with weight.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cellrt/by_node.hpp"
#include "cellrt/entities.hpp"
#include "cellrt/recording.hpp"
#include "interp/world.hpp"

namespace paraml::cellrt {

/// How busy a cell is.
struct Load {
  std::uint32_t runnable = 0;
  std::uint32_t processes = 0;

  /// Heads a packet of chores, which says nothing of the load.
  static constexpr Load unknown() { return {UINT32_MAX, UINT32_MAX}; }
  /// Heads a packet that is outside the order of the others.
  static constexpr Load aside() { return {UINT32_MAX, 0}; }

  auto operator<=>(const Load&) const = default;
  void serialize(auto& archive) { archive(runnable, processes); }
};

/// Between one node and those that it is linked to, chores apart.
struct PacketCounts {
  std::uint64_t sent = 0;
  std::uint64_t received = 0;

  void operator+=(const PacketCounts& more) {
    sent += more.sent;
    received += more.received;
  }
  void serialize(auto& archive) { archive(sent, received); }
};

/// What a process has parked for. The Basis waits for `Other` things: times and descriptors.
enum class Awaited : std::uint8_t { Other, Mail, End, Meeting, Room, Scope };

namespace frame {

/// The base of the frames that `Cell.traffic` leaves out.
struct Housekeeping {};

/// A code unit, after its imports and ahead of the first parcel that needs it.
struct Code {
  code::UnitId id;
  std::string_view bytes;
  void serialize(auto& archive) { archive(id.hash[0], id.hash[1], bytes); }
};

/// A remembered graph, after its code and its bases, and ahead of the first parcel that needs it.
struct Lease {
  Id lease = 0;
  Id graph = 0;
  std::uint64_t heapBytes = 0;
  std::uint64_t objectCount = 0;
  std::vector<Id> bases;
  marshal::Bytes bytes;
  void serialize(auto& archive) { archive(lease, graph, heapBytes, objectCount, bases, bytes); }
};

/// The sender will refer to the graph no more. It is answered in kind, unless the two cross.
struct EndLease : Housekeeping {
  Id lease = 0;
  Id graph = 0;
  void serialize(auto& archive) { archive(lease, graph); }
};

struct Mail {
  Id mailbox = 0;
  Id owner = 0;
  Parcel message;
  void serialize(auto& archive) { archive(mailbox, owner, message); }
};

struct Broadcast {
  struct Address {
    std::uint64_t node = 0;
    Id mailbox = 0;
    Id owner = 0;
  };
  ByNode<Address> addresses;
  Parcel message;
  void serialize(auto& archive) { archive(addresses, message); }
};

/// To a mailbox's home, after each window of mail.
struct AskRoom : Housekeeping {
  Id mailbox = 0;
  void serialize(auto& archive) { archive(mailbox); }
};

struct Room : Housekeeping {
  Id mailbox = 0;
  void serialize(auto& archive) { archive(mailbox); }
};

/// To a mailbox's home: the sender waits for room in it, or for a chain of owners that does.
struct Paused : Housekeeping {
  Id mailbox = 0;
  Id sender = 0;
  std::uint32_t hops = 0;
  void serialize(auto& archive) { archive(mailbox, sender, hops); }
};

/// Starts a process, whose end its creator's node will hear of.
struct Spawn {
  Id process = 0;
  Id scope = 0;        ///< 0 for none
  std::string folder;  ///< Empty for that in which the run began
  Held<Name> form;     ///< If null, the parcel is the body, and otherwise the form's argument
  Parcel parcel;
  SiteId site = 0;
  void serialize(auto& archive) { archive(process, scope, folder, form, parcel, site); }
};

/// Asks for `Ended`. Unless the outcome is wanted, there is an answer at once.
struct Watch {
  Id process = 0;
  bool wantsOutcome = false;
  bool createdHere = false;  ///< The sender has kept whatever it was told as the creator
  void serialize(auto& archive) { archive(process, wantsOutcome, createdHere); }
};

struct Running {
  Id process = 0;
  void serialize(auto& archive) { archive(process); }
};

/// Has the outcome if that was asked for, or is small and no failure.
struct Ended {
  Id process = 0;
  std::optional<Outcome> outcome;
  bool programEnded = false;  ///< So no process is to live to see this
  void serialize(auto& archive) { archive(process, outcome, programEnded); }
};

struct Cancel {
  Id process = 0;
  void serialize(auto& archive) { archive(process); }
};

/// Cancels the members of a scope, here and wherever this node has sent any.
struct CloseScope {
  Id scope = 0;
  void serialize(auto& archive) { archive(scope); }
};

struct ScopeClosed {
  Id scope = 0;
  void serialize(auto& archive) { archive(scope); }
};

/// To the node that opened a scope: the sender has members, which a lost cell may have put there.
struct AdoptScope : Housekeeping {
  Id scope = 0;
  void serialize(auto& archive) { archive(scope); }
};

struct FetchImage {
  Id form = 0;
  void serialize(auto& archive) { archive(form); }
};

/// A form's body with its environment. Only the form's home sends it.
struct Image {
  Id form = 0;
  Parcel body;
  void serialize(auto& archive) { archive(form, body); }
};

struct DropImage : Housekeeping {
  Id form = 0;
  void serialize(auto& archive) { archive(form); }
};

/// From cell 0, which has a part of every share: new ones take about this much memory. Any node may
/// be the last to hold them, and only its collection would show that.
struct Kept : Housekeeping {
  std::uint64_t bytes = 0;
  void serialize(auto& archive) { archive(bytes); }
};

struct Arrive {
  Id point = 0;
  std::uint64_t party = 0;
  Id process = 0;
  Parcel value;
  bool isPlain = false;  ///< It could have taken the tree
  void serialize(auto& archive) { archive(point, party, process, value, isPlain); }
};

/// Ends a meeting.
struct Met {
  struct Guest {
    std::uint64_t node = 0;
    Id process = 0;
    void serialize(auto& archive) { archive(node, process); }
  };
  ByNode<Guest> guests;
  Outcome outcome;
  Id point = 0;
  void serialize(auto& archive) { archive(guests, outcome, point); }
};

/// Up a meeting's tree: arrivals with plain values.
struct Gather {
  using Arrival = PointName::Passing;
  Held<Name> point;
  std::vector<Arrival> arrivals;
  void serialize(auto& archive) { archive(point, arrivals); }
};

/// Down it: a plain answer for the guests, sorted by node, at and below the receiver.
struct Scatter {
  Id point = 0;
  std::vector<Met::Guest> guests;
  Parcel value;
  void serialize(auto& archive) { archive(point, guests, value); }
};

/// From a point's home to the nodes that have taken part: one of them has died.
struct Broken {
  Id point = 0;
  NodeId cell = 0;
  void serialize(auto& archive) { archive(point, cell); }
};

/// Alone in its packet: the block of the sender's next frame comes by a relay.
struct Expect : Housekeeping {
  Id relay = 0;
  void serialize(auto& archive) { archive(relay); }
};

/// Aside: a block for the receiver, and for the rest.
struct Pass : Housekeeping {
  Id relay = 0;
  std::vector<NodeId> rest;
  marshal::Bytes bytes;
  void serialize(auto& archive) { archive(relay, rest, bytes); }
};

/// To a relay's origin: the sender has the block.
struct Passed : Housekeeping {
  Id relay = 0;
  void serialize(auto& archive) { archive(relay); }
};

/// Returns weight to a name's home.
struct Release : Housekeeping {
  NameKind kind = NameKind::Process;
  Id name = 0;
  std::uint64_t weight = 0;
  void serialize(auto& archive) { archive(kind, name, weight); }
};

/// From a name's home, in a simulation: nobody holds it any more.
struct Forget : Housekeeping {
  Id name = 0;
  void serialize(auto& archive) { archive(name); }
};

/// To the host: whole lines, or what an ended process left of one.
struct Print {
  interp::StandardStream stream = interp::StandardStream::Output;
  bool flush = false;
  std::string_view text;
  void serialize(auto& archive) { archive(stream, flush, text); }

  /// How far this frame moves the mark that `Printed` acknowledges.
  std::uint64_t extent() const { return text.size() + 1; }
};

struct Printed : Housekeeping {
  std::uint64_t mark = 0;
  void serialize(auto& archive) { archive(mark); }
};

/// To the host: a failure that nobody asked for, and that nobody now can.
struct Report {
  Outcome outcome;
  void serialize(auto& archive) { archive(outcome); }
};

/// To the host: a process has called for the end of the program.
struct Exit {
  std::int64_t status = 0;
  bool runActions = true;
  void serialize(auto& archive) { archive(status, runActions); }
};

/// From the host: the program has ended.
struct Stop : Housekeeping {
  bool runActions = true;
  void serialize(auto& archive) { archive(runActions); }
};

/// The last that the host needs from a cell.
struct Stopped : Housekeeping {
  std::string_view recording;  ///< Empty unless the run is recorded
  bool lostOutput = false;     ///< The end of some file could not be written
  void serialize(auto& archive) { archive(recording, lostOutput); }
};

/// From the host: asks for `Status`.
struct Survey : Housekeeping {
  std::uint64_t round = 0;
  void serialize(auto& archive) { archive(round); }
};

struct Status : Housekeeping {
  enum class Activity : std::uint8_t { Running, Receiving, Sleeping, Meeting, Sending, Waiting };

  struct Entry {
    Id process = 0;
    Activity activity = Activity::Running;
    std::uint64_t unreadMail = 0;
    void serialize(auto& archive) { archive(process, activity, unreadMail); }
  };

  std::uint64_t round = 0;
  Load load;
  std::uint64_t sentBytes = 0;
  std::uint64_t receivedBytes = 0;
  std::vector<Entry> processes;  ///< Only the oldest, if there are many
  void serialize(auto& archive) { archive(round, load, sentBytes, receivedBytes, processes); }
};

/// From the host: a cell is in a new state.
struct News : Housekeeping {
  enum class State : std::uint8_t { Alive, Lost, Joining, Gone };

  NodeId cell = 0;
  Incarnation incarnation = 0;
  State state = State::Alive;
  std::string machine;
  std::int64_t pid = 0;
  void serialize(auto& archive) { archive(cell, incarnation, state, machine, pid); }
};

/// Answers the news that a cell is lost or joining.
struct Heard : Housekeeping {
  NodeId cell = 0;
  Incarnation incarnation = 0;
  News::State state = News::State::Lost;
  void serialize(auto& archive) { archive(cell, incarnation, state); }
};

/// From the host, as a chore: asks for `Still`, once the cell is.
struct Probe : Housekeeping {
  std::uint64_t round = 0;
  void serialize(auto& archive) { archive(round); }
};

struct Still : Housekeeping {
  std::uint64_t round = 0;
  PacketCounts counts;
  void serialize(auto& archive) { archive(round, counts); }
};

/// From the host, in a deadlock: asks for each recent `Failure`, and then an `Explanation`.
struct Explain : Housekeeping {
  std::uint64_t round = 0;
  void serialize(auto& archive) { archive(round); }
};

struct Failure : Housekeeping {
  std::uint64_t round = 0;
  Outcome outcome;
  void serialize(auto& archive) { archive(round, outcome); }
};

struct Explanation : Housekeeping {
  /// Processes that wait for the same kind of thing, in the same place.
  struct Group {
    std::uint64_t count = 0;
    Id process = 0;  ///< The oldest
    bool isMain = false;
    Awaited awaited = Awaited::Other;
    std::string ends;  ///< The processes for which the oldest waits, if any
    std::string place;
    void serialize(auto& archive) { archive(count, process, isMain, awaited, ends, place); }
  };

  std::uint64_t round = 0;
  std::vector<Group> groups;
  std::vector<std::string> meetings;  ///< Those that some parties have come to
  void serialize(auto& archive) { archive(round, groups, meetings); }
};

}  // namespace frame

using Frame = std::variant<
    frame::Code, frame::Lease, frame::EndLease, frame::Mail, frame::Broadcast, frame::Spawn,
    frame::Watch, frame::Running, frame::Ended, frame::Cancel, frame::CloseScope,
    frame::ScopeClosed, frame::FetchImage, frame::Image, frame::DropImage, frame::Arrive,
    frame::Met, frame::Release, frame::Forget, frame::Print, frame::Printed, frame::Report,
    frame::Exit, frame::Stop, frame::Stopped, frame::Survey, frame::Status, frame::AskRoom,
    frame::Room, frame::Paused, frame::AdoptScope, frame::News, frame::Heard, frame::Probe,
    frame::Still, frame::Explain, frame::Failure, frame::Explanation, frame::Gather, frame::Scatter,
    frame::Broken, frame::Expect, frame::Pass, frame::Passed, frame::Kept>;

}  // namespace paraml::cellrt
