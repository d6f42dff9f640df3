#include "lang/front/project/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "lang/front/elaborate/elaborator.hpp"
#include "lang/front/lower/lowering.hpp"
#include "lang/front/syntax/parser.hpp"
#include "lang/support/files.hpp"

namespace paraml::front {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxFileNesting = 200;
constexpr unsigned maxVariableNesting = 20;

#ifdef __aarch64__
constexpr std::string_view architecture = "arm64";
#else
constexpr std::string_view architecture = "amd64";
#endif

/// As MLton names them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> predefinedVariables{
    {{"TARGET", "self"}, {"TARGET_ARCH", architecture}, {"TARGET_OS", "linux"}}};

/// A function is shown without its value.
std::vector<core::VariableId> variablesToShow(const Environment& environment) {
  std::vector<core::VariableId> shown;
  for (const Entry& entry : environment.entries()) {
    const auto* value = entry.as<const Value>();
    const auto* variable =
        value != nullptr ? std::get_if<Value::Variable>(&value->denotation) : nullptr;
    if (variable != nullptr && resolve(value->scheme.body)->kind != Type::Kind::Function) {
      shown.push_back(variable->id);
    }
  }
  std::ranges::sort(shown);
  shown.erase(std::ranges::unique(shown).begin(), shown.end());
  return shown;
}

/// The file's name, if this is `use "file"`, perhaps after `val _ =` or `val () =`.
const ast::Literal* literalUse(const ast::Declaration& declaration) {
  const auto* values = std::get_if<ast::Declaration::Values>(&declaration.form);
  if (values == nullptr || values->plain.size() != 1 || !values->recursive.empty()) {
    return nullptr;
  }
  const auto& [pattern, value] = values->plain.front();
  const auto* record = std::get_if<ast::Pattern::Record>(&pattern->form);
  const auto* named = std::get_if<ast::Pattern::Named>(&pattern->form);
  const bool discards = std::holds_alternative<ast::Pattern::Wildcard>(pattern->form) ||
                        (record != nullptr && record->fields.empty()) ||
                        (named != nullptr && named->name.symbol->text == "it");
  const auto* apply = std::get_if<ast::Expression::Apply>(&value->form);
  if (!discards || apply == nullptr) {
    return nullptr;
  }
  const auto* function = std::get_if<ast::Expression::Identifier>(&apply->function->form);
  const auto* name = std::get_if<ast::Literal>(&apply->argument->form);
  const bool isUse =
      function != nullptr && function->name.path.empty() && function->name.symbol->text == "use";
  return isUse && name != nullptr && name->kind == ast::Literal::Kind::String ? name : nullptr;
}

std::string realPath(const std::string& path) {
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(path, failure);
  return failure ? path : real.string();
}

/// Keeps a file on the list of those being loaded.
class Loading {
 public:
  Loading(std::vector<std::string>& files, const std::string& name) : files_(files) {
    files_.push_back(name);
  }
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading() { files_.pop_back(); }

 private:
  std::vector<std::string>& files_;
};

}  // namespace

std::string besideFile(const std::string& from, const std::string& name) {
  const fs::path joined = fs::path(from).parent_path() / name;
  const std::string tidy = joined.lexically_normal().string();
  // After a symbolic link, `..` leads elsewhere than it seems to.
  const bool climbs = name.find("..") != std::string::npos;
  return climbs && realPath(tidy) != realPath(joined.string()) ? joined.string() : tidy;
}

std::string locateUsed(const Frontend::State& state, const std::string& name,
                       const std::string& folder) {
  std::error_code ignored;
  const bool moved = !folder.empty() && !fs::equivalent(folder, ".", ignored);
  std::string inFolder = moved ? (fs::path(folder) / name).string() : name;
  if (state.loading.size() <= (state.conversing ? 1 : 0)) {
    return inFolder;
  }
  const std::string beside = besideFile(state.loading.back(), name);
  const bool takesFolder = fs::exists(inFolder, ignored) && (moved || !fs::exists(beside, ignored));
  return takesFolder ? inFolder : beside;
}

