#include "cellrt/processes.hpp"

#include <algorithm>

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

using State = ProcessName::State;

/// A result of up to this size goes to watchers unasked, which saves them a round trip.
constexpr std::size_t unaskedResultBytes = 4096;

}  // namespace

Processes::Processes(Cell& cell)
    : cell_(cell), firstFolder_(std::make_shared<const std::string>(cell.options().folder)) {}

Processes::~Processes() {
  all_.clear_and_dispose(std::default_delete<Process>());
}

Held<ProcessName> Processes::reserve(Process& creator) {
  const Process::Extras* extras = creator.extrasIfAny();
  const bool placed = extras != nullptr && extras->placement;
  const NodeId home = placed ? *extras->placement : cell_.placement().choose(cell_.load());
  cell_.placement().placed(home);
  Held<ProcessName> name = cell_.names().create<ProcessName>(cell_.names().present(home));
  name->state = name->isLost() ? State::Ended : State::Running;
  name->createdHere = true;
  return name;
}

void Processes::start(Process& creator, ProcessName& name, FormName* form, Parcel parcel) {
  if (name.isLost()) {
    return;
  }
  if (form != nullptr) {
    cell_.forms().offer(*form, name.home());
  }
  cell_.tell(
      name.home(),
      frame::Spawn{.process = name.id(),
                   .scope = cell_.scopes().extendTo(creator, name.home()),
                   .folder = creator.folder == firstFolder_ ? "" : *creator.folder,
                   .form = form,
                   .parcel = std::move(parcel),
                   .site = creator.extrasIfAny() != nullptr ? creator.extras().nextSite : 0});
}

void Processes::abandon(ProcessName& name) {
  cancel(name);
  ask(name);
}

Process& Processes::add(Process::Role role) {
  Held<ProcessName> name = cell_.names().createHere<ProcessName>();
  name->asked = true;
  return add(std::move(name), role, firstFolder_);
}

Process& Processes::add(Held<ProcessName> name, Process::Role role,
                        std::shared_ptr<const std::string> folder) {
  auto* process = new Process(cell_, std::move(name), role, std::move(folder));
  all_.push_back(*process);
  process->name->process = process;
  count_ += role != Process::Role::Main ? 1 : 0;
  return *process;
}

bool Processes::prepare(Process& process) {
  const Launch& launch = *process.launch;
  const Parcel* body = launch.form ? cell_.forms().imageFor(process, *launch.form) : &launch.body;
  if (body == nullptr) {
    return false;
  }
  const auto unpack = [&](const Parcel& parcel) {
    return cell_.meter().marshalling(nullptr, [&] {
      cell_.meter().spend(parcel.fuel());
      return cell_.packer().unpack(parcel);
    });
  };
  gc::Heap& heap = cell_.machine().heap();
  const std::size_t count = launch.arguments.size();
  try {
    gc::Value arguments;
    if (count > 0) {
      arguments = heap.allocate(gc::Header::sequence(gc::Kind::Values, count));
      for (std::size_t index = 0; index < count; ++index) {
        arguments.fields()[index] = unpack(launch.arguments[index]).bits();
      }
    }
    process.fiber = cell_.machine().start(unpack(*body), arguments, process);
  } catch (const std::bad_alloc&) {
    process.fiber = cell_.machine().startOutOfMemory();
  }
  process.launch.reset();
  return true;
}

void Processes::finishUnprepared(Process& process) {
  if (process.launch->form->isLost()) {
    end(process, Outcome::died(process.launch->form->home()));
  }
}

void Processes::finish(Process& process, interp::Stop stop) {
  end(process, outcomeOf(process, stop));
}

Outcome Processes::outcomeOf(Process& process, interp::Stop stop) {
  try {
    Parcel value = cell_.meter().marshalling(nullptr, [&] {
      const gc::Value result = process.fiber->result();
      Parcel packed = process.role == Process::Role::Combiner ? cell_.packer().pack(result)
                                                              : cell_.sharing().pack(result);
      cell_.meter().spend(packed.fuel());
      return packed;
    });
    if (stop == interp::Stop::Returned) {
      return {Outcome::Kind::Returned, std::move(value), {}};
    }
    return {Outcome::Kind::Raised, std::move(value), process.origin()};
  } catch (const marshal::Unsendable& refusal) {
    return {Outcome::Kind::Unsendable, {}, refusal.what()};
  }
}

