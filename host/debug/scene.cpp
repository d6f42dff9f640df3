#include "host/debug/scene.hpp"

#include <fmt/core.h>

#include "host/debug/activity_tree.hpp"
#include "lang/front/state.hpp"
#include "lang/front/syntax/scanner.hpp"

namespace paraml::host::debug {
namespace {

using front::Mark;

constexpr std::string_view mainName = "main";

/// As the scanner counts them.
std::vector<std::string_view> linesOf(std::string_view text) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  text.remove_prefix(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return lines;
}

/// The long identifier that starts at a column.
std::string_view nameAt(std::string_view line, std::uint32_t column) {
  const auto continues = [](char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; };
  while (!line.empty() && (continues(line.front()) || --column > 0)) {
    line.remove_prefix(1);
  }
  const auto isSymbol = [](char each) {
    return std::string_view("!%&$#+-/:<=>?@\\~`^|*").find(each) != std::string_view::npos;
  };
  std::size_t end = 0;
  while (end < line.size() && (front::isAlphanumeric(line[end]) || line[end] == '.')) {
    ++end;
  }
  for (const bool isSymbolic = end == 0 || line[end - 1] == '.';
       isSymbolic && end < line.size() && isSymbol(line[end]);) {
    ++end;
  }
  return line.substr(0, end);
}

double seconds(std::int64_t nanoseconds) {
  return std::chrono::duration<double>(cellrt::Time(nanoseconds)).count();
}

}  // namespace

std::string constructOf(const Mark& mark) {
  constexpr std::array names{"val",    "expression", "function", "then", "else",     "case",
                             "handle", "while",      "do",       "call", "operation"};
  const std::string name = names.at(static_cast<std::size_t>(mark.kind));
  return mark.kind == Mark::Kind::Body ? name + " " + mark.function : name;
}

ProcessAddress Scene::main() {
  return {target_.host().self(), target_.host().main().name->id()};
}

ProcessName Scene::nameOf(ProcessAddress process) {
  const ProcessName name = process.id == main().id
                               ? ProcessName(mainName)
                               : cellrt::numberOf(process.id, target_.host().shape());
  addresses_[name] = process;
  return name;
}

ProcessAddress Scene::find(const ProcessName& name) {
  if (name == mainName || name.empty()) {
    return main();
  }
  if (!addresses_.contains(name)) {
    const std::vector<cellrt::NodeId> nodes = target_.nodes();
    const auto ids = target_.askAll(nodes, protocol::Find{name});
    const auto found = std::ranges::find_if(ids, [](const auto& id) { return id.has_value(); });
    if (found == ids.end()) {
      throw Refusal(fmt::format("there is no process {}", name));
    }
    addresses_[name] = {nodes[found - ids.begin()], found->value()};
  }
  return addresses_.at(name);
}

ProcessAddress Scene::mostActive() {
  const std::vector<cellrt::NodeId> nodes = target_.nodes();
  const auto surveys = target_.askAll(nodes, protocol::Survey());
  ProcessAddress chosen = main();
  for (std::size_t index = nodes.size(); index-- > 0;) {
    for (const protocol::Group& group : surveys[index]) {
      if (group.doing == "running" && !group.path.entries.empty()) {
        chosen = {nodes[index], group.first.front()};
        if (group.isMain) {
          return chosen;
        }
      }
    }
  }
  return chosen;
}

Activities Scene::activities() {
  ActivityTree tree(target_, *this);
  for (auto& origins : target_.askAll(target_.machines(), protocol::Origins())) {
    tree.learn(std::move(origins));
  }
  const std::vector<cellrt::NodeId> nodes = target_.nodes();
  const auto surveys = target_.askAll(nodes, protocol::Survey());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const protocol::Group& group : surveys[index]) {
      tree.add(nodes[index], group);
    }
  }
  return tree.finish(members_);
}

std::vector<ProcessName> Scene::members(std::uint32_t activity, std::size_t most) {
  if (activity >= members_.size()) {
    throw Refusal("there is no such activity");
  }
  std::vector<ProcessName> names;
  const std::span all(members_[activity]);
  for (const ProcessAddress& process : all.first(std::min(most, all.size()))) {
    names.push_back(nameOf(process));
  }
  return names;
}

std::string Scene::nodeName(cellrt::NodeId node) {
  return node == target_.host().self() ? "the host" : fmt::format("cell {}", node);
}

std::string Scene::calleeOf(const Mark& mark) {
  const auto& sources = target_.frontend().state().sources;
  const auto source = sources.find(mark.callee.file);
  if (mark.callee.line == 0 || source == sources.end()) {
    return "";
  }
  std::vector<std::string_view>& lines = lines_[source->first];
  if (lines.empty()) {
    lines = linesOf(source->second.text);
  }
  const std::size_t index = mark.callee.line - source->second.firstLine;
  return index < lines.size() ? std::string(nameAt(lines[index], mark.callee.column)) : "";
}

ProcessView Scene::viewOf(ProcessAddress process, const protocol::Examine::Answer& answer) {
  ProcessView view{nameOf(process), nodeName(process.node), answer.doing, {}, answer.deeper, {}};
  for (const protocol::MarkId number : answer.stack) {
    const Mark& mark = target_.table().marks.at(number);
    view.stack.push_back({mark.function.empty() ? "top level" : mark.function,
                          target_.placeOf(mark.position), calleeOf(mark)});
  }
  return view;
}

Profile Scene::profile() {
  const std::vector<Mark>& marks = target_.table().marks;
  std::vector<std::uint64_t> times(marks.size());
  for (const auto& counts : target_.askAll(target_.machines(), protocol::Counts())) {
    std::ranges::transform(counts, times, times.begin(), std::plus());
  }
  // A functor's body has marks for each application.
  std::map<std::pair<Place, std::string>, std::uint64_t> byPlace;
  for (std::size_t index = 0; index < marks.size(); ++index) {
    if (marks[index].isStatement()) {
      byPlace[{target_.placeOf(marks[index].position), constructOf(marks[index])}] += times[index];
    }
  }
  Profile profile;
  for (const auto& [key, count] : byPlace) {
    profile.counts.push_back({.place = key.first, .construct = key.second, .times = count});
  }
  for (const cellrt::NodeId node : target_.host().shape().allNodes()) {
    profile.cells.push_back({.name = nodeName(node)});
  }
  const std::vector<cellrt::NodeId> nodes = target_.nodes();
  const auto loads = target_.askAll(nodes, protocol::Load());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const auto& [busy, elapsed, processes, runnable] = loads[index];
    profile.cells[nodes[index]] = {nodeName(nodes[index]), seconds(busy), processes, runnable};
    profile.seconds = std::max(profile.seconds, seconds(elapsed));
  }
  return profile;
}

}  // namespace paraml::host::debug
