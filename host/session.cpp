#include "host/session.hpp"

#include "host/debug/l_link.hpp"
#include "host/descriptor.hpp"
#include "host/gc_stats.hpp"
#include "host/l_program.hpp"
#include "host/onlooker.hpp"
#include "host/value_printer.hpp"
#include "lang/front/state.hpp"
#include "lang/support/deep_stack.hpp"
#include "lang/support/files.hpp"
#include "stdlib/image.hpp"

namespace paraml::host {
namespace {

using Stream = interp::StandardStream;
using interp::PrimitiveCall;

Session& sessionOf(const PrimitiveCall& call) {
  return static_cast<Session&>(cellrt::Process::of(call).cell.supervisor());
}

gc::Word bindingSet(PrimitiveCall& call) {
  sessionOf(call).bindings().set(*call.heap, call.integer(0), call.value(1));
  return gc::Value().bits();
}

gc::Word bindingSetRaw(PrimitiveCall& call) {
  sessionOf(call).bindings().setRaw(call.integer(0), call.arguments[1]);
  return gc::Value().bits();
}

gc::Word bindingGet(PrimitiveCall& call) {
  return sessionOf(call).bindings().get(call.integer(0));
}

gc::Word useBegin(PrimitiveCall& call) {
  return sessionOf(call).usingFile().begin(call);
}

gc::Word useOutcome(PrimitiveCall& call) {
  return sessionOf(call).usingFile().takeOutcome(call);
}

gc::Word reportError(PrimitiveCall& call) {
  sessionOf(call).report(reportedError(call));
  return gc::Value().bits();
}

gc::Word lDebuggerTake(PrimitiveCall& call) {
  debug::LLink* link = sessionOf(call).lLink;
  return link != nullptr ? link->take(call) : call.heap->makeString("quit").bits();
}

gc::Word lDebuggerGive(PrimitiveCall& call) {
  debug::LLink* link = sessionOf(call).lLink;
  return link != nullptr ? link->give(call) : gc::Value().bits();
}

interp::PrimitiveTable hostPrimitives(Onlooker* onlooker) {
  interp::PrimitiveTable table{{"binding_set", bindingSet}, {"binding_set_raw", bindingSetRaw},
                               {"binding_get", bindingGet}, {"report_error", reportError},
                               {"use_begin", useBegin},     {"use_outcome", useOutcome}};
  table.insert({{"l_debugger_take", lDebuggerTake}, {"l_debugger_give", lDebuggerGive}});
  cellrt::addPrimitives(table);
  if (onlooker != nullptr) {
    onlooker->addPrimitives(table);
  }
  return table;
}

/// For a debugger, this also has the front end mark all that it compiles from now on.
lang::CompilerOptions compilerOptions(lang::CompilerOptions options, front::Frontend& frontend,
                                      Onlooker* onlooker) {
  front::Frontend::State& state = frontend.state();
  const core::VariableId firstOfProgram{state.context.variables};
  if (onlooker != nullptr || std::ranges::count(options.disabled, "program") > 0) {
    options.unoptimisedFrom = firstOfProgram;
  }
  if (onlooker != nullptr) {
    state.marks = &onlooker->marks();
    state.marks->firstOfProgram = firstOfProgram;
  }
  return options;
}

interp::MachineOptions machineOptions(const Options& options, Onlooker* onlooker) {
  interp::MachineOptions machine = options.machineOptions();
  machine.inspector = onlooker != nullptr ? &onlooker->inspector() : nullptr;
  return machine;
}

}  // namespace

Session::Session(const Options& options, Console& console, cellrt::Network& network,
                 Signals* signals, Onlooker* onlooker)
    : options_(options),
      interactive_(options.command == Options::Command::Repl),
      console_(console),
      signals_(signals),
      onlooker_(onlooker),
      frontend_(stdlib::image(), options.pathVariables),
      compiler_(frontend_, compilerOptions(options.compiler, frontend_, onlooker), stdlib::code()),
      machine_(machineOptions(options, onlooker), hostPrimitives(onlooker)),
      cell_(options.cellOptions(options.shape.host()), machine_, network, this) {
  machine_.heap().onExhaustion(
      [this](std::string_view message) { console_.say(Stream::Error, message); });
}

Session::~Session() {
  try {
    console_.flush(true);
  } catch (const std::system_error& error) {
    fmt::print(stderr, "paraml: {}\n", error.what());
  }
}

bool Session::evaluate(std::span<const front::Source> sources) {
  bool completed = false;
  onDeepStack([&] { completed = frontend_.load(sources, *this); });
  return completed;
}

bool Session::evaluateInput(const front::Source& source) {
  cell_.scopes().enter(cell_.main());
  aborted_ = false;
  const bool completed = evaluate({&source, 1});
  const bool cancelled = signals_->takeInterrupt() && !completed;
  cell_.scopes().exit(cell_.main(), cancelled || (aborted_ && !exitRequested()));
  if (cancelled) {
    // The last of their output then comes before the prompt. A second Ctrl-C ends the wait.
    await([&] { return !cell_.scopes().anyClosing(); });
    signals_->takeInterrupt();
    console_.say(Stream::Error, console_.columns() ? "\nInterrupted.\n" : "Interrupted.\n");
  }
  return !cancelled;
}

void Session::await(const std::function<bool()>& done, std::optional<int> input) {
  console_.flush(true);
  serveUntil([&] { return exitRequested() || interrupted() || done(); }, input);
}

int Session::finish(int status) {
  const std::optional<cellrt::frame::Exit>& request = cell_.ending().request();
  cell_.ending().begin(!request || request->runActions);
  serveUntil([&] { return cell_.ending().done(); });
  if (options_.gcStats) {
    console_.say(Stream::Error, describeCollections("the host", machine_.heap().statistics()));
  }
  console_.flush(true);
  status = request ? static_cast<int>(request->status) : status;
  return status == 0 && cell_.ending().lostOutput() ? failureStatus : status;
}

void Session::writeMain(Stream stream, std::string_view text) {
  console_.writeMain(stream, text);
}

void Session::writeLines(Stream stream, std::string_view text) {
  console_.writeLines(stream, text);
}

void Session::flush(bool everything) {
  console_.flush(everything);
}

void Session::report(const front::Diagnostic& diagnostic) {
  console_.say(Stream::Error, front::render(diagnostic, console_.coloursErrors()));
}

bool Session::run(const front::Input& input) {
  if (interrupted()) {
    return false;
  }
  using Shown = std::span<const core::VariableId>;
  std::span<const core::Declaration* const> rest = input.declarations;
  // What a declaration loads by `use` must find that all code compiled so far has run.
  for (; input.reentrant && rest.size() > 1; rest = rest.subspan(1)) {
    if (!rest.front()->onDemand) {
      lang::CompiledInput first = compiler_.compile(rest.first(1), {}, true);
      if (!execute(first)) {
        return false;
      }
    }
  }
  lang::CompiledInput compiled = compiler_.compile(
      rest, interactive_ ? Shown(input.shown) : Shown(), interactive_ || input.moreFollows);
  if (!execute(compiled)) {
    return false;
  }
  if (interactive_) {
    const auto bitsOf = [&](core::VariableId shown) {
      return bindings_.get(compiled.slots.at(shown));
    };
    console_.startLine();
    console_.say(Stream::Output,
                 describeInput(frontend_, cell_.shape(), input, bitsOf, console_.columns()));
  }
  if (signals_ != nullptr && cell_.mainDepth() == 0) {
    // Ctrl-C in a later phrase spares the processes of this one.
    cell_.scopes().exit(cell_.main(), false);
    cell_.scopes().enter(cell_.main());
  }
  return true;
}

bool Session::execute(lang::CompiledInput& compiled) {
  const interp::LoadedUnit* last = nullptr;
  for (code::Unit& unit : compiled.units) {
    last = &machine_.code().load(std::move(unit));
  }
  if (onlooker_ != nullptr) {
    onlooker_->noteCode();
  }
  const std::size_t outer = cell_.mainDepth();
  cell_.startMain(last->statics.at(compiled.entry));
  while (cell_.mainDepth() > outer) {
    if (interrupted()) {
      cell_.abortMain();
      break;
    }
    using_.allowed = true;
    serveUntil([&] { return cell_.mainDepth() <= outer || using_.wanted || interrupted(); });
    using_.allowed = false;
    if (using_.wanted) {
      loadWanted();
    }
  }

  const cellrt::MainEnd& end = cell_.mainEnd();
  if (end.kind == cellrt::MainEnd::Kind::Returned) {
    return true;
  }
  compiler_.abandon();
  aborted_ = aborted_ || end.kind == cellrt::MainEnd::Kind::Exited;
  if (end.kind == cellrt::MainEnd::Kind::Raised && outer > 0) {
    using_.outcome = Using::Outcome::Raised;
    using_.exception = gc::Root(machine_.heap(), end.value.get());
    using_.text = end.origin;
  } else if (end.kind == cellrt::MainEnd::Kind::Raised) {
    console_.say(Stream::Error,
                 "uncaught exception " + describeRaise(end.value.get(), end.origin) + "\n");
  }
  return false;
}

/// Loads the file for which the main process waits.
void Session::loadWanted() {
  front::Source source{frontend_.locate(*std::exchange(using_.wanted, {}), using_.folder)};
  try {
    source.text = readSource(source.name);
  } catch (const std::runtime_error& failure) {
    using_.outcome = Using::Outcome::Unreadable;
    using_.text = failure.what();
  }
  if (using_.outcome == Using::Outcome::Pending) {
    const bool loaded = frontend_.load({&source, 1}, *this);
    if (using_.outcome == Using::Outcome::Pending) {
      using_.outcome = loaded ? Using::Outcome::Loaded : Using::Outcome::Rejected;
    }
  }
  cell_.wakeMain();
  if (cell_.mainDepth() == 0) {
    using_.outcome = Using::Outcome::Pending;
  }
}

void Session::serveUntil(const std::function<bool()>& done, std::optional<int> input) {
  std::vector<int> watched;
  if (input) {
    watched.push_back(*input);
  }
  if (signals_ != nullptr) {
    watched.push_back(signals_->descriptor());
  }
  while (true) {
    cell_.step();
    if (cell_.idle()) {
      console_.flush(false);
    } else {
      console_.flushIfDue();
    }
    if (signals_ != nullptr) {
      signals_->rearm();
    }
    if (done()) {
      return;
    }
    cell_.wait(watched);
  }
}

std::string Session::describeRaise(gc::Value exception, const std::string& origin) {
  std::string text;
  onDeepStack([&] { text = describeException(frontend_, cell_.shape(), exception); });
  // The lines of a deadlock are for reading, which a string with escapes is not.
  const std::string& deadlock = cell_.deadlock().text();
  if (text.starts_with("Deadlock \"") && exception.field(2).text() == deadlock) {
    text = "Deadlock: " + deadlock;
  }
  return origin.empty() ? text : fmt::format("{}\n  raised at {}", text, origin);
}

}  // namespace paraml::host
