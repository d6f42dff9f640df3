#include "host/debug/link.hpp"

#include <utility>

namespace paraml::host::debug {
namespace {

/// The last byte of each real packet says whose it is.
constexpr char ofProgram = 'p';
constexpr char ofDebugger = 'd';

}  // namespace

void Link::tell(std::span<const NodeId> to, std::string message) {
  message += ofDebugger;
  for (const NodeId& node : to) {
    inner_.send({}, {&node, 1}, message);
  }
}

void Link::send(cellrt::Way way, std::span<const NodeId> to, std::string packet) {
  if (!simulated_) {
    owner_.beforeSending();
    packet += ofProgram;
  }
  inner_.send(way, to, std::move(packet));
}

void Link::freeze() {
  frozenAt_ = now();
  frozen_ = true;
}

void Link::listen(std::span<const pollfd> descriptors, std::optional<Time> patience) {
  inner_.wait(*this, patience ? std::optional(inner_.now() + *patience) : std::nullopt,
              descriptors);
}

Link::Time Link::paused() {
  return frozen_ ? inner_.now() - frozenAt_ : paused_;
}

void Link::thaw(Time paused) {
  frozen_ = false;
  paused_ = paused;
}

Link::Time Link::now() {
  if (simulated_) {
    return inner_.now();
  }
  return frozen_ ? frozenAt_ : std::max(frozenAt_, inner_.now() - paused_);
}

Link::Time Link::busyTime() {
  if (simulated_) {
    return inner_.busyTime();
  }
  return busy_ + (awakeSince_ ? std::max(Time::zero(), now() - *awakeSince_) : Time::zero());
}

void Link::look(Receiver& receiver, const auto& lookInner) {
  owner_.beginLook();
  if (held_.empty()) {
    receiver_ = &receiver;
    lookInner();
    receiver_ = nullptr;
  }
  // What was held back may itself be cause for a stop, as the last word of a deadlock is.
  do {
    handOver(receiver);
    owner_.attend();
  } while (!held_.empty());
}

void Link::deliver(Receiver& receiver) {
  look(receiver, [&] { inner_.deliver(*this); });
}

void Link::wait(Receiver& receiver, std::optional<Time> deadline,
                std::span<const pollfd> descriptors) {
  look(receiver, [&] {
    watched_.assign(descriptors.begin(), descriptors.end());
    if (const std::optional<int> doorbell = owner_.doorbell()) {
      watched_.push_back({.fd = *doorbell, .events = POLLIN});
    }
    if (deadline && *deadline < Time::max() - paused_ && !simulated_) {
      *deadline += paused_;
    }
    busy_ = busyTime();
    awakeSince_.reset();
    inner_.wait(*this, deadline, watched_);
    awakeSince_ = now();
  });
}

void Link::handOver(Receiver& receiver) {
  while (!held_.empty() && !frozen_) {
    Arrival arrival = std::move(held_.front());
    held_.pop_front();
    if (arrival.kind == Arrival::Kind::Packet) {
      receiver.receive(arrival.from, arrival.text);
    } else if (arrival.kind == Arrival::Kind::Block) {
      receiver.receiveBlock(arrival.from, std::move(arrival.block));
    } else {
      receiver.lose(arrival.from, arrival.text);
    }
  }
}

void Link::receive(NodeId from, std::string_view packet) {
  if (!simulated_ && !packet.empty()) {
    const char owner = packet.back();
    packet.remove_suffix(1);
    if (owner == ofDebugger) {
      owner_.hear(from, packet);
      return;
    }
  }
  if (holds()) {
    held_.push_back({Arrival::Kind::Packet, from, std::string(packet), nullptr});
  } else {
    receiver_->receive(from, packet);
  }
}

void Link::receiveBlock(NodeId from, marshal::SharedBlock block) {
  if (holds()) {
    held_.push_back({Arrival::Kind::Block, from, {}, std::move(block)});
  } else {
    receiver_->receiveBlock(from, std::move(block));
  }
}

void Link::lose(NodeId cell, const std::string& reason) {
  owner_.noteLoss(cell);
  if (holds()) {
    held_.push_back({Arrival::Kind::Loss, cell, reason, nullptr});
  } else {
    receiver_->lose(cell, reason);
  }
}

void Link::cut(NodeId cell) {
  std::erase_if(held_, [&](const Arrival& arrival) { return arrival.from == cell; });
  inner_.cut(cell);
}

void Link::rejoin(NodeId cell, cellrt::Incarnation incarnation, const cellrt::Location& where) {
  inner_.rejoin(cell, incarnation, where);
  owner_.noteReplacement(cell);
}

}  // namespace paraml::host::debug
