// Finds that nothing can wake any process, and tells the main program who waits for what.
//
// A node is *still* while it has no process to run, and no timer, descriptor or growing limit that
// could wake one. Only a packet can end that. While the main program waits, the host sends waves of
// probes, and each cell answers once it is still, with the packets that it has sent and received.
// If all that one wave finds sent had been received by the wave before, then none was on its way
// and none has come since: all are still, for good.
//
// The simulator sees the same for itself, and calls `declare`.
#pragma once

#include <deque>
#include <set>

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Deadlock {
 public:
  explicit Deadlock(Cell& cell) : cell_(cell) {}

  /// At the end of each step.
  void advance();
  std::optional<Time> due() const { return due_; }

  /// On the host: something has happened that no packet brought.
  void disturb();

  /// Whether the host waits for something that only its processes or the cells' can bring.
  bool hostWaits() const;

  /// On the host: asks the cells what they wait for, and then raises the exception.
  void declare();

  /// The text of the latest one.
  const std::string& text() const { return text_; }

  /// Keeps the latest few, since one of them is often the cause.
  void noteFailure(const Outcome& outcome);

  void receive(const frame::Probe& probe) { probe_ = probe.round; }
  void receive(NodeId from, const frame::Still& still);
  void receive(NodeId from, const frame::Explain& explain);
  void receive(NodeId from, frame::Failure& failure);
  void receive(NodeId from, frame::Explanation& explanation);

 private:
  enum class Stage : std::uint8_t { Resting, Probing, Explaining };

  bool isStill() const;
  void beginRound(Stage stage, auto ask);
  void probe();
  void judge();
  void conclude();

  Cell& cell_;
  std::optional<std::uint64_t> probe_;  ///< One that this cell has yet to answer
  std::deque<Outcome> failures_;

  // Only on the host.
  Stage stage_ = Stage::Resting;
  std::uint64_t round_ = 0;
  std::set<NodeId> awaited_;
  std::optional<Time> due_;
  PacketCounts counts_;
  std::optional<std::uint64_t> receivedBefore_;  ///< By the wave before
  std::map<NodeId, frame::Explanation> explanations_;
  std::multimap<NodeId, std::string> failureTexts_;
  std::string text_;
};

}  // namespace paraml::cellrt
