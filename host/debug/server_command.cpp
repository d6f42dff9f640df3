// `paraml debug`: joins a debugger to the server of its page.
#include <fmt/format.h>

#include "host/commands.hpp"
#include "host/debug/l_debugger.hpp"
#include "host/debug/server.hpp"
#include "host/debug/server_answers.hpp"
#include "host/l_program.hpp"

namespace paraml::host {

int debugScript(const Options& options) {
  using debug::State;

  debug::Transcript output;
  std::unique_ptr<debug::Debugger> debugger;
  std::optional<debug::Subject> subject;
  std::optional<debug::Server> server;
  bool invited = false;

  // There is nothing to see of a program that fails before its first statement.
  const auto changed = [&](const State& state) {
    if (!invited && state.kind == State::Kind::Ended && state.status != 0) {
      debugger->quit();
    } else if (!invited && state.kind != State::Kind::Running) {
      invited = true;
      fmt::print(stderr, "The debugger is at {}\nClose that page, or press Ctrl-C, to end it.\n",
                 server->address());
    }
    server->announce();
  };
  const auto printed = [&](bool isError, std::string_view text) {
    output.append(isError, text);
    server->announce();
  };
  debugger = isLProgram(options.program()) ? debug::makeLDebugger(options, {changed, printed})
                                           : debug::makeMlDebugger(options, {changed, printed});
  subject.emplace(debug::Subject{options, *debugger, output, [&] { server->announce(); }});
  server.emplace(
      options.port,
      debug::Server::Client{
          .answer = [&](const std::string& question) { return answer(*subject, question); },
          .abandoned = [&] { debugger->quit(); }});
  return debugger->run();
}

}  // namespace paraml::host
