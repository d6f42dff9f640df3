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
struct Directory {
  std::vector<cellrt::Location> locations;
  cellrt::Time origin{};
  std::string folder;                  ///< The host's working folder
  std::vector<std::string> endpoints;  ///< As in TcpOptions; none unless this is a cluster
  cellrt::Key key;
  cellrt::Time timeout{};
};

struct Briefing {
  Directory directory;
  cellrt::Incarnation incarnation = 0;
  int lane = -1;                            ///< The descriptor of the shared memory
  std::vector<cellrt::NodeId> laneMembers;  ///< None if there is no lane
};

/// Any note shows that the cell is alive.
struct Note {
  std::optional<cellrt::Complaint> complaint;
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
