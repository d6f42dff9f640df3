// The text of a deadlock.
#pragma once

#include <map>

#include "cellrt/frames.hpp"

namespace paraml::cellrt {

class Cell;
class Process;

/// As in "waits for mail".
std::string_view describe(Awaited awaited);

/// "process 3", "processes 3, 4", or nothing.
std::string endsAwaitedBy(Cell& cell, const Process& process);

/// Of a node on which every process waits.
frame::Explanation explainWaits(Cell& cell);

/// Processes that wait for the same kind of thing in the same place make one line.
std::string describeDeadlock(const Shape& shape,
                             const std::map<NodeId, frame::Explanation>& explanations,
                             const std::multimap<NodeId, std::string>& failures,
                             const std::vector<std::string>& deaths);

}  // namespace paraml::cellrt
