#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>

#include "host/commands.hpp"
#include "host/repl/directives.hpp"
#include "host/repl/lines.hpp"
#include "host/run.hpp"
#include "lang/front/syntax/typed_text.hpp"

namespace paraml::host {
namespace {

using Stream = interp::StandardStream;

bool canEdit() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 && terminal != nullptr &&
         *terminal != '\0' && std::string_view(terminal) != "dumb";
}

/// Cuts lines into the REPL's inputs. Each is a directive, or ends with a line that completes it.
class InputReader {
 public:
  explicit InputReader(Lines& lines) : lines_(lines) {}

  std::optional<front::Source> next() {
    front::Source source{"stdin", "", lineNumber_};
    std::optional<front::TypedText> typed(std::in_place);
    while (!ended_) {
      const Line line = lines_.read(source.text.empty() ? "> " : "| ");
      ended_ = line.kind == Line::Kind::End;
      lineNumber_ += std::ranges::count(line.text, '\n');
      const bool first = source.text.empty();
      source.text += line.text;
      typed->add(line.text);
      if (line.kind == Line::Kind::Interrupted || typed->isBlank()) {
        remember(source.text);
        source = {source.name, "", lineNumber_};
        typed.emplace();
      } else if ((first && Directives::isDirective(line.text)) || typed->isComplete()) {
        break;
      }
    }
    remember(source.text);
    return source.text.empty() ? std::nullopt : std::optional(source);
  }

 private:
  void remember(const std::string& input) {
    if (const std::string entry = boost::trim_right_copy(input); !entry.empty()) {
      lines_.remember(entry);
    }
  }

  Lines& lines_;
  std::uint32_t lineNumber_ = 1;
  bool ended_ = false;
};

void converse(Session& session, Console& console, Lines& lines) {
  session.frontend().beginConversation();
  InputReader reader(lines);
  Directives directives(session, console);
  while (!session.exitRequested() && !directives.quitRequested()) {
    const std::optional<front::Source> input = reader.next();
    if (!input || session.exitRequested()) {
      return;
    }
    if (Directives::isDirective(input->text)) {
      directives.obey(*input);
    } else {
      directives.evaluate(*input);
    }
  }
}

}  // namespace

int runRepl(const Options& options) {
  Signals signals;
  Run run(options, &signals);
  Console& console = run.console();
  Session& session = run.session();
  if (isatty(STDIN_FILENO) != 0) {
    const cellrt::NodeId count = session.node().shape().cells();
    console.say(Stream::Output,
                fmt::format("paraML {} on {} {}cell{}. End an input with ; or type :help.\n",
                            PARAML_VERSION, count, options.simulated ? "simulated " : "",
                            count == 1 ? "" : "s"));
  }
  converse(session, console, *(canEdit() ? editedLines : plainLines)(session, console, signals));
  Signals::letInterruptKill();
  return run.finish(0);
}

}  // namespace paraml::host
