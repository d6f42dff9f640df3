// The page's questions, which are JSON, put to a debugger. page/types.d.ts lists them.
#pragma once

#include <map>

#include "host/debug/debugger.hpp"
#include "host/debug/server_gate.hpp"
#include "host/debug/server_transcript.hpp"

namespace paraml::host::debug {

/// What a page can ask about. It outlives a reload, and so keeps what the page has set.
struct Subject {
  const Options& options;
  Debugger& debugger;
  Transcript& output;
  std::function<void()> announce;  ///< Tells all pages that the state has changed
  std::map<std::string, std::vector<std::uint32_t>> breakpoints;
  bool stopsAtFailures = true;
  std::uint64_t edits = 0;  ///< How often a variable has been set
};

/// Does not throw: a failure is a reply too.
Reply answer(Subject& subject, const std::string& text);

}  // namespace paraml::host::debug
