#include "cellrt/explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

using Group = frame::Explanation::Group;

/// Of the lines of each kind, and of the numbers in a list.
constexpr std::size_t mostLines = 20;
constexpr std::size_t mostListed = 4;

/// "1, 2, 3, 4 and 7 more", from at least the first few of `count`.
template <class Item>
std::string listOf(const std::vector<Item>& items, std::size_t count) {
  const std::span<const Item> shown(items.data(), std::min(items.size(), mostListed));
  const std::string text = fmt::format("{}", fmt::join(shown, ", "));
  return count > shown.size() ? fmt::format("{} and {} more", text, count - shown.size()) : text;
}

/// The innermost place in the program's own text.
std::string placeOf(const Process& process) {
  std::optional<interp::Trace> trace;
  if (process.fiber) {
    process.fiber->visitPositions([&](interp::CodePosition position) {
      if (trace) {
        return trace->addCaller(position) && !trace->reachesProgram();
      }
      return !trace.emplace(position).reachesProgram();
    });
  }
  const std::string lines = trace ? trace->describe() : "";
  return lines.substr(0, lines.find('\n'));
}

/// For each process that waits for the ends of others, which those are.
std::map<const Process*, std::vector<std::string>> awaitedEnds(Cell& cell) {
  std::map<const Process*, std::vector<std::string>> ends;
  for (const Name* name : cell.names().all(NameKind::Process)) {
    for (const Wait& wait : static_cast<const ProcessName*>(name)->waiters) {
      ends[wait.process].push_back(numberOf(name->id(), cell.shape()));
    }
  }
  return ends;
}

std::string listOfEnds(const std::vector<std::string>& ends) {
  if (ends.empty()) {
    return "";
  }
  return (ends.size() > 1 ? "processes " : "process ") + listOf(ends, ends.size());
}

std::string describeMeeting(const PointName& point) {
  std::vector<std::uint64_t> missing;
  for (std::uint64_t party = 0; party < point.parties && missing.size() < mostListed; ++party) {
    if (!point.arrivals.contains(party)) {
      missing.push_back(party);
    }
  }
  return fmt::format("a meeting of {} lacks {} {}", point.parties,
                     missing.size() == 1 ? "party" : "parties",
                     listOf(missing, point.parties - point.arrivals.size()));
}

/// The groups of all nodes that wait alike.
struct Line {
  const Group* first = nullptr;
  std::uint64_t count = 0;
  std::vector<NodeId> nodes;

  std::string describe(const Shape& shape) const {
    const std::string place = first->place.empty() ? "" : ", at " + first->place;
    const bool onHost = nodes[0] == shape.host();
    const std::string where =
        onHost ? "the host" : (nodes.size() > 1 ? "cells " : "cell ") + listOf(nodes, nodes.size());
    if (count > 1) {
      return fmt::format("{} processes on {} wait {}{}", count, where,
                         cellrt::describe(first->awaited), place);
    }
    std::string who = fmt::format("process {} on {}", numberOf(first->process, shape), where);
    if (first->isMain) {
      who = onHost ? "the main program" : "an exit action on " + where;
    }
    std::string what(cellrt::describe(first->awaited));
    if (!first->ends.empty()) {
      what =
          (first->awaited == Awaited::End ? "" : what + " or ") + "for the end of " + first->ends;
    }
    return fmt::format("{} waits {}{}", who, what, place);
  }
};

/// The host's come first.
std::vector<Line> linesOf(const std::map<NodeId, frame::Explanation>& explanations, NodeId host) {
  std::vector<Line> lines;
  std::map<std::pair<Awaited, std::string_view>, std::size_t> known;
  for (const Group& group : explanations.at(host).groups) {
    lines.push_back({&group, group.count, {host}});
  }
  for (const auto& [node, explanation] : explanations) {
    for (const Group& group : node != host ? explanation.groups : std::span<const Group>()) {
      const auto [found, isNew] = known.try_emplace({group.awaited, group.place}, lines.size());
      Line& line = isNew ? lines.emplace_back(Line{&group}) : lines[found->second];
      line.count += group.count;
      line.nodes.push_back(node);
    }
  }
  return lines;
}

void addLines(std::string& text, const std::vector<std::string>& lines) {
  for (std::size_t index = 0; index < std::min(lines.size(), mostLines); ++index) {
    text += "\n  " + boost::replace_all_copy(lines[index], "\n", "\n  ");
  }
  if (lines.size() > mostLines) {
    text += fmt::format("\n  and {} more such lines", lines.size() - mostLines);
  }
}

}  // namespace

std::string_view describe(Awaited awaited) {
  switch (awaited) {
    case Awaited::Mail:
      return "for mail";
    case Awaited::End:
      return "for the end of a process";
    case Awaited::Meeting:
      return "at a meeting point";
    case Awaited::Room:
      return "for room in a mailbox";
    case Awaited::Scope:
      return "for a scope to close";
    case Awaited::Other:
      break;
  }
  return "for ever";
}

std::string endsAwaitedBy(Cell& cell, const Process& process) {
  return listOfEnds(awaitedEnds(cell)[&process]);
}

frame::Explanation explainWaits(Cell& cell) {
  frame::Explanation explanation;
  auto ends = awaitedEnds(cell);
  std::map<std::tuple<bool, Awaited, std::string>, std::size_t> known;
  for (const Process& process : cell.processes().all()) {
    const bool isMain = process.role == Process::Role::Main;
    if (isMain && !process.fiber) {
      continue;
    }
    std::string place = placeOf(process);
    const auto [found, isNew] =
        known.try_emplace({isMain, process.awaits, place}, explanation.groups.size());
    if (isNew) {
      explanation.groups.push_back({.process = process.name->id(),
                                    .isMain = isMain,
                                    .awaited = process.awaits,
                                    .ends = listOfEnds(ends[&process]),
                                    .place = std::move(place)});
    }
    ++explanation.groups[found->second].count;
  }
  for (const Name* name : cell.names().all(NameKind::Point)) {
    const auto& point = static_cast<const PointName&>(*name);
    if (!point.arrivals.empty() && explanation.meetings.size() < mostLines) {
      explanation.meetings.push_back(describeMeeting(point));
    }
  }
  return explanation;
}

std::string describeDeadlock(const Shape& shape,
                             const std::map<NodeId, frame::Explanation>& explanations,
                             const std::multimap<NodeId, std::string>& failures,
                             const std::vector<std::string>& deaths) {
  std::vector<std::string> waits;
  for (const Line& line : linesOf(explanations, shape.host())) {
    waits.push_back(line.describe(shape));
  }
  std::vector<std::string> meetings;
  for (const auto& [node, explanation] : explanations) {
    meetings.insert(meetings.end(), explanation.meetings.begin(), explanation.meetings.end());
  }
  std::vector<std::string> failed;
  for (const auto& [cell, failure] : failures) {
    failed.push_back(fmt::format("a process on cell {} has failed: {}", cell, failure));
  }
  std::string text = "every process waits, and nothing can wake any";
  addLines(text, waits);
  addLines(text, meetings);
  addLines(text, failed);
  addLines(text, deaths);
  return text;
}

}  // namespace paraml::cellrt
