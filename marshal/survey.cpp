#include "marshal/survey.hpp"

#include "marshal/remembered.hpp"

namespace paraml::marshal {

using gc::Header;
using gc::Value;

namespace {

/// A quick look, from the last object back, that may err only by giving true.
bool mayHaveFixedPart(std::span<const Visited> visited) {
  constexpr std::uint32_t notFixed = UINT32_MAX;
  std::vector<std::uint32_t> bytes(visited.size());  // At least those first reached through each
  for (std::size_t number = visited.size(); number-- > 0;) {
    const auto& [object, header] = visited[number];
    bool fixed = isFixed(header);
    std::size_t sum = bytesOf(header);
    for (std::size_t field = 0; fixed && field < header.scanned(); ++field) {
      const Value next = object.field(field);
      if (!next.isImmediate() && (next.header().bits() & Header::presentBit) == 0) {
        const std::uint32_t below = bytes[next.header().bits() / 2];
        fixed = below != notFixed;
        sum += below;
      }
    }
    if (fixed && sum >= Remembered::leastBytes) {
      return true;
    }
    bytes[number] = fixed ? sum : notFixed;
  }
  return false;
}

}  // namespace

/// Repeats the walk, and judges each object after all that it leads to. One on a cycle meets an
/// object that has not been judged, and so counts as mutable.
std::vector<Value> fixedParts(std::span<const Visited> visited) {
  if (!mayHaveFixedPart(visited)) {
    return {};
  }
  struct Step {
    std::size_t number = 0;
    std::size_t field = 0;
    std::size_t bytes = 0;  ///< Of the objects that were first reached through this one
    std::size_t earlierParts = 0;
    bool fixed = false;
  };
  std::vector<Value> parts;
  std::vector<bool> judgedFixed(visited.size());
  std::vector<Step> path;
  std::size_t entered = 0;
  const auto enter = [&] {
    const Header header = visited[entered].header;
    path.push_back({entered++, 0, bytesOf(header), parts.size(), isFixed(header)});
  };

  enter();
  while (!path.empty()) {
    Step& step = path.back();
    const Visited& current = visited[step.number];
    if (step.field < current.header.scanned()) {
      const Value next = current.object.field(step.field++);
      if (next.isImmediate() || (next.header().bits() & Header::presentBit) != 0) {
        continue;
      }
      const std::size_t number = next.header().bits() / 2;
      if (number == entered) {
        enter();
      } else {
        step.fixed = step.fixed && judgedFixed[number];
      }
      continue;
    }

    const Step done = step;
    path.pop_back();
    judgedFixed[done.number] = done.fixed;
    if (done.fixed && done.bytes >= Remembered::leastBytes) {
      parts.resize(done.earlierParts);
      parts.push_back(current.object);
    }
    if (!path.empty()) {
      path.back().bytes += done.bytes;
      path.back().fixed = path.back().fixed && done.fixed;
    }
  }
  return parts;
}

}  // namespace paraml::marshal