Loader::Loader(Frontend::State& state, std::vector<Problem>& problems,
               std::function<void(Loader&)> afterPhrase)
    : state_(state),
      problems_(problems),
      afterPhrase_(std::move(afterPhrase)),
      top_(state.context.top, state.context.fixities),
      effects_(state) {}

void Loader::load(const Source& source) {
  const OpenFile file = open(source);
  load(file, {top_, {}}, {file.start});
}

Input Loader::take() {
  Basis basis = top_.take({});
  auto additions = std::make_shared<Additions>(
      Additions{Environment::ofDistinct(std::move(basis.entries)), std::move(basis.fixities)});
  return {std::exchange(declarations_, {}), variablesToShow(additions->environment), additions,
          state_.reentrant, state_.stepwise};
}

OpenFile Loader::open(const Source& source) {
  const auto id = static_cast<core::FileId>(context().files.size());
  context().files.push_back({source.name, !state_.library});
  return {source.name, (state_.sources[id] = source).text, {id, source.firstLine, 1}};
}

OpenFile Loader::open(const std::string& path, const Span& namedAt) {
  try {
    return open({path, readSource(path)});
  } catch (const std::runtime_error& failure) {
    throw Refusal(namedAt, failure.what());
  }
}

void Loader::load(const OpenFile& file, const Site& site, const Span& namedAt) {
  if (state_.loading.size() == maxFileNesting) {
    throw Refusal(namedAt, fmt::format("files are nested more deeply than the limit of {}; does {} "
                                       "use itself?",
                                       maxFileNesting, file.name));
  }
  const Loading loading(state_.loading, file.name);
  const SourceKind kind = kindOfSource(file.name);
  if (kind != SourceKind::BasisFile && kind != SourceKind::Group) {
    loadProgram(file, site);
    return;
  }
  Basis exported = project(file, namedAt);
  if (&site.names == &top_) {
    // A REPL should not list the whole library as new.
    std::erase_if(exported.entries, [&](const Entry& entry) {
      const Entry* visible = top_.scope.find(entry);
      return visible != nullptr && visible->meaning == entry.meaning;
    });
    Fixities inForce = top_.fixities.current();
    std::erase_if(exported.fixities, [&](const FixityDirective& directive) {
      const Fixity old = std::exchange(inForce[directive.name], directive.fixity);
      return old.kind == directive.fixity.kind && old.precedence == directive.fixity.precedence;
    });
  }
  site.names.add(exported);
}

/// Each is read once, and sees only the library.
const Basis& Loader::project(const OpenFile& file, const Span& namedAt) {
  const auto [known, isNew] = projects_.try_emplace(realPath(file.name));
  if (isNew) {
    Namespace names(*context().library, state_.library->topFixities());
    (kindOfSource(file.name) == SourceKind::Group ? readGroupFile : readBasisFile)(*this, file,
                                                                                   {names, {}});
    known->second = names.take({});
  }
  if (!known->second) {
    throw Refusal(namedAt, fmt::format("{} refers to itself, by way of this", file.name));
  }
  return *known->second;
}

void Loader::loadProgram(const OpenFile& file, const Site& site) {
  const bool stepwise = afterPhrase_ && &site.names == &top_;
  auto owned = std::make_unique<Arena>();
  Parser parser(file.text, file.start, !state_.library, site.names.fixities, context().symbols,
                *owned);
  const auto declareRun = [&](const std::vector<const ast::Declaration*>& run) {
    // A functor is elaborated again, from its syntax, wherever it is applied.
    if (declare(run, site) && owned) {
      state_.syntax.push_back(std::move(owned));
    }
    if (stepwise) {
      afterPhrase_(*this);
    }
  };

  std::vector<const ast::Declaration*> run;
  while (const ast::Declaration* declaration = parser.topDeclaration()) {
    if (const ast::Literal* name = literalUse(*declaration)) {
      declareRun(std::exchange(run, {}));
      if (state_.use != nullptr &&
          site.names.scope.find<const Value>(context().symbols.intern("use")) == state_.use) {
        useFile(textOf(name->text), site, declaration->span);
        continue;
      }
    }
    run.push_back(declaration);
    if (stepwise && std::holds_alternative<ast::Declaration::Boundary>(declaration->form)) {
      declareRun(std::exchange(run, {}));
    }
  }
  declareRun(run);
}

