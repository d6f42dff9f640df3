// The user's breakpoints, which are lines, and the marks that they stand for in one run.
#pragma once

#include "host/debug/target.hpp"

namespace paraml::host::debug {

class Breakpoints {
 public:
  /// As Debugger::setBreakpoints.
  std::vector<std::uint32_t> set(Target& target, const std::string& file,
                                 const std::vector<std::uint32_t>& lines);
  std::set<protocol::MarkId> marks(Target& target) const;

 private:
  std::map<std::string, std::set<std::uint32_t>> lines_;
};

std::vector<SourceText> sourcesOf(Target& target);

}  // namespace paraml::host::debug
