// What a node tells of its processes.
#include <fmt/core.h>

#include <map>

#include "cellrt/cell.hpp"
#include "cellrt/explanation.hpp"
#include "host/debug/agent.hpp"

namespace paraml::host::debug {
namespace {

using cellrt::Awaited;
using cellrt::Process;
using namespace protocol;

constexpr std::size_t mostFramesWalked = 1000;
constexpr std::size_t mostPathEntries = 32;
/// Beyond so many, processes are told apart only by their innermost frames.
constexpr std::size_t mostGroups = 200;
constexpr std::size_t mostMembers = 100;

constexpr std::size_t mostFramesShown = 200;
constexpr std::size_t mostMailboxes = 50;
constexpr std::size_t mostLetters = 5;
constexpr std::size_t mostLetterBytes = std::size_t{1} << 16U;

bool isShown(const Process& process) {
  return process.role != Process::Role::Main || process.fiber;
}

}  // namespace

Path Agent::pathOf(const Process& process) {
  Path path;
  std::size_t walked = 0;
  if (process.fiber) {
    interp::visitMarkedFrames(*process.fiber, [&](const interp::MarkedFrame& frame) {
      if (!path.entries.empty() && path.entries.back().mark == frame.mark) {
        ++path.entries.back().repeats;
      } else if (path.entries.size() < mostPathEntries) {
        path.entries.push_back({frame.mark});
      } else {
        path.cut = true;
      }
      path.cut = path.cut || ++walked == mostFramesWalked;
      return !path.cut;
    });
  }
  std::ranges::reverse(path.entries);
  return path;
}

std::string Agent::doing(const Process& process) const {
  const Awaited awaited = process.deadlocked ? mainAwaited : process.awaits;
  if (!process.fiber) {
    return "waits to start";
  }
  if (!process.deadlocked &&
      (cellrt::Scheduler::isQueued(process) || process.cell.scheduler().running() == &process)) {
    return "running";
  }
  if (awaited != Awaited::Other) {
    return fmt::format("waits {}", describe(awaited));
  }
  if (process.cellrt::TimerLink::is_linked()) {
    return "sleeps";
  }
  return process.waits.empty() ? "waits for ever" : "waits for input or output";
}

Survey::Answer Agent::answer(Cell& cell, const Survey& /*survey*/) {
  std::vector<Group> groups;
  std::map<std::tuple<bool, cellrt::SiteId, std::string, std::vector<MarkId>>, std::size_t> known;
  const auto keyOf = [](const Group& group) {
    std::vector<MarkId> marks{group.path.cut ? 1U : 0U};
    std::ranges::transform(group.path.entries, std::back_inserter(marks), &Path::Entry::mark);
    return std::tuple(group.isMain, group.site, group.doing, std::move(marks));
  };
  for (const Process& process : cell.processes().all()) {
    if (!isShown(process)) {
      continue;
    }
    Group own{process.role == Process::Role::Main, process.site, pathOf(process), doing(process)};
    if (groups.size() >= mostGroups && own.path.entries.size() > 1 && !known.contains(keyOf(own))) {
      own.path = {{own.path.entries.back()}, true};
    }
    const auto [found, isNew] = known.try_emplace(keyOf(own), groups.size());
    Group& group = isNew ? groups.emplace_back(own) : groups[found->second];
    for (std::size_t index = 0; index < own.path.entries.size(); ++index) {
      std::uint64_t& repeats = group.path.entries[index].repeats;
      repeats = std::max(repeats, own.path.entries[index].repeats);
    }
    if (++group.count <= mostMembers) {
      group.first.push_back(process.name->id());
    }
  }
  return groups;
}

Origins::Answer Agent::answer(Cell& /*cell*/, const Origins& /*origins*/) {
  std::vector<Origin> all;
  all.reserve(origins_.size());
  for (const auto& [site, origin] : origins_) {
    all.push_back(origin);
  }
  return all;
}

Counts::Answer Agent::answer(Cell& /*cell*/, const Counts& /*counts*/) {
  return statements.counts();
}

Load::Answer Agent::answer(Cell& cell, const Load& /*load*/) {
  return {cell.network().busyTime().count(), (cell.network().now() - cell.options().origin).count(),
          cell.processes().count() + (cell.main().fiber ? 1 : 0), cell.scheduler().runnable()};
}

Find::Answer Agent::answer(Cell& cell, const Find& find) {
  for (const Process& process : cell.processes().all()) {
    if (cellrt::numberOf(process.name->id(), cell.shape()) == find.name) {
      return process.name->id();
    }
  }
  return std::nullopt;
}

Examine::Answer Agent::answer(Cell& cell, const Examine& examine) {
  const Process* process = processOf(cell, examine.process);
  if (process == nullptr) {
    throw Refusal("that process has ended");
  }
  Examine::Answer view{.doing = process->fiber || process->launch ? doing(*process) : "has ended"};
  if (const std::string ends = endsAwaitedBy(cell, *process); !ends.empty()) {
    view.doing = (process->awaits == Awaited::End ? "waits" : view.doing + " or") +
                 " for the end of " + ends;
  }
  if (process->fiber) {
    interp::visitMarkedFrames(*process->fiber, [&](const interp::MarkedFrame& frame) {
      view.deeper = view.stack.size() == mostFramesShown;
      if (!view.deeper) {
        view.stack.push_back(frame.mark);
      }
      return !view.deeper;
    });
  }
  for (const cellrt::Name* name : cell.names().all(cellrt::NameKind::Mailbox)) {
    const auto& mailbox = static_cast<const cellrt::MailboxName&>(*name);
    const std::size_t room =
        mailbox.mail.empty() && !mailbox.awaited ? mostMailboxes / 2 : mostMailboxes;
    if (mailbox.owner == process->name && view.mailboxes.size() < room) {
      view.mailboxes.push_back(this->examine(cell, mailbox));
    }
  }
  return view;
}

Examine::Mailbox Agent::examine(Cell& cell, const cellrt::MailboxName& mailbox) {
  Examine::Mailbox view{mailbox.id(), mailbox.mail.size(), mailbox.awaited, {}};
  for (std::size_t index = 0; index < std::min(mailbox.mail.size(), mostLetters); ++index) {
    const cellrt::Letter& letter = mailbox.mail[index];
    const auto* parcel = std::get_if<cellrt::Parcel>(&letter.content);
    Examine::Letter& shown =
        view.first.emplace_back(parcel != nullptr ? parcel->size() : letter.cost);
    if (parcel == nullptr) {
      shown.box = reveal(std::get<gc::Root>(letter.content).get().bits());
    } else if (!parcel->graph || (!parcel->graph->references && shown.bytes <= mostLetterBytes)) {
      shown.box = reveal(cell.packer().unpack(*parcel).bits());
    }
  }
  return view;
}

Locals::Answer Agent::answer(Cell& cell, const Locals& locals) {
  const Process* process = processOf(cell, locals.process);
  std::optional<Locals::Answer> found;
  std::uint64_t index = 0;
  if (process != nullptr && process->fiber) {
    interp::visitMarkedFrames(*process->fiber, [&](const interp::MarkedFrame& frame) {
      if (index++ < locals.frame) {
        return true;
      }
      found = {frame.mark, {}};
      for (const auto& [rep, bits] : frame.values()) {
        found->values.push_back({rep, bits && rep == code::Rep::Word ? reveal(*bits) : bits});
      }
      return false;
    });
  }
  if (!found) {
    throw Refusal("that process has no such frame");
  }
  return *std::move(found);
}

Globals::Answer Agent::answer(Cell& /*cell*/, const Globals& /*globals*/) {
  std::vector<Held> values;
  for (const auto& [value, raw, isSet] : globals_) {
    Held& held = values.emplace_back(raw ? code::Rep::Raw : code::Rep::Word, raw);
    if (isSet && !raw) {
      held.bits = reveal(value.get().bits());
    }
  }
  return values;
}

}  // namespace paraml::host::debug
