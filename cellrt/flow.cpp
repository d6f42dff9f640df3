#include "cellrt/flow.hpp"

#include "cellrt/cell.hpp"
#include "cellrt/system.hpp"

namespace paraml::cellrt {
namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20U;

constexpr std::size_t usualLimit = 32 * megabyte;

/// The windows of all nodes come to about the limit.
constexpr std::size_t leastWindow = megabyte / 4;
constexpr std::size_t greatestWindow = 4 * megabyte;

constexpr Time growthInterval = std::chrono::milliseconds(20);
constexpr std::size_t quickGrowth = 6 * megabyte;
constexpr std::size_t slowGrowth = megabyte / 2;

/// Ends the chase round a cycle of which the paused process is no part.
constexpr std::uint32_t mostHops = 4096;

/// Whether it has looked, since the last call, for something that a paused sender might hold up.
bool seeksOtherThings(Process* owner) {
  if (owner == nullptr) {
    return false;
  }
  const bool waits = owner->awaits == Awaited::Mail || owner->awaits == Awaited::End ||
                     owner->awaits == Awaited::Meeting;
  return std::exchange(owner->polledInVain, false) || waits;
}

}  // namespace

Flow::Flow(Cell& cell)
    : cell_(cell),
      window_(std::clamp(usualLimit / cell.shape().nodes(), leastWindow, greatestWindow)) {}

void Flow::pause(Process& sender, MailboxName& mailbox) {
  sender.extras().pausedFor = &mailbox;
  Scheduler::wakeWith(sender, mailbox.pausedSenders);
  cell_.tell(mailbox.home(), frame::Paused{.mailbox = mailbox.id(), .sender = sender.name->id()});
}

void Flow::ask(MailboxName& mailbox) {
  mailbox.askedForRoom = true;
  mailbox.sentSinceAsking = 0;
  cell_.tell(mailbox.home(), frame::AskRoom{.mailbox = mailbox.id()});
}

void Flow::receive(const frame::Room& room) {
  if (auto* mailbox = cell_.names().find<MailboxName>(room.mailbox)) {
    mailbox->askedForRoom = false;
    cell_.scheduler().wakeAll(mailbox->pausedSenders);
    askIfDue(*mailbox);
  }
}

void Flow::lose() {
  for (Name* name : cell_.names().all(NameKind::Mailbox)) {
    if (name->isLost()) {
      auto& mailbox = static_cast<MailboxName&>(*name);
      mailbox.sentSinceAsking = 0;
      receive(frame::Room{.mailbox = mailbox.id()});
    }
  }
}

void Flow::receive(NodeId from, const frame::AskRoom& ask) {
  auto& mailbox = cell_.names().atHome<MailboxName>(ask.mailbox);
  if (!mailbox.jam) {
    mailbox.jam = std::make_unique<MailboxName::Jam>();
  }
  mailbox.jam->askers.push_back(from);
  answerIfRoom(mailbox);
}

void Flow::answerIfRoom(MailboxName& mailbox) {
  MailboxName::Jam& jam = *mailbox.jam;
  if (mailbox.unreadBytes >= usualLimit + jam.growth) {
    return;
  }
  const std::vector<NodeId> askers = std::exchange(jam.askers, {});
  if (jam.growth == 0) {
    mailbox.jam.reset();
  }
  for (const NodeId asker : askers) {
    if (cell_.roster().isAlive(asker)) {
      cell_.tell(asker, frame::Room{.mailbox = mailbox.id()});
    }
  }
}

void Flow::ease(MailboxName& mailbox) {
  mailbox.jam->growth = 0;
  answerIfRoom(mailbox);
}

void Flow::emptied(MailboxName& mailbox) {
  mailbox.unreadBytes = 0;
  if (mailbox.jam) {
    ease(mailbox);
  }
}

void Flow::receive(const frame::Paused& paused) {
  auto* mailbox = cell_.names().find<MailboxName>(paused.mailbox);
  if (mailbox == nullptr || !mailbox->jam || mailbox->jam->askers.empty()) {
    return;
  }
  if (mailbox->owner->id() == paused.sender) {
    mailbox->jam->growth = 2 * mailbox->unreadBytes;
    answerIfRoom(*mailbox);
    return;
  }
  if (std::ranges::count(growing_, Held<MailboxName>(mailbox)) == 0) {
    growing_.emplace_back(mailbox);
    due_ = due_.value_or(cell_.network().now() + growthInterval);
  }
  Process* owner = mailbox->owner->process;
  if (owner != nullptr && owner->awaits == Awaited::Room && paused.hops < mostHops) {
    const MailboxName& next = *owner->extras().pausedFor;
    cell_.tell(next.home(), frame::Paused{{}, next.id(), paused.sender, paused.hops + 1});
  }
}

void Flow::grow(Time now) {
  // Mail beyond this would end the program, and not let it finish. The pause is then a deadlock.
  static const std::size_t greatestGrowth = machineMemory() / 2;

  std::vector<Held<MailboxName>> mailboxes = std::exchange(growing_, {});
  std::erase_if(mailboxes, [](const Held<MailboxName>& mailbox) {
    return !mailbox->jam || mailbox->jam->askers.empty() || mailbox->jam->growth > greatestGrowth;
  });
  for (const Held<MailboxName>& mailbox : mailboxes) {
    mailbox->jam->growth += seeksOtherThings(mailbox->owner->process) ? quickGrowth : slowGrowth;
    answerIfRoom(*mailbox);
  }
  growing_ = std::move(mailboxes);
  due_ = growing_.empty() ? std::nullopt : std::optional(now + growthInterval);
}

}  // namespace paraml::cellrt
