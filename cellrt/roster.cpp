#include "cellrt/roster.hpp"

#include <fmt/core.h>

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

/// A cell whose replacements keep dying as they start is given up.
constexpr unsigned mostFailedStarts = 3;

constexpr std::size_t mostDeathsKept = 8;

}  // namespace

bool Roster::isAlive(NodeId node) const {
  const auto found = entries_.find(node);
  return found == entries_.end() || found->second.news.state == State::Alive;
}

bool Roster::isGone(NodeId cell) const {
  return !isAlive(cell) && entries_.at(cell).news.state == State::Gone;
}

bool Roster::isLinked(NodeId cell) const {
  return isAlive(cell) || entries_.at(cell).news.state == State::Joining;
}

std::vector<NodeId> Roster::aliveCells() const {
  std::vector<NodeId> cells = cell_.shape().allNodes();
  std::erase_if(cells, [&](NodeId node) { return node == cell_.shape().host() || !isAlive(node); });
  return cells;
}

bool Roster::settled() const {
  return std::ranges::all_of(entries_, [](const auto& each) {
    const State state = each.second.news.state;
    return state == State::Alive || state == State::Gone;
  });
}

bool Roster::awaitAnyCell(Process& process) {
  if (entries_.size() < cell_.shape().cells() || settled() || !aliveCells().empty()) {
    return false;
  }
  Scheduler::wakeWith(process, waiters_);
  return true;
}

void Roster::lose(NodeId cell, const std::string& reason) {
  if (!isLinked(cell)) {
    return;
  }
  const std::string death = fmt::format("cell {} died ({})", cell, reason);
  if (!cell_.options().simulated) {
    cell_.supervisor().writeLines(interp::StandardStream::Error, "paraml: " + death + "\n");
  }
  if (deaths_.size() == mostDeathsKept) {
    deaths_.erase(deaths_.begin());
  }
  deaths_.push_back(death);

  const auto known = entries_.find(cell);
  announce({.cell = cell,
            .incarnation = known != entries_.end() ? known->second.news.incarnation : 0,
            .state = State::Lost});
  for (auto& [other, entry] : entries_) {
    if (entry.unaware.erase(cell) > 0 && entry.unaware.empty()) {
      advance(other);
    }
  }
}

void Roster::receive(NodeId from, const frame::News& news) {
  if (from != cell_.shape().host() || news.cell >= cell_.shape().cells()) {
    throw ProtocolError("news that is not the host's, or is of no cell");
  }
  if (news.cell != cell_.self()) {
    apply(news);
  }
  if (news.state == State::Lost || news.state == State::Joining) {
    cell_.post().send(from, frame::Heard{{}, news.cell, news.incarnation, news.state});
  }
}

void Roster::receive(NodeId from, const frame::Heard& heard) {
  const auto found = entries_.find(heard.cell);
  if (found == entries_.end()) {
    return;
  }
  Entry& entry = found->second;
  const bool current =
      heard.incarnation == entry.news.incarnation && heard.state == entry.news.state;
  if (current && entry.unaware.erase(from) > 0 && entry.unaware.empty()) {
    advance(heard.cell);
  }
}

/// A new cell hears only the present state of the others, so any state may follow any other.
void Roster::apply(const frame::News& news) {
  const NodeId cell = news.cell;
  const bool wasLinked = isLinked(cell);
  const bool isNext = std::exchange(entries_[cell].news, news).incarnation != news.incarnation;
  if (wasLinked && (isNext || !isLinked(cell))) {
    unlink(cell, isLinked(cell) ? news.incarnation - 1 : news.incarnation);
  }
  if (isNext && isLinked(cell)) {
    cell_.network().rejoin(cell, news.incarnation, {news.machine, news.pid});
    cell_.post().forget(cell);
  }
  if (news.state == State::Alive) {
    cell_.names().regain(cell);
  }
  cell_.placement().setAlive(cell, news.state == State::Alive);
  cell_.deadlock().disturb();
  cell_.scheduler().wakeAll(waiters_);
}

void Roster::unlink(NodeId cell, Incarnation incarnation) {
  cell_.network().cut(cell);
  cell_.post().forget(cell);
  cell_.relay().lose(cell);
  cell_.output().lose(cell);
  cell_.sharing().lose(cell);
  cell_.ending().lose(cell);
  cell_.census().lose(cell);
  cell_.names().lose(cell, incarnation);
  cell_.processes().lose(cell);
  cell_.flow().lose();
  cell_.forms().lose(cell);
  cell_.meetings().lose(cell);
  cell_.scopes().lose(cell);
}

void Roster::announce(const frame::News& news) {
  apply(news);
  Entry& entry = entries_.at(news.cell);
  entry.unaware.clear();
  const bool awaited = news.state == State::Lost || news.state == State::Joining;
  if (news.state == State::Joining) {
    for (const auto& [other, its] : entries_) {
      if (other != news.cell) {
        cell_.post().send(news.cell, its.news);
      }
    }
  }
  for (NodeId cell = 0; cell < cell_.shape().cells(); ++cell) {
    if (isLinked(cell)) {
      cell_.post().send(cell, news);
      if (awaited) {
        entry.unaware.insert(cell);
      }
    }
  }
  if (awaited && entry.unaware.empty()) {
    advance(news.cell);
  }
}

/// Every node has heard of the cell's state.
void Roster::advance(NodeId cell) {
  Entry& entry = entries_.at(cell);
  if (entry.news.state == State::Lost) {
    replace(cell);
    return;
  }
  entry.failedStarts = 0;
  frame::News news = entry.news;
  news.state = State::Alive;
  announce(news);
}

void Roster::replace(NodeId cell) {
  Entry& entry = entries_.at(cell);
  const Incarnation next = entry.news.incarnation + 1;
  const bool wanted = !cell_.ending().begun() && entry.failedStarts++ < mostFailedStarts &&
                      next < mostIncarnations(cell_.shape().nodes());
  if (const auto location = wanted ? cell_.network().replace(cell, next) : std::nullopt) {
    announce({{}, cell, next, State::Joining, location->machine, location->pid});
  } else {
    announce({.cell = cell, .incarnation = entry.news.incarnation, .state = State::Gone});
  }
}

}  // namespace paraml::cellrt