void Loader::useFile(const std::string& name, const Site& site, const Span& span) {
  const std::string path = locateUsed(state_, name, workingFolder_);
  // Within a project file nothing runs until all has been read.
  if (!afterPhrase_ && &site.names == &top_ && effects_.possibleIn(declarations_)) {
    usesAfterEffects_ = true;
    if (std::error_code ignored; !fs::exists(path, ignored)) {
      unfollowedUse_ = unfollowedUse_.value_or(computedUse_.value_or(span));
      return;
    }
  }
  load(open(path, span), site, span);
}

/// Says whether any of them is of a functor.
bool Loader::declare(ast::Declarations declarations, const Site& site) {
  Arena scratch;
  Elaborator elaborator(context(), site.names.scope, site.policy, scratch, problems_);
  elaborator.watch(state_.use, computedUse_);
  const typed::Declarations typed = elaborator.program(declarations);
  Lowering lowering(context(), !state_.library, state_.marks);
  for (core::Declaration& lowered : lowering.lower(typed)) {
    declarations_.push_back(&state_.keep(std::move(lowered)));
  }
  return std::ranges::any_of(declarations, [](const ast::Declaration* declaration) {
    return std::holds_alternative<ast::Declaration::Functors>(declaration->form);
  });
}

bool Loader::attempt(const OpenFile& file, const Site& site, std::vector<Problem>& failures) {
  const Namespace::Mark mark = site.names.mark();
  const std::size_t declared = declarations_.size();
  const auto noted = std::ssize(problems_);
  try {
    load(file, site, {file.start});
    return true;
  } catch (const Refusal& refusal) {
    problems_.push_back(refusal.problem());
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): its problems are noted already
  }
  failures.assign(problems_.begin() + noted, problems_.end());
  problems_.resize(noted);
  declarations_.resize(declared);
  site.names.scope.setOutside({});
  site.names.take(mark);
  return false;
}

std::optional<std::string> Loader::variable(const std::string& name) const {
  if (const auto given = state_.variables.find(name); given != state_.variables.end()) {
    return given->second;
  }
  const char* inherited = std::getenv(name.c_str());
  if (inherited != nullptr) {
    return inherited;
  }
  for (const auto& [predefined, value] : predefinedVariables) {
    if (name == predefined) {
      return std::string(value);
    }
  }
  return std::nullopt;
}

std::string Loader::expand(const std::string& written, const Span& span, unsigned depth) const {
  std::string expanded;
  std::size_t done = 0;
  for (std::size_t open = 0; (open = written.find("$(", done)) != std::string::npos;) {
    const std::size_t close = written.find(')', open);
    if (close == std::string::npos) {
      throw Refusal(span, "a path variable lacks its `)`");
    }
    const std::string name = written.substr(open + 2, close - open - 2);
    const std::optional<std::string> value = variable(name);
    if (!value) {
      throw Refusal(span, fmt::format("the path variable {0} is not set; give it with "
                                      "--mlb-path-var '{0} PATH', or in the environment",
                                      name));
    }
    if (depth == maxVariableNesting) {
      throw Refusal(span, fmt::format("the path variable {} is defined by itself", name));
    }
    expanded += written.substr(done, open - done) + expand(*value, span, depth + 1);
    done = close + 1;
  }
  return expanded + written.substr(done);
}

std::string Loader::resolve(const OpenFile& file, const std::string& written,
                            const Span& span) const {
  return besideFile(file.name, expand(written, span, 0));
}

Basis Loader::libraryPart(const std::string& name) const {
  const std::span<const Entry> entries = state_.library->part(name).entries();
  Basis basis{{entries.begin(), entries.end()}, {}, {}};
  if (name == "basis") {
    for (const auto& [symbol, fixity] : state_.library->topFixities()) {
      basis.fixities.push_back({symbol, fixity});
    }
  }
  return basis;
}

}  // namespace paraml::front
