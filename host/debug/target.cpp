#include "host/debug/target.hpp"

#include <fmt/core.h>

#include "cellrt/system.hpp"
#include "host/debug/encoding.hpp"

namespace paraml::host::debug {
namespace {

using protocol::Hit;
using protocol::Report;
using Cause = State::Cause;

constexpr cellrt::Time patience = std::chrono::milliseconds(100);

Options forDebugging(Options options) {
  options.engine = interp::EngineKind::Interpreter;
  options.servesDebugger = true;
  options.detail = cellrt::Detail::Nothing;
  return options;
}

}  // namespace

Target::Target(const Options& options, Controller& controller)
    : controller_(controller), simulated_(options.simulated.has_value()) {
  run_.emplace(forDebugging(options), nullptr, static_cast<Onlooker*>(this));
  if (cellsStarted_) {
    greetCells();
  }
}

Target::~Target() {
  agent_.dropRoots();
  link_->dropHeld();
}

int Target::run(std::span<const front::Source> sources) {
  const int status = run_->runFiles(sources);
  halt();
  return status;
}

cellrt::Network& Target::interpose(cellrt::Network& network) {
  return link_.emplace(network, static_cast<Link::Owner&>(*this), simulated_);
}

void Target::addPrimitives(interp::PrimitiveTable& table) {
  Agent::addPrimitives(table);
  if (simulated_) {
    watchEffects(table);
  }
}

void Target::greetCells() {
  cellsStarted_ = true;
  // A cluster's cells start before there is a run to speak of.
  for (NodeId cell = 0; run_ && !simulated_ && cell < host().shape().cells(); ++cell) {
    noteReplacement(cell);
  }
}

void Target::noteReplacement(NodeId cell) {
  if (!simulated_) {
    cells_.insert(cell);
    tell({cell}, orders_);
    tell({cell}, protocol::Resume{link_->paused().count()});
  }
}

void Target::noteLoss(NodeId cell) {
  std::erase_if(unshown_, [&](const Hit& hit) { return hit.node == cell; });
  cells_.erase(cell);
  halted_.erase(cell);
}

cellrt::Cell* Target::cellOf(NodeId node) {
  if (node == host().self()) {
    return &host();
  }
  return simulated_ ? run_->simulator()->cell(node) : nullptr;
}

std::vector<Target::NodeId> Target::nodes() {
  std::vector<NodeId> all = host().shape().allNodes();
  std::erase_if(all,
                [&](NodeId node) { return cellOf(node) == nullptr && !cells_.contains(node); });
  return all;
}

std::vector<Target::NodeId> Target::machines() {
  return simulated_ ? std::vector{host().self()} : nodes();
}

Place Target::placeOf(const core::Position& position) {
  return {frontend().file(position.file).name, position.line, position.column};
}

void Target::print(interp::StandardStream stream, std::string_view text) {
  console().writeLines(stream, text);
}

void Target::obey(const protocol::Orders& orders) {
  orders_ = orders;
  agent_.obey(orders);
  tell(cells_, orders);
}

// Messages

void Target::tell(const std::set<NodeId>& cells, const protocol::Request& request) {
  if (!cells.empty()) {
    link_->tell(std::vector(cells.begin(), cells.end()), encode(request));
  }
}

void Target::hear(NodeId from, std::string_view message) {
  const auto kind = static_cast<Report>(message.back());
  message.remove_suffix(1);
  if (kind == Report::Output || kind == Report::Errors) {
    print(kind == Report::Output ? interp::StandardStream::Output : interp::StandardStream::Error,
          message);
  } else if (kind == Report::Alert) {
    alerted_ = true;
  } else if (kind == Report::Released) {
    released_ = true;
  } else {
    answers_[from] = {kind, std::string(message)};
  }
}

void Target::awaitCells(const std::function<bool()>& done) {
  while (!done()) {
    controller_.heedQuit();
    link_->listen({}, patience);
  }
}

template <class Question>
Target::Answers<Question> Target::askEach(
    const std::vector<std::pair<NodeId, Question>>& questions) {
  answers_.clear();
  for (const auto& [node, question] : questions) {
    if (cells_.contains(node)) {
      tell({node}, question);
    }
  }
  awaitCells([&] {
    return std::ranges::all_of(questions, [&](const auto& each) {
      return !cells_.contains(each.first) || answers_.contains(each.first);
    });
  });
  Answers<Question> answers;
  for (const auto& [node, question] : questions) {
    const auto found = answers_.find(node);
    if (cellrt::Cell* cell = cellOf(node)) {
      answers.push_back(agent_.answer(*cell, question));
    } else if (found == answers_.end()) {
      throw Refusal(fmt::format("cell {} has died", node));
    } else if (auto& [kind, text] = found->second; kind == Report::Refused) {
      throw Refusal(text);
    } else {
      answers.push_back(decode<typename Question::Answer>(std::move(text)));
    }
  }
  return answers;
}

#define PARAML_QUESTION(Question)                               \
  template Target::Answers<protocol::Question> Target::askEach( \
      const std::vector<std::pair<NodeId, protocol::Question>>&);
PARAML_QUESTIONS(PARAML_QUESTION)
#undef PARAML_QUESTION

// Stopping

std::optional<int> Target::doorbell() {
  // With a descriptor and no main program, a simulation would take the host to be at a prompt.
  return simulated_ && host().mainDepth() == 0 ? std::nullopt
                                               : std::optional(controller_.doorbell());
}

void Target::attend() {
  const cellrt::Process& main = host().main();
  if (!main.deadlocked && main.awaits != cellrt::Awaited::Other) {
    agent_.mainAwaited = main.awaits;
  }
  if (!std::exchange(deadlockSeen_, main.deadlocked) && main.deadlocked && !agent_.replays()) {
    stop({Cause::Deadlock, host().self(), main.name->id()});
  } else if (alerted_) {
    stop({Cause::Break, host().self()});
  } else if (agent_.steppedProcessIsGone()) {
    stop({Cause::Step, host().self()});
  }
  controller_.attend();
}

void Target::halt() {
  if (!simulated_) {
    link_->freeze();
  }
  answers_.clear();
  tell(cells_, protocol::Halt());
  awaitCells([&] {
    return std::ranges::all_of(cells_, [&](NodeId cell) { return answers_.contains(cell); });
  });
  for (auto& [cell, answer] : answers_) {
    const auto hit = decode<protocol::Halt::Answer>(std::move(answer.second));
    if (hit && cells_.contains(cell)) {
      unshown_.push_back(*hit);
    }
  }
  halted_ = cells_;
  alerted_ = false;
  console().flush(true);
}

/// Of several at once, a failure matters most, and then the end of the step that was asked for.
Hit Target::takeHit() {
  constexpr std::array order{Cause::Exception, Cause::Deadlock, Cause::Step, Cause::Breakpoint};
  for (const Cause cause : order) {
    if (const auto found = std::ranges::find(unshown_, cause, &Hit::cause);
        found != unshown_.end()) {
      const Hit hit = *found;
      unshown_.erase(found);
      return hit;
    }
  }
  return {Cause::Break, host().self()};
}

void Target::stop(const Hit& hit) {
  const auto isStale = [&](const Hit& each) {
    const bool isArmed = each.statement && orders_.breakpoints.contains(*each.statement);
    return each.cause != Cause::Exception && each.cause != Cause::Deadlock && !isArmed;
  };
  unshown_.push_back(hit);
  std::optional<protocol::Step> step;
  do {
    halt();
    step = controller_.stopped(takeHit());
    std::erase_if(unshown_, isStale);
  } while ((!step && !unshown_.empty()) || resume(step));
}

/// A step is first tried on its node alone. Otherwise a process elsewhere would often reach a
/// breakpoint before this one had moved.
bool Target::resume(const std::optional<protocol::Step>& step) {
  const bool isFar = step && cells_.contains(step->node);
  std::erase_if(unshown_, [&](const Hit& hit) { return step && hit.node == step->node; });
  if (isFar) {
    released_ = false;
    halted_.erase(step->node);
    tell({step->node}, protocol::Resume{link_->paused().count(), step});
    awaitCells([&] { return alerted_ || released_ || !cells_.contains(step->node); });
    if (alerted_ && !released_) {
      agent_.resume(std::nullopt);
      return true;
    }
  }
  const bool isHere = step && cellOf(step->node) != nullptr;
  link_->thaw(link_->paused());
  agent_.resume(isHere ? step : std::nullopt);
  if (!isHere) {
    release();
  }
  return false;
}

void Target::release() {
  unshown_.clear();
  if (!halted_.empty()) {
    tell(std::exchange(halted_, {}), protocol::Resume{link_->paused().count()});
  }
}

void Target::idle() {
  std::array doorbell{pollfd{.fd = controller_.doorbell(), .events = POLLIN}};
  if (simulated_) {
    cellrt::sleepUntil(std::nullopt, doorbell);
  } else {
    link_->listen(doorbell);
  }
}

}  // namespace paraml::host::debug
