// The standard streams. A process's text goes to the host a line at a time, and the host says how
// far it has got. A mark is a place in all that one cell has printed.
#pragma once

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Output {
 public:
  explicit Output(Cell& cell) : cell_(cell) {}

  void write(Process& process, interp::StandardStream stream, std::string_view text);

  /// Wakes the process once the host has written out its lines.
  void flush(Process& process);

  /// The process is about to wait for input.
  void showPrompt(const Process& process);

  /// Sends what the process has left of a line.
  void finishLines(Process& process);

  /// Makes a process wait, and says so, if it has printed far more than the host has taken.
  bool pausePrinter(Process& process);

  /// The mark of the latest print, if the host has yet to reach it.
  std::optional<std::uint64_t> unacknowledged() const {
    return acknowledged_ < sent_ ? std::optional(sent_) : std::nullopt;
  }

  void receive(const frame::Printed& printed);

  // On the host.
  void receive(NodeId from, const frame::Print& print);
  void lose(NodeId cell) { received_.erase(cell); }
  /// After each packet.
  void acknowledge(NodeId from);

 private:
  bool writesDirectly(const Process& process) const;
  void print(Process& process, frame::Print print);

  Cell& cell_;
  std::uint64_t sent_ = 0;
  std::uint64_t acknowledged_ = 0;
  Waiters waiters_;

  boost::unordered_flat_map<NodeId, std::uint64_t> received_;
  bool owesAcknowledgement_ = false;
};

}  // namespace paraml::cellrt
