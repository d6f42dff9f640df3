#include "lang/front/frontend.hpp"

#include <algorithm>

#include "lang/front/project/loader.hpp"
#include "lang/front/syntax/typed_text.hpp"

namespace paraml::front {
namespace {

Excerpt excerptOf(const Frontend::State& state, const Span& span) {
  const core::Position& start = span.start;
  Excerpt excerpt{state.context.files.at(static_cast<std::size_t>(start.file)).name, start.line,
                  start.column};
  if (const auto text = state.sources.find(start.file); text != state.sources.end()) {
    excerpt.quote(text->second.text, span.begin, span.end);
  }
  return excerpt;
}

/// Empties `problems`.
void report(const Frontend::State& state, std::vector<Problem>& problems,
            std::vector<Diagnostic>& diagnostics) {
  // Errors stay in the order of their discovery, in which a cause comes before its effects.
  const auto errors = std::ranges::stable_partition(
      problems, [](const Problem& problem) { return problem.severity == Severity::Warning; });
  std::ranges::stable_sort(problems.begin(), errors.begin(), {}, [](const Problem& problem) {
    return std::pair(problem.span.start.file, problem.span.begin);
  });
  for (Problem& problem : std::exchange(problems, {})) {
    Diagnostic& diagnostic = diagnostics.emplace_back(
        Diagnostic{problem.severity, excerptOf(state, problem.span), std::move(problem.message)});
    for (Problem::Note& note : problem.notes) {
      if (state.sources.contains(note.span.start.file)) {
        diagnostic.notes.push_back({excerptOf(state, note.span), std::move(note.message)});
      }
    }
  }
}

/// Whether they all passed.
bool loadAll(Loader& loader, std::span<const Source> sources) {
  try {
    for (const Source& source : sources) {
      loader.load(source);
    }
    return true;
  } catch (const Refusal& refusal) {
    loader.problems().push_back(refusal.problem());
    return false;
  } catch (const Abandoned&) {
    return false;
  }
}

/// If names are unbound after a `use` that could not be followed, its file may declare them, and
/// nothing is known about the rest. Drops those errors, and says whether no others are left.
bool excuseErrorsAfter(const Span& use, std::vector<Problem>& problems) {
  const auto isLaterError = [&](const Problem& problem) {
    return problem.severity == Severity::Error &&
           (problem.span.start.file != use.start.file || problem.span.begin >= use.end);
  };
  const auto unbound = std::ranges::find_if(
      problems, [&](const Problem& problem) { return isLaterError(problem) && problem.unbound; });
  if (unbound == problems.end()) {
    return false;
  }
  const Span stop = unbound->span;
  std::erase_if(problems, isLaterError);
  problems.push_back({Severity::Warning, stop,
                      "checking stops here, since the file that is not checked may declare this"});
  return std::ranges::count(problems, Severity::Error, &Problem::severity) == 0;
}

std::optional<Input> elaborateAll(Frontend::State& state, std::span<const Source> sources,
                                  std::vector<Diagnostic>& diagnostics) {
  std::vector<Problem> problems;
  Loader loader(state, problems);
  const bool passed = loadAll(loader, sources);
  report(state, problems, diagnostics);
  return passed ? std::optional(loader.take()) : std::nullopt;
}

}  // namespace

const core::Declaration& Frontend::State::keep(core::Declaration declaration) {
  const core::Declaration& kept = declarations.emplace_back(std::move(declaration));
  for (const core::Definition& definition : kept.binding.definitions) {
    declarationOfVariable.emplace(definition.binder.id, &kept);
  }
  return kept;
}

const core::Declaration& Frontend::State::declarationOf(core::VariableId variable) {
  const auto known = declarationOfVariable.find(variable);
  return known != declarationOfVariable.end()
             ? *known->second
             : keep(library.value().declarationOf(variable).value());
}

void Frontend::State::commit(const Additions& additions) {
  for (const Entry& entry : additions.environment.entries()) {
    context.top.add(entry);
  }
  for (const auto& [name, fixity] : additions.fixities) {
    context.fixities[name] = fixity;
  }
}

const Exception* Frontend::State::exception(std::int64_t declaration) {
  const bool known = library && declaration >= 0 && declaration < std::ssize(context.exceptions);
  return known ? library->exception(declaration) : nullptr;
}

std::optional<std::string> Frontend::buildImage(std::span<const LibraryPart> library,
                                                std::vector<Diagnostic>& diagnostics) {
  State state;
  PartEnvironments parts;
  Environment earlier;
  for (const LibraryPart& part : library) {
    const std::optional<Input> input = elaborateAll(state, part.sources, diagnostics);
    if (!input) {
      return std::nullopt;
    }
    state.commit(*input->additions);
    const Environment face = publicFace(state.context.top);
    for (const Entry& entry : face.entries()) {
      if (const Entry* old = earlier.find(entry); old == nullptr || old->meaning != entry.meaning) {
        parts[part.name].add(entry);
      }
    }
    earlier = face;
  }
  // A project that names the Basis gets its operators with the instances that later parts add.
  for (const Entry& entry : earlier.entries()) {
    const auto* value = entry.as<const Value>();
    if (value != nullptr && std::holds_alternative<Value::Overloaded>(value->denotation)) {
      parts["basis"].add(entry);
    }
  }
  return writeImage(state.context, earlier, parts, state.declarations);
}

Frontend::Frontend(std::string_view image, PathVariables variables)
    : state_(std::make_unique<State>()) {
  Context& context = state_->context;
  state_->library.emplace(image, context);
  state_->variables = std::move(variables);
  state_->use = context.top.find<Value>(context.symbols.intern("use"));
}

Frontend::~Frontend() = default;

std::optional<Input> Frontend::elaborate(std::span<const Source> sources,
                                         std::vector<Diagnostic>& diagnostics) {
  return elaborateAll(*state_, sources, diagnostics);
}

bool Frontend::check(std::span<const Source> sources, std::vector<Diagnostic>& diagnostics) {
  std::vector<Problem> problems;
  Loader loader(*state_, problems);
  bool passed = loadAll(loader, sources);
  if (const std::optional<Span>& use = loader.unfollowedUse()) {
    problems.push_back({Severity::Warning, *use,
                        "which file this uses is known only when it runs, so it is not checked"});
    passed = passed || excuseErrorsAfter(*use, problems);
  }
  report(*state_, problems, diagnostics);
  return passed;
}

bool Frontend::load(std::span<const Source> sources, Client& client) {
  std::vector<Problem> problems;
  const auto reportAll = [&] {
    std::vector<Diagnostic> diagnostics;
    report(*state_, problems, diagnostics);
    for (const Diagnostic& diagnostic : diagnostics) {
      client.report(diagnostic);
    }
  };
  const auto runLoaded = [&](Loader& loader) {
    reportAll();
    state_->reentrant = state_->reentrant || loader.computedUse();
    const Input input = loader.take();
    if (input.declarations.empty() && input.additions->environment.entries().empty() &&
        input.additions->fixities.empty() && state_->stepwise) {
      return true;
    }
    if (!client.run(input)) {
      return false;
    }
    commit(input);
    loader.resume();
    return true;
  };
  const auto runPhrase = [&](Loader& loader) {
    if (!runLoaded(loader)) {
      throw Abandoned();
    }
    loader.setWorkingFolder(client.workingFolder());
  };

  Loader loader(*state_, problems, state_->stepwise ? std::function(runPhrase) : nullptr);
  loader.setWorkingFolder(client.workingFolder());
  const bool passed = loadAll(loader, sources);
  if (loader.dependsOnRun() && !state_->stepwise) {
    // Nothing has run or been committed yet.
    state_->stepwise = true;
    return load(sources, client);
  }
  reportAll();
  return passed && runLoaded(loader);
}

void Frontend::beginConversation() {
  state_->conversing = true;
  state_->stepwise = true;
}

std::string Frontend::locate(const std::string& name, const std::string& folder) const {
  return locateUsed(*state_, name, folder);
}

void Frontend::commit(const Input& input) {
  state_->commit(*input.additions);
}

std::map<std::string, std::string> Frontend::texts() const {
  std::map<std::string, std::string> byName;
  for (const auto& [id, source] : state_->sources) {
    std::string& text = byName[source.name];
    const auto linesBefore = static_cast<std::size_t>(std::ranges::count(text, '\n'));
    if (linesBefore < source.firstLine) {
      text += std::string(source.firstLine - 1 - linesBefore, '\n') + source.text;
    }
  }
  return byName;
}

bool Frontend::isComplete(std::string_view text) {
  TypedText typed;
  typed.add(text);
  return typed.isComplete();
}

const core::Declaration& Frontend::declarationOf(core::VariableId variable) {
  return state_->declarationOf(variable);
}

core::SourceFile Frontend::file(core::FileId file) const {
  return state_->context.files.at(static_cast<std::size_t>(file));
}

}  // namespace paraml::front
