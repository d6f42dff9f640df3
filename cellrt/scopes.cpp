#include "cellrt/scopes.hpp"

#include "cellrt/cell.hpp"

namespace paraml::cellrt {

void Scopes::open(Process& process) {
  const Id id = cell_.names().freshId();
  scopes_.try_emplace(id);
  process.extras().openScopes.push_back(id);
}

bool Scopes::close(Process& process) {
  std::vector<Id>& open = process.extras().openScopes;
  const Id id = open.back();
  beginClosing(id);
  if (isClosing(id)) {
    Scheduler::wakeWith(process, scopes_.at(id).waiters);
    return false;
  }
  open.pop_back();
  return true;
}

void Scopes::closeAll(Process& process) {
  for (const Id id : std::exchange(process.extras().openScopes, {})) {
    const auto inner = scopes_.find(id);
    if (inner != scopes_.end() && isClosing(process.scope) && !inner->second.echo) {
      ++scopes_.at(process.scope).awaitedEchoes;
      inner->second.echo = Echo{cell_.self(), process.scope};
    }
    beginClosing(id);
  }
}

void Scopes::enter(Process& main) {
  main.scope = cell_.names().freshId();
  scopes_.try_emplace(main.scope);
}

void Scopes::exit(Process& main, bool cancel) {
  const Id id = std::exchange(main.scope, 0);
  if (cancel) {
    beginClosing(id);
  } else if (scopes_.at(id).members.empty() && scopes_.at(id).reached.empty()) {
    scopes_.erase(id);
  }
}

Id Scopes::extendTo(Process& creator, NodeId cell) {
  const Process::Extras* extras = creator.extrasIfAny();
  const bool opened = extras != nullptr && !extras->openScopes.empty();
  const Id id = opened ? extras->openScopes.back() : creator.scope;
  if (id != 0 && cell != cell_.self()) {
    scopes_.at(id).reached.insert(cell);
  }
  return id;
}

bool Scopes::isClosing(Id scope) const {
  const auto found = scopes_.find(scope);
  return found != scopes_.end() && found->second.awaitedEchoes > 0;
}

bool Scopes::anyClosing() const {
  return std::ranges::any_of(scopes_, [&](const auto& entry) { return isClosing(entry.first); });
}

void Scopes::join(Process& process, Id scope) {
  process.scope = scope;
  if (scope != 0) {
    scopes_[scope].members.push_back(process);
  }
}

void Scopes::receive(NodeId from, const frame::CloseScope& close) {
  const auto found = scopes_.find(close.scope);
  if (found == scopes_.end() || isClosing(close.scope)) {
    cell_.post().send(from, frame::ScopeClosed{close.scope});
    return;
  }
  found->second.echo = Echo{from, close.scope};
  beginClosing(close.scope);
}

void Scopes::receive(NodeId from, const frame::ScopeClosed& closed) {
  const auto found = scopes_.find(closed.scope);
  if (found != scopes_.end() && found->second.unanswered.erase(from) > 0) {
    settle(closed.scope);
  }
}

void Scopes::receive(NodeId from, const frame::AdoptScope& adopt) {
  const auto found = scopes_.find(adopt.scope);
  if (found == scopes_.end() || isClosing(adopt.scope)) {
    cell_.post().send(from, frame::CloseScope{adopt.scope});
  } else {
    found->second.reached.insert(from);
  }
}

void Scopes::lose(NodeId cell) {
  std::vector<Id> ids;
  for (auto& [id, scope] : scopes_) {
    ids.push_back(id);
    scope.reached.erase(cell);
    if (scope.echo && scope.echo->node == cell) {
      scope.echo.reset();
    }
  }
  std::ranges::sort(ids);
  for (const Id id : ids) {
    const Maker opener = cell_.names().makerOf(id);
    if (isClosing(id)) {
      receive(cell, frame::ScopeClosed{id});
    } else if (cell_.names().isDead(opener)) {
      beginClosing(id);
    } else if (opener.node != cell_.self() && scopes_.contains(id)) {
      cell_.post().send(opener.node, frame::AdoptScope{.scope = id});
    }
  }
}

void Scopes::beginClosing(Id id) {
  const auto found = scopes_.find(id);
  if (found == scopes_.end() || found->second.awaitedEchoes > 0) {
    return;
  }
  Scope& scope = found->second;
  scope.awaitedEchoes = scope.reached.size() + 1;
  scope.unanswered = scope.reached;
  for (const NodeId cell : scope.reached) {
    cell_.post().send(cell, frame::CloseScope{id});
  }
  // Members may have scopes of their own, to any depth: the outermost call does all the work.
  closing_.push_back(id);
  if (closing_.size() > 1) {
    return;
  }
  for (std::size_t next = 0; next < closing_.size(); ++next) {  // NOLINT: the list grows
    List<Process, InScope>& members = scopes_.at(closing_[next]).members;
    while (!members.empty()) {
      Process& member = members.front();
      members.pop_front();
      cell_.processes().cancel(member);
    }
    settle(closing_[next]);
  }
  closing_.clear();
}

void Scopes::settle(Id id) {
  for (std::optional<Echo> echo = Echo{cell_.self(), id}; echo;) {
    if (echo->node != cell_.self()) {
      cell_.post().send(echo->node, frame::ScopeClosed{echo->scope});
      return;
    }
    const auto found = scopes_.find(echo->scope);
    if (found == scopes_.end()) {
      throw ProtocolError("an echo for a scope that is not closing");
    }
    if (--found->second.awaitedEchoes > 0) {
      return;
    }
    cell_.scheduler().wakeAll(found->second.waiters);
    echo = found->second.echo;
    scopes_.erase(found);
  }
}

}  // namespace paraml::cellrt
