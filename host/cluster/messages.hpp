// What the host and the agent of a machine say to each other, on one connection that the agent
// makes. If that breaks, the machine is lost and the agent ends its cells.
//
//   Hello, CrewPlan, Started, Directory; then Beat and Alive, and the others as they are needed
#pragma once

#include <variant>

#include "host/cells/crew.hpp"
#include "host/cluster/addresses.hpp"
#include "host/cluster/launcher.hpp"

namespace paraml::host {
namespace message {

struct Hello {
  Posting posting;
  Whereabouts whereabouts;
};

struct Started {
  std::vector<pid_t> pids;
  std::vector<std::uint16_t> ports;
};

struct Beat {};
struct Alive {};

struct Replace {
  cellrt::NodeId cell = 0;
  cellrt::Incarnation next = 0;
};

struct Replaced {
  pid_t pid = 0;  ///< 0 if there is no replacement
};

struct Dismiss {};

}  // namespace message

using ToHost = std::variant<message::Hello, message::Started, message::Alive, message::Replaced,
                            Loss, cellrt::Complaint>;
using ToAgent =
    std::variant<CrewPlan, Directory, message::Beat, message::Replace, message::Dismiss>;

std::string encodeForHost(const ToHost& message);
std::string encodeForAgent(const ToAgent& message);
ToHost decodeForHost(std::string bytes);
ToAgent decodeForAgent(std::string bytes);

}  // namespace paraml::host
