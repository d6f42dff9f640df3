// Back-pressure: credit in bytes between a node that sends and a mailbox.
//
// Each time that a node has sent a mailbox a *window* of bytes, it asks the home for room. If it
// sends another window before the answer, its senders to that mailbox pause. The home answers once
// the unread mail is within the limit.
//
// Pausing must hang nothing. So while a sender is paused and the owner takes nothing from the
// mailbox, the limit grows: quickly if the owner is looking for something else, and slowly if it is
// busy. A pause also follows the chain of paused owners, and doubles the limit if that is a cycle.
// All growth is undone when the owner takes a message.
#pragma once

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Flow {
 public:
  explicit Flow(Cell& cell);

  /// Roughly the memory that it takes while it is unread.
  static std::size_t costOf(const Parcel& message) {
    return message.size() + (message.graph ? 192 : sizeof(Letter));
  }

  // For the sender.
  bool admits(const MailboxName& mailbox) const {
    return !mailbox.askedForRoom || mailbox.sentSinceAsking < window_;
  }
  /// Wakes the process when the mailbox may admit more.
  void pause(Process& sender, MailboxName& mailbox);
  void sent(MailboxName& mailbox, std::size_t cost) {
    mailbox.sentSinceAsking += cost;
    askIfDue(mailbox);
  }

  // At the mailbox's home.
  void taken(MailboxName& mailbox, std::size_t cost) {
    mailbox.unreadBytes -= cost;
    if (mailbox.jam) {
      ease(mailbox);
    }
  }
  void emptied(MailboxName& mailbox);

  /// When `grow` is due, if any limit is growing.
  std::optional<Time> due() const { return due_; }
  void grow(Time now);

  void receive(NodeId from, const frame::AskRoom& ask);
  void receive(const frame::Room& room);
  void receive(const frame::Paused& paused);

  /// After the names of a cell have been marked as lost.
  void lose();

 private:
  void askIfDue(MailboxName& mailbox) {
    if (mailbox.sentSinceAsking >= window_ && !mailbox.askedForRoom) {
      ask(mailbox);
    }
  }
  void ask(MailboxName& mailbox);
  void ease(MailboxName& mailbox);
  void answerIfRoom(MailboxName& mailbox);

  Cell& cell_;
  std::size_t window_;
  std::vector<Held<MailboxName>> growing_;
  std::optional<Time> due_;
};

}  // namespace paraml::cellrt
