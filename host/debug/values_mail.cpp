// Mailboxes, by the variables that hold them.
#include <fmt/core.h>

#include "host/debug/values.hpp"
#include "host/value_printer.hpp"

namespace paraml::host::debug {
namespace {

// How far a process is searched for the types of its mailboxes.
constexpr std::size_t mostFramesSearched = 10;
constexpr std::size_t mostPartsSearched = 8;
constexpr int searchDepth = 3;

}  // namespace

void Values::findMailboxes(const Entry& entry, int depth, std::map<cellrt::Id, Entry>& holders) {
  front::Type* type = opened(entry.value.type);
  if (!entry.isKnown) {
    return;
  }
  if (type->kind == front::Type::Kind::Constructed && type->name->stamp == 0 &&
      type->name->name == "Channel.t") {
    holders.try_emplace(heaps_[entry.node].idOf(entry.value.bits),
                        Entry{entry.name, entry.node, {entry.value.bits, type}});
  } else if (depth > 0) {
    for (Entry& part : partsOf(entry, 0, mostPartsSearched)) {
      part.name = entry.name + "." + part.name;
      findMailboxes(part, depth - 1, holders);
    }
  }
}

void Values::addMail(ProcessAddress process, const protocol::Examine::Answer& answer,
                     ProcessView& view) {
  std::map<cellrt::Id, Entry> holders;
  const auto isUnknown = [&](const auto& mailbox) { return !holders.contains(mailbox.id); };
  const std::size_t frames = std::min(answer.stack.size(), mostFramesSearched);
  for (std::size_t frame = 0; frame <= frames && std::ranges::any_of(answer.mailboxes, isUnknown);
       ++frame) {
    for (const Entry& entry : frame < frames ? localEntries(process, frame) : globalEntries()) {
      findMailboxes(entry, searchDepth, holders);
    }
  }
  FarObjects& heap = heaps_[process.node];
  std::vector<std::string> awaitedNames;
  for (const auto& [id, unread, awaited, letters] : answer.mailboxes) {
    const Entry* holder = holders.contains(id) ? &holders.at(id) : nullptr;
    const std::string number = "mailbox " + cellrt::numberOf(id, target_.host().shape());
    Mailbox& mailbox = view.mailboxes.emplace_back(Mailbox{
        holder != nullptr ? fmt::format("{} ({})", holder->name, number) : number, unread, {}});
    if (awaited) {
      awaitedNames.push_back(holder != nullptr ? holder->name : number);
    }
    for (const auto& [bytes, box] : letters) {
      mailbox.first.push_back(box && holder != nullptr
                                  ? describeValue(target_.frontend(), heap, heap.field(*box, 0),
                                                  holder->value.type->parts[0])
                                  : fmt::format("<{} bytes>", bytes));
    }
  }
  // The flag outlasts a `select` that another choice has ended, so only a sole one is sure.
  constexpr std::string_view waiting = "waits for mail";
  if (view.doing.starts_with(waiting) && awaitedNames.size() == 1) {
    view.doing.insert(waiting.size(), " in " + awaitedNames.front());
  }
}

}  // namespace paraml::host::debug
