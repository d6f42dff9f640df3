#include "cellrt/mailboxes.hpp"

#include "cellrt/cell.hpp"

namespace paraml::cellrt {

Held<MailboxName> Mailboxes::create(Process& caller) {
  const Process::Extras* extras = caller.extrasIfAny();
  const bool describing = extras != nullptr && !extras->described.empty();
  const Held<ProcessName>& owner = describing ? extras->described.back() : caller.name;
  Held<MailboxName> mailbox = cell_.names().create<MailboxName>(owner->exactHome());
  mailbox->owner = owner;
  return mailbox;
}

void Mailboxes::send(MailboxName& mailbox, Parcel message) {
  if (mailbox.owner->state == ProcessName::State::Ended) {
    return;
  }
  const std::size_t cost = Flow::costOf(message);
  if (mailbox.home() == cell_.self()) {
    deliver(mailbox, std::move(message));
  } else {
    cell_.post().send(mailbox.home(),
                      frame::Mail{mailbox.id(), mailbox.owner->id(), std::move(message)});
  }
  cell_.flow().sent(mailbox, cost);
}

std::optional<std::size_t> Mailboxes::share(MailboxName& mailbox, gc::Value box) {
  // A simulated message costs the same wherever it goes.
  if (mailbox.home() != cell_.self() || mailbox.isLost() || cell_.options().simulated) {
    return std::nullopt;
  }
  const std::optional<std::size_t> bytes = cell_.packer().sizeIfSharable(box);
  if (bytes) {
    const std::size_t cost = *bytes + sizeof(Letter);
    deliver(mailbox, Letter{gc::Root(cell_.machine().heap(), box), cost});
    cell_.flow().sent(mailbox, cost);
  }
  return bytes;
}

Letter Mailboxes::take(MailboxName& mailbox) {
  Letter letter = mailbox.mail.pop();
  cell_.flow().taken(mailbox, letter.cost);
  return letter;
}

void Mailboxes::broadcast(std::vector<MailboxName*> mailboxes, const Parcel& message) {
  std::erase_if(mailboxes, std::mem_fn(&Name::isLost));
  using Address = frame::Broadcast::Address;
  std::vector<Address> addresses;
  std::vector<NodeId> homes;
  for (MailboxName* mailbox : mailboxes) {
    addresses.push_back({mailbox->home(), mailbox->id(), mailbox->owner->id()});
    homes.push_back(mailbox->home());
  }
  cell_.tellAll({Way::Kind::Broadcast}, std::move(homes),
                frame::Broadcast{ByNode<Address>::of(addresses), message});
  for (MailboxName* mailbox : mailboxes) {
    cell_.flow().sent(*mailbox, Flow::costOf(message));
  }
}

void Mailboxes::receive(frame::Mail& mail) {
  deliver(addressed(mail.mailbox, mail.owner), std::move(mail.message));
}

void Mailboxes::receive(const frame::Broadcast& broadcast) {
  broadcast.addresses.forNode(cell_.self(), [&](const frame::Broadcast::Address& address) {
    deliver(addressed(address.mailbox, address.owner), broadcast.message);
  });
}

MailboxName& Mailboxes::addressed(Id mailbox, Id owner) {
  auto& name = cell_.names().atHome<MailboxName>(mailbox);
  if (!name.owner) {
    name.owner = &cell_.processes().atHome(owner);
  }
  return name;
}

void Mailboxes::deliver(MailboxName& mailbox, Parcel message) {
  const std::size_t cost = Flow::costOf(message);
  deliver(mailbox, Letter{std::move(message), cost});
}

void Mailboxes::deliver(MailboxName& mailbox, Letter letter) {
  ProcessName& owner = *mailbox.owner;
  if (owner.state == ProcessName::State::Ended) {
    return;
  }
  if (!mailbox.is_linked()) {
    owner.mailboxes.push_back(mailbox);
  }
  mailbox.unreadBytes += letter.cost;
  mailbox.mail.push(std::move(letter));
  if (std::exchange(mailbox.awaited, false)) {
    cell_.scheduler().wake(*owner.process);
  }
}

}  // namespace paraml::cellrt
