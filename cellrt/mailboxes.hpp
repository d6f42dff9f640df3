// Mail. A mailbox lives on its owner's node, and keeps its messages outside the heap, as
// parcels, unless they are immutable and come from that node.
#pragma once

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Mailboxes {
 public:
  explicit Mailboxes(Cell& cell) : cell_(cell) {}

  /// For the instance that the caller is describing, if any, and else for the caller.
  Held<MailboxName> create(Process& caller);

  void send(MailboxName& mailbox, Parcel message);
  /// Sends the box itself, and gives its size, if the mailbox is here and the box may be shared.
  std::optional<std::size_t> share(MailboxName& mailbox, gc::Value box);
  void broadcast(std::vector<MailboxName*> mailboxes, const Parcel& message);

  /// The oldest message, which must be there.
  Letter take(MailboxName& mailbox);

  void receive(frame::Mail& mail);
  void receive(const frame::Broadcast& broadcast);

 private:
  MailboxName& addressed(Id mailbox, Id owner);
  void deliver(MailboxName& mailbox, Parcel message);
  void deliver(MailboxName& mailbox, Letter letter);

  Cell& cell_;
};

}  // namespace paraml::cellrt
