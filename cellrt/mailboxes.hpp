// Mail. A mailbox lives on its owner's node, and keeps its messages as parcels.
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
  void broadcast(std::vector<MailboxName*> mailboxes, const Parcel& message);

  /// The oldest message, which must be there.
  Parcel take(MailboxName& mailbox);

  void receive(frame::Mail& mail);
  void receive(const frame::Broadcast& broadcast);

 private:
  MailboxName& addressed(Id mailbox, Id owner);
  void deliver(MailboxName& mailbox, Parcel message);

  Cell& cell_;
};

}  // namespace paraml::cellrt