void Processes::cancel(ProcessName& name) {
  if (name.state == State::Ended) {
    return;
  }
  if (name.home() != cell_.self()) {
    cell_.post().send(name.home(), frame::Cancel{name.id()});
  } else if (name.process == nullptr) {
    publish(name, {});
  } else if (name.process->role == Process::Role::Main) {
    throw ProtocolError("a main process cannot be cancelled");
  } else {
    cancel(*name.process);
  }
}

void Processes::cancel(Process& process) {
  if (&process == cell_.scheduler().running()) {
    process.cancelled = true;
  } else {
    end(process, {});
  }
}

void Processes::cancelAll() {
  closed_ = true;
  // One end may bring about others, through a scope.
  for (Name* name : cell_.names().all(NameKind::Process)) {
    Process* process = static_cast<ProcessName*>(name)->process;
    if (process != nullptr && process->role != Process::Role::Main) {
      cancel(*process);
    }
  }
}

void Processes::unwind(Process& process) {
  cell_.scheduler().remove(process);
  process.deadlocked = false;
  if (process.extrasIfAny() == nullptr) {
    return;
  }
  Process::Extras& extras = process.extras();
  for (const Held<ProcessName>& described : std::exchange(extras.described, {})) {
    abandon(*described);
  }
  extras.placement.reset();
  extras.awaitedPoint.reset();
  extras.pausedFor.reset();
  cell_.output().finishLines(process);
  cell_.scopes().closeAll(process);
}

void Processes::end(Process& process, Outcome outcome) {
  const std::unique_ptr<Process> owned(&process);
  ProcessName& name = *process.name;
  name.process = nullptr;
  name.state = State::Ended;
  --count_;
  Scopes::leave(process);
  unwind(process);
  if (process.role == Process::Role::Combiner) {
    cell_.meetings().combined(name.id(), std::move(outcome));
  } else {
    publish(name, std::move(outcome));
  }
}

void Processes::publish(ProcessName& name, Outcome outcome) {
  cell_.keepOutsideHeap(outcome.value.size());
  name.state = State::Ended;
  name.outcome = std::move(outcome);
  if (name.outcome->failed()) {
    cell_.deadlock().noteFailure(*name.outcome);
  }
  if (cell_.options().simulated && name.outcome->failed() && !name.asked) {
    if (unasked_.size() == unasked_.capacity()) {
      std::erase_if(unasked_, [](const Held<ProcessName>& failed) { return failed->asked; });
      unasked_.reserve(2 * unasked_.size());
    }
    unasked_.emplace_back(&name);
  }
  name.mailboxes.clear_and_dispose([&](MailboxName* mailbox) {
    mailbox->mail.clear();
    cell_.flow().emptied(*mailbox);
  });
  for (const ProcessName::Watcher watcher : name.watchers) {
    tellEnd(name, watcher);
  }
  name.watchers.clear();
  wakeWaiters(name);
}

void Processes::watch(ProcessName& name) {
  if (name.state != State::Unknown) {
    return;
  }
  if (name.home() == cell_.self()) {
    name.state = State::Running;
    endIfUnborn(name);
  } else {
    name.state = State::Probed;
    cell_.post().send(name.home(), frame::Watch{name.id(), false, false});
  }
}

void Processes::ask(ProcessName& name) {
  if (std::exchange(name.asked, true) || name.outcome) {
    return;
  }
  if (name.home() == cell_.self()) {
    endIfUnborn(name);
  } else {
    cell_.post().send(name.home(), frame::Watch{name.id(), true, name.createdHere});
  }
}

void Processes::lose(NodeId cell) {
  for (Name* each : cell_.names().all(NameKind::Process)) {
    auto& name = static_cast<ProcessName&>(*each);
    if (name.isLost()) {
      name.endAsLost();
      wakeWaiters(name);
    } else if (name.home() == cell_.self()) {
      const auto isOfCell = [&](ProcessName::Watcher watcher) { return watcher.node == cell; };
      name.watchers.erase(std::remove_if(name.watchers.begin(), name.watchers.end(), isOfCell),
                          name.watchers.end());
      endIfUnborn(name);
    }
  }
}

ProcessName& Processes::atHome(Id process) {
  auto& name = cell_.names().atHome<ProcessName>(process);
  endIfUnborn(name);
  return name;
}

/// Its creator may have died between handing on the name and starting the process.
void Processes::endIfUnborn(ProcessName& name) {
  if (name.process != nullptr || name.state == State::Ended) {
    return;
  }
  if (const Maker creator = cell_.names().makerOf(name.id()); cell_.names().isDead(creator)) {
    publish(name, Outcome::died(creator.node));
  }
}

