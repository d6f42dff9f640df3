#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <exception>

#include "host/commands.hpp"

namespace {

using paraml::host::Options;

/// A standard descriptor that is closed would be taken by the next file or socket to be opened.
void fillStandardDescriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) {
      open("/dev/null", O_RDONLY);
    }
  }
}

int run(const Options& options) {
  if (options.dryRun) {
    return paraml::host::showLaunches(options);
  }
  switch (options.command) {
    case Options::Command::Run:
      return options.explored > 0 ? paraml::host::explore(options)
                                  : paraml::host::runScript(options);
    case Options::Command::Scale:
      return paraml::host::scale(options);
    case Options::Command::Debug:
      return paraml::host::debugScript(options);
    case Options::Command::Check:
      return paraml::host::checkScript(options);
    case Options::Command::Agent:
      return paraml::host::runAgent(options);
    case Options::Command::Cell:
      paraml::host::runCell(options);
    case Options::Command::Repl:
      break;
  }
  return paraml::host::runRepl(options);
}

}  // namespace

int main(int count, char** words) {
  fillStandardDescriptors();
  try {
    const auto parsed = paraml::host::parseCommandLine({words + 1, words + count});
    const int* status = std::get_if<int>(&parsed);
    return status != nullptr ? *status : run(std::get<Options>(parsed));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "paraml: %s\n", error.what());
    return paraml::host::failureStatus;
  }
}
