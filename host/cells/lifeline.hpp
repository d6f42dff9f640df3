// A cell's lifeline: a socket to the OS process that started it, whose closing tells either end
// that the other is gone.
//
// Down it go a briefing, and then one byte at each beat. Up it go notes.
#pragma once

#include "cellrt/zeromq_network.hpp"

namespace paraml::host {

/// What a cell inherits.
constexpr int lifelineDescriptor = 3;
constexpr int listenerDescriptor = 4;
constexpr int tcpListenerDescriptor = 5;
constexpr int firstOtherDescriptor = 6;

/// What all the cells of one machine are told of the run. It may hold the key.
struct Roster {
  std::vector<cellrt::Location> locations;
  cellrt::Time origin{};
  std::string folder;                  ///< The host's working folder
  std::vector<std::string> endpoints;  ///< As in TcpOptions; none unless this is a cluster
  cellrt::Key key;
  cellrt::Time timeout{};
};

struct Briefing {
  Roster roster;
  cellrt::Incarnation incarnation = 0;
  int lane = -1;                            ///< The descriptor of the shared memory
  std::vector<cellrt::NodeId> laneMembers;  ///< None if there is no lane
};

struct Note {
  enum class Kind : std::uint8_t {
    Alive,  ///< The answer to a beat
    Ready,  ///< The cell has begun to serve
    Complains,
  };

  Kind kind = Kind::Alive;
  cellrt::Complaint complaint;
};

/// These do nothing if the other end is gone, which is found in the usual way.
void sendBriefing(int lifeline, const Briefing& briefing);
void sendBeat(int lifeline);
void sendNote(int lifeline, const Note& note);

/// These wait, and give nothing or false if the other end is gone.
std::optional<Briefing> receiveBriefing(int lifeline);
bool receiveBeat(int lifeline);

/// Does not wait.
std::optional<Note> receiveNote(int lifeline);

}  // namespace paraml::host