void Processes::reportIfUnasked(ProcessName& name) {
  if (name.outcome && name.outcome->failed() && !std::exchange(name.asked, true)) {
    cell_.tell(cell_.shape().host(), frame::Report{*name.outcome});
  }
}

void Processes::receive(NodeId from, frame::Spawn& spawn) {
  if (spawn.form && spawn.form->kind() != NameKind::Form) {
    throw ProtocolError("an instance of what is no form");
  }
  auto& name = cell_.names().atHome<ProcessName>(spawn.process);
  if (name.process != nullptr) {
    throw ProtocolError("a process that is started twice");
  }
  if (from != cell_.self()) {
    cell_.post().seemBusyTo(from);
    addWatcher(name, {from, false});
  }
  if (name.state == State::Ended) {
    return;
  }
  if (closed_ || cell_.scopes().isClosing(spawn.scope)) {
    publish(name, {});
    return;
  }
  Process& process = add(&name, Process::Role::Ordinary, firstFolder_);
  if (!spawn.folder.empty()) {
    process.setWorkingFolder(std::move(spawn.folder));
  }
  process.site = spawn.site;
  process.launch = std::make_unique<Launch>();
  if (spawn.form) {
    process.launch->form = boost::static_pointer_cast<FormName>(spawn.form);
    process.launch->arguments.push_back(std::move(spawn.parcel));
  } else {
    process.launch->body = std::move(spawn.parcel);
  }
  cell_.scopes().join(process, spawn.scope);
  cell_.scheduler().wake(process);
}

void Processes::receive(NodeId from, const frame::Watch& watch) {
  auto& name = atHome(watch.process);
  name.asked = name.asked || watch.wantsOutcome;
  if (watch.createdHere && name.creatorHasOutcome) {
    return;
  }
  addWatcher(name, {from, watch.wantsOutcome});
  if (name.state != State::Ended && !watch.wantsOutcome) {
    cell_.post().send(from, frame::Running{name.id()});
  }
}

void Processes::receive(const frame::Running& running) {
  auto* name = cell_.names().find<ProcessName>(running.process);
  if (name != nullptr && name->state == State::Probed) {
    name->state = State::Running;
    wakeWaiters(*name);
  }
}

void Processes::receive(frame::Ended& ended) {
  if (ended.programEnded && !closed_) {
    cancelAll();
  }
  auto* name = cell_.names().find<ProcessName>(ended.process);
  if (name == nullptr) {
    return;
  }
  name->state = State::Ended;
  if (ended.outcome) {
    cell_.keepOutsideHeap(ended.outcome->value.size());
    name->outcome = std::move(ended.outcome);
  }
  wakeWaiters(*name);
}

void Processes::addWatcher(ProcessName& name, ProcessName::Watcher watcher) {
  if (name.state == State::Ended) {
    tellEnd(name, watcher);
    return;
  }
  const auto known = std::ranges::find(name.watchers, watcher.node, &ProcessName::Watcher::node);
  if (known == name.watchers.end()) {
    name.watchers.push_back(watcher);
  } else {
    known->wantsOutcome = known->wantsOutcome || watcher.wantsOutcome;
  }
}

void Processes::tellEnd(ProcessName& name, ProcessName::Watcher watcher) {
  // A failure stays at home until it is asked for, so that the home knows whether it ever was.
  const Outcome& outcome = *name.outcome;
  const bool whole =
      watcher.wantsOutcome || (!outcome.failed() && outcome.value.size() <= unaskedResultBytes);
  if (whole && watcher.node == cell_.names().makerOf(name.id()).node) {
    name.creatorHasOutcome = true;
  }
  cell_.post().send(watcher.node,
                    frame::Ended{name.id(), whole ? name.outcome : std::nullopt, closed_});
}

void Processes::wakeWaiters(ProcessName& name) {
  Waiters unmoved;
  while (!name.waiters.empty()) {
    Wait& wait = name.waiters.front();
    name.waiters.pop_front();
    Process& process = *wait.process;
    if (process.awaitedResults > 0 && !name.outcome) {
      unmoved.push_back(wait);
    } else if (process.awaitedResults > 1 && name.outcome->kind == Outcome::Kind::Returned) {
      --process.awaitedResults;
    } else {
      cell_.scheduler().wake(process);
    }
  }
  name.waiters.swap(unmoved);
}

}  // namespace paraml::cellrt
