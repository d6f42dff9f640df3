#include "cellrt/deadlock.hpp"

#include "cellrt/cell.hpp"
#include "cellrt/explanation.hpp"

namespace paraml::cellrt {
namespace {

constexpr Time waveInterval = std::chrono::milliseconds(150);

constexpr std::size_t mostFailuresKept = 3;

}  // namespace

bool Deadlock::isStill() const {
  return !cell_.scheduler().hasLife() && !cell_.flow().due() && !cell_.meetings().tree().due() &&
         cell_.roster().settled();
}

bool Deadlock::hostWaits() const {
  return cell_.mainDepth() > 0 || cell_.ending().awaitsCells();
}

void Deadlock::advance() {
  if (!cell_.isHost()) {
    if (probe_ && isStill()) {
      cell_.post().sendLater(cell_.shape().host(),
                             frame::Still{{}, *probe_, cell_.post().packetCounts()});
      probe_.reset();
    }
    return;
  }
  if (cell_.options().simulated || stage_ == Stage::Explaining) {
    return;
  }
  if (!hostWaits() || !isStill()) {
    due_.reset();
  } else if (stage_ == Stage::Probing) {
    if (awaited_.empty()) {
      judge();
    }
  } else if (!due_) {
    due_ = cell_.network().now() + waveInterval;
  } else if (*due_ <= cell_.network().now()) {
    probe();
  }
}

void Deadlock::disturb() {
  ++round_;
  stage_ = Stage::Resting;
  due_.reset();
  receivedBefore_.reset();
}

void Deadlock::beginRound(Stage stage, auto ask) {
  ++round_;
  stage_ = stage;
  due_.reset();
  awaited_.clear();
  // Cells that the program has not needed are not started for this.
  if (cell_.post().used()) {
    for (const NodeId cell : cell_.roster().aliveCells()) {
      awaited_.insert(cell);
      ask(cell);
    }
  }
}

void Deadlock::probe() {
  counts_ = {};
  beginRound(Stage::Probing,
             [&](NodeId cell) { cell_.post().sendLater(cell, frame::Probe{.round = round_}); });
  if (awaited_.empty()) {
    judge();
  }
}

void Deadlock::receive(NodeId from, const frame::Still& still) {
  if (still.round == round_ && awaited_.erase(from) > 0) {
    counts_ += still.counts;
  }
}

void Deadlock::judge() {
  counts_ += cell_.post().packetCounts();
  if (std::exchange(receivedBefore_, counts_.received) == counts_.sent) {
    declare();
  } else {
    stage_ = Stage::Resting;
    due_ = cell_.network().now() + waveInterval;
  }
}

void Deadlock::declare() {
  explanations_.clear();
  failureTexts_.clear();
  beginRound(Stage::Explaining,
             [&](NodeId cell) { cell_.post().send(cell, frame::Explain{.round = round_}); });
  awaited_.insert(cell_.self());
  receive(cell_.self(), frame::Explain{.round = round_});
}

void Deadlock::noteFailure(const Outcome& outcome) {
  if (failures_.size() == mostFailuresKept) {
    failures_.pop_front();
  }
  failures_.push_back(outcome);
}

void Deadlock::receive(NodeId from, const frame::Explain& explain) {
  for (const Outcome& failure : failures_) {
    cell_.tell(from, frame::Failure{{}, explain.round, failure});
  }
  frame::Explanation explanation = explainWaits(cell_);
  explanation.round = explain.round;
  cell_.tell(from, std::move(explanation));
}

void Deadlock::receive(NodeId from, frame::Failure& failure) {
  if (failure.round == round_) {
    failureTexts_.emplace(from, cell_.describeFailure(failure.outcome));
  }
}

void Deadlock::receive(NodeId from, frame::Explanation& explanation) {
  if (explanation.round != round_ || awaited_.erase(from) == 0) {
    return;
  }
  explanations_[from] = std::move(explanation);
  if (awaited_.empty()) {
    conclude();
  }
}

void Deadlock::conclude() {
  text_ = describeDeadlock(cell_.shape(), explanations_, failureTexts_, cell_.roster().deaths());
  disturb();
  if (cell_.mainDepth() > 0) {
    cell_.main().deadlocked = true;
    cell_.wakeMain();
  } else if (cell_.ending().awaitsCells()) {
    cell_.ending().abandonActions(text_);
  }
}

}  // namespace paraml::cellrt
