// The stopped program's processes, as a front end is shown them.
#pragma once

#include "host/debug/target.hpp"

namespace paraml::host::debug {

struct ProcessAddress {
  cellrt::NodeId node = 0;
  cellrt::Id id = 0;
};

/// Good for one stop.
class Scene {
 public:
  explicit Scene(Target& target) : target_(target) {}

  ProcessName nameOf(ProcessAddress process);
  /// Throws a Refusal if there is none.
  ProcessAddress find(const ProcessName& name);
  ProcessAddress main();
  /// One that is running the program's own code, or else the main one.
  ProcessAddress mostActive();

  Activities activities();
  std::vector<ProcessName> members(std::uint32_t activity, std::size_t most);
  /// Without its mailboxes.
  ProcessView viewOf(ProcessAddress process, const protocol::Examine::Answer& answer);
  Profile profile();

  /// As the source names the function that a mark calls; empty if it does not.
  std::string calleeOf(const front::Mark& mark);

 private:
  std::string nodeName(cellrt::NodeId node);

  Target& target_;
  std::map<ProcessName, ProcessAddress> addresses_;
  std::vector<std::vector<ProcessAddress>> members_;
  std::map<core::FileId, std::vector<std::string_view>> lines_;
};

/// "val", "function f", "then", ...
std::string constructOf(const front::Mark& mark);

}  // namespace paraml::host::debug
