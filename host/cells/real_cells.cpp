#include "host/cells/real_cells.hpp"

#include "cellrt/system.hpp"

namespace paraml::host {
namespace {

using cellrt::NodeId;
using cellrt::Time;

/// How often a host that is busy looks for lost cells.
constexpr Time lookInterval = std::chrono::milliseconds(1);

}  // namespace

RealCells::RealCells(std::unique_ptr<Keeper> keeper, Time timeout, std::function<void()> onStart)
    : keeper_(std::move(keeper)), onStart_(std::move(onStart)), pulse_(timeout) {}

void RealCells::send(cellrt::Way way, std::span<const NodeId> to, std::string packet) {
  started().send(way, to, std::move(packet));
}

void RealCells::sendBlock(std::span<const NodeId> to, const marshal::SharedBlock& block) {
  started().sendBlock(to, block);
}

marshal::SharedBlock RealCells::makeBlock(std::size_t size) {
  return network_ ? network_->makeBlock(size) : marshal::Block::plain(size);
}

void RealCells::deliver(Receiver& receiver) {
  if (network_) {
    network_->deliver(receiver);
    findLost(receiver);
  }
}

void RealCells::wait(Receiver& receiver, std::optional<Time> deadline,
                     std::span<const pollfd> descriptors) {
  watched_.assign(descriptors.begin(), descriptors.end());
  if (!network_) {
    cellrt::sleepUntil(deadline, watched_);
    return;
  }
  if (!mustLook_) {
    watched_.push_back({.fd = keeper_->descriptor(), .events = POLLIN});
    network_->wait(receiver, std::min(pulse_.next(), deadline.value_or(Time::max())), watched_);
  }
  findLost(receiver);
}

Time RealCells::now() {
  return cellrt::systemTime();
}

cellrt::Location RealCells::locate(NodeId cell) {
  return started().locate(cell);
}

void RealCells::cut(NodeId cell) {
  started().cut(cell);
}

std::optional<cellrt::Location> RealCells::replace(NodeId cell, cellrt::Incarnation next) {
  mustLook_ = true;
  return keeper_->replace(cell, next);
}

void RealCells::rejoin(NodeId cell, cellrt::Incarnation incarnation,
                       const cellrt::Location& where) {
  started().rejoin(cell, incarnation, where);
}

cellrt::Network& RealCells::started() {
  if (!network_) {
    network_ = keeper_->connect();
    onStart_();
  }
  return *network_;
}

void RealCells::findLost(Receiver& receiver) {
  const Time time = now();
  if (pulse_.beats(time)) {
    keeper_->beat();
  } else if (time < nextLook_ && !mustLook_) {
    return;
  }
  nextLook_ = time + lookInterval;
  mustLook_ = false;
  for (const Loss& loss : keeper_->takeLosses()) {
    network_->deliver(receiver);
    receiver.lose(loss.cell, loss.reason);
  }
}

}  // namespace paraml::host
