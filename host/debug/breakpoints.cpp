#include "host/debug/breakpoints.hpp"

namespace paraml::host::debug {
namespace {

using front::Mark;
using protocol::MarkId;

/// By file and line.
using Statements = std::map<std::string, std::map<std::uint32_t, std::vector<MarkId>>>;

Statements statementsOf(Target& target) {
  Statements statements;
  const std::vector<Mark>& marks = target.table().marks;
  for (MarkId number = 0; number < marks.size(); ++number) {
    if (marks[number].isStatement()) {
      const Place place = target.placeOf(marks[number].position);
      statements[place.file][place.line].push_back(number);
    }
  }
  return statements;
}

bool isBranch(const Mark& mark) {
  return mark.kind >= Mark::Kind::Then && mark.kind <= Mark::Kind::Handler;
}

/// Whether control can come to a statement without passing the first on its line. So a line is one
/// stop each time that it is entered.
bool entersLine(const Mark& mark, const Mark& first) {
  return mark.position.column == first.position.column || mark.kind == Mark::Kind::Body ||
         (isBranch(mark) && isBranch(first) && mark.within == first.within);
}

}  // namespace

std::vector<std::uint32_t> Breakpoints::set(Target& target, const std::string& file,
                                            const std::vector<std::uint32_t>& lines) {
  const Statements statements = statementsOf(target);
  std::set<std::uint32_t> settled;
  if (const auto known = statements.find(file); known != statements.end()) {
    for (const std::uint32_t line : lines) {
      if (const auto next = known->second.lower_bound(line); next != known->second.end()) {
        settled.insert(next->first);
      }
    }
  }
  lines_[file] = settled;
  return {settled.begin(), settled.end()};
}

std::set<MarkId> Breakpoints::marks(Target& target) const {
  const std::vector<Mark>& all = target.table().marks;
  Statements statements = lines_.empty() ? Statements() : statementsOf(target);
  std::set<MarkId> armed;
  for (const auto& [file, lines] : lines_) {
    for (const std::uint32_t line : lines) {
      const std::vector<MarkId>& numbers = statements[file][line];
      const auto first = std::ranges::min_element(
          numbers, {}, [&](MarkId number) { return all[number].position.column; });
      std::ranges::copy_if(numbers, std::inserter(armed, armed.end()),
                           [&](MarkId number) { return entersLine(all[number], all[*first]); });
    }
  }
  return armed;
}

std::vector<SourceText> sourcesOf(Target& target) {
  Statements statements = statementsOf(target);
  std::vector<SourceText> sources;
  for (auto& [name, text] : target.frontend().texts()) {
    SourceText& source = sources.emplace_back(SourceText{name, std::move(text), {}});
    for (const auto& [line, marks] : statements[name]) {
      source.lines.push_back(line);
    }
  }
  return sources;
}

}  // namespace paraml::host::debug
