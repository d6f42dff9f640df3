#include "cellrt/census.hpp"

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

constexpr std::size_t mostListed = 20;

frame::Status::Activity activityOf(const Process& process) {
  using enum frame::Status::Activity;
  if (Scheduler::isQueued(process)) {
    return Running;
  }
  if (process.awaits == Awaited::Meeting) {
    return Meeting;
  }
  if (process.awaits == Awaited::Room) {
    return Sending;
  }
  if (process.TimerLink::is_linked()) {
    return Sleeping;
  }
  return process.waits.empty() ? Receiving : Waiting;
}

std::uint64_t unreadMail(const Process& process) {
  std::uint64_t count = 0;
  for (const MailboxName& mailbox : process.name->mailboxes) {
    count += mailbox.mail.size();
  }
  return count;
}

}  // namespace

void Census::begin() {
  answers_.clear();
  ++round_;
  asked_.clear();
  for (const NodeId cell : cell_.roster().aliveCells()) {
    asked_.insert(cell);
    cell_.post().send(cell, frame::Survey{.round = round_});
  }
}

void Census::receive(NodeId from, const frame::Survey& survey) {
  const Traffic& traffic = cell_.post().traffic();
  frame::Status status{.round = survey.round,
                       .load = cell_.load(),
                       .sentBytes = traffic.sentBytes,
                       .receivedBytes = traffic.receivedBytes};
  for (const Process& process : cell_.processes().all()) {
    if (status.processes.size() == mostListed) {
      break;
    }
    if (process.role != Process::Role::Main) {
      status.processes.push_back({process.name->id(), activityOf(process), unreadMail(process)});
    }
  }
  cell_.post().send(from, std::move(status));
}

void Census::receive(NodeId from, frame::Status& status) {
  if (status.round == round_) {
    asked_.erase(from);
    answers_[from] = std::move(status);
  }
}

}  // namespace paraml::cellrt
