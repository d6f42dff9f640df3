#include "host/commands.hpp"
#include "host/l_program.hpp"
#include "host/run.hpp"
#include "lang/support/deep_stack.hpp"
#include "stdlib/image.hpp"

namespace paraml::host {
namespace {

/// The library checks a program in L, for which it needs no cell.
bool checkL(const Options& options) {
  Options alone{.command = Options::Command::Check, .files = options.files};
  alone.shape = squarestShape(1);
  settleLProgram({}, alone);
  return Run(alone).runFiles(sourcesOf(alone)) == 0;
}

/// Shows the errors, if there are any, and otherwise the warnings if they are wanted.
bool check(const Options& options, std::span<const front::Source> sources, bool showsWarnings) {
  if (isLProgram(options.program())) {
    return checkL(options);
  }
  front::Frontend frontend(stdlib::image(), options.pathVariables);
  std::vector<front::Diagnostic> diagnostics;
  bool passed = false;
  onDeepStack([&] { passed = frontend.check(sources, diagnostics); });
  if (passed && !showsWarnings) {
    return true;
  }
  Console console;
  for (const front::Diagnostic& diagnostic : diagnostics) {
    console.say(Console::Stream::Error, front::render(diagnostic, console.coloursErrors()));
  }
  return passed;
}

}  // namespace

int runScript(const Options& options) {
  const std::vector<front::Source> sources = sourcesOf(options);
  // A slip of the pen should not cost a wait in the queue.
  if (options.cluster && options.cluster->queues() && !check(options, sources, false)) {
    return failureStatus;
  }
  return Run(options).runFiles(sources);
}

int checkScript(const Options& options) {
  return check(options, sourcesOf(options), true) ? 0 : failureStatus;
}

}  // namespace paraml::host
