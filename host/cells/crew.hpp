// The cells of one machine, as the OS process that starts them sees them: the host, or an agent.
//
// Each is this same program again, with a lifeline. A cell whose lifeline closes is dead, and one
// that answers no beat for the time-out is frozen, and is killed.
#pragma once

#include "cellrt/lane_memory.hpp"
#include "host/cells/lifeline.hpp"
#include "host/cells/socket_folder.hpp"
#include "host/descriptor.hpp"

namespace paraml::host {

struct Loss {
  cellrt::NodeId cell = 0;
  cellrt::Incarnation incarnation = 0;
  std::string reason;
};

struct CrewPlan {
  cellrt::Shape shape;
  cellrt::NodeId firstCell = 0;
  cellrt::NodeId cells = 0;
  std::vector<std::string> words;  ///< From `cellCommandLine`
  bool sharesMemory = true;
  cellrt::Time timeout{};
};

/// What `uname -n` prints.
std::string thisMachine();

/// Raises the limit on descriptors as far as it goes, and throws if that is too few for a node that
/// talks to all the others.
void secureDescriptors(const cellrt::Shape& shape, bool usesTcp);

class Crew {
 public:
  /// Starts the cells, which then wait for `brief`. In a cluster each has a TCP listener, which its
  /// replacements inherit in turn. Otherwise the host is on this machine, and has a place in the
  /// lane.
  explicit Crew(CrewPlan plan, std::vector<Descriptor> tcpListeners = {});
  /// Returns once every cell has exited.
  ~Crew();

  std::vector<pid_t> pids() const;
  const std::string& folder() const { return folder_.path(); }
  const std::optional<cellrt::LaneMemory>& lane() const { return lane_; }

  void brief(Directory directory);

  /// To be called at each beat of a Pulse.
  void beat();

  /// Readable when a cell has died.
  int descriptor() const { return anyLifeline_.get(); }
  std::vector<Loss> takeLosses();
  std::vector<cellrt::Complaint> takeComplaints() { return std::exchange(complaints_, {}); }

  /// Kills the cell if it still lives. If no other can be started, says why on standard error.
  std::optional<pid_t> replace(cellrt::NodeId cell, cellrt::Incarnation next);

 private:
  /// It is alive, or has not been waited for, as long as it has a lifeline.
  struct Member {
    Member() = default;
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;
    ~Member() { kill(); }

    /// Says how it ended.
    std::string kill();

    pid_t pid = 0;
    Descriptor lifeline;
    cellrt::Incarnation incarnation = 0;
    std::int64_t silentBeats = 0;
  };

  void launch(cellrt::NodeId place, cellrt::Incarnation incarnation);
  void briefMember(const Member& member);
  void readNotes(Member& member);
  void lose(cellrt::NodeId place, std::string reason);

  CrewPlan plan_;
  std::vector<Descriptor> tcpListeners_;
  SocketFolder folder_;
  std::optional<cellrt::LaneMemory> lane_;
  Descriptor anyLifeline_;
  std::vector<Member> members_;  ///< By place
  Briefing briefing_;
  std::vector<Loss> losses_;
  std::vector<cellrt::Complaint> complaints_;
};

}  // namespace paraml::host
