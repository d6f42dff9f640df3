// Errors, long identifiers, and the checks that wait until overloading is resolved.
#include "lang/front/elaborate/elaborator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "lang/front/elaborate/decisions.hpp"
#include "lang/front/elaborate/literal.hpp"
#include "lang/front/elaborate/suggestions.hpp"
#include "lang/front/elaborate/unmatched.hpp"
#include "lang/front/types/type_printer.hpp"

namespace paraml::front {
namespace {

constexpr std::size_t maxErrors = 20;

/// Whether the types differ in that just one can be an `Exp.t`, where the other is a scalar.
bool confusesExpWithValue(Type* expected, Type* found, const Conflict& conflict) {
  for (const std::size_t part : std::views::reverse(conflict.path)) {
    if (part >= std::min(resolve(expected)->parts.size(), resolve(found)->parts.size())) {
      return false;
    }
    expected = resolve(expected)->parts[part];
    found = resolve(found)->parts[part];
  }
  const auto is = [](Type* type, BuiltinSet kinds) {
    type = resolve(type);
    return type->kind == Type::Kind::Constructed && (setOf(type->name->builtin) & kinds) != 0;
  };
  const auto isScalar = [&](Type* type) {
    return is(type, elementTypes | setOf(Builtin::Bool)) ||
           (resolve(type)->isVariable() && (resolve(type)->overloads & setOf(Builtin::Exp)) == 0 &&
            (resolve(type)->overloads != 0 || resolve(type)->equality));
  };
  return (is(expected, setOf(Builtin::Exp)) && isScalar(found)) ||
         (is(found, setOf(Builtin::Exp)) && isScalar(expected));
}

}  // namespace

Elaborator::Elaborator(Context& context, Scope& scope, const Policy& policy, Arena& scratch,
                       std::vector<Problem>& problems)
    : context_(context),
      types_(context.types),
      builtins_(context.builtins),
      scratch_(scratch),
      problems_(problems),
      scope_(scope),
      policy_(policy),
      unifier_(context.types, context.arena),
      lostUpdates_(context, scope) {}

typed::Declarations Elaborator::program(ast::Declarations declarations) {
  declareAll(declarations);
  settle();
  if (errors_ > 0) {
    throw Abandoned();
  }
  freezeUnknowns();
  return output_;
}

/// A functor's body is elaborated many times, and an unbound name often has many uses.
void Elaborator::report(Problem problem) {
  const std::string place = problem.unbound ? "" : std::to_string(problem.span.begin);
  if (!reported_.insert(place + problem.message).second) {
    return;
  }
  errors_ += problem.severity == Severity::Error ? 1 : 0;
  problems_.push_back(std::move(problem));
  if (errors_ >= maxErrors) {
    throw Abandoned();
  }
}

void Elaborator::error(const Span& span, std::string message) {
  report({Severity::Error, span, std::move(message)});
}

void Elaborator::grade(std::optional<Severity> severity, const Span& span, std::string message) {
  if (severity) {
    report({*severity, span, std::move(message)});
  }
}

void Elaborator::require(Type* expected, Type* found, const Span& span, std::string_view complaint,
                         const Span* reason) {
  if (const std::optional<Conflict> conflict = unifier_.unify(expected, found, span)) {
    report(mismatch(expected, found, *conflict, span, complaint, reason));
  }
}

Problem Elaborator::mismatch(Type* expected, Type* found, const Conflict& conflict,
                             const Span& span, std::string_view complaint, const Span* reason) {
  Problem problem{Severity::Error, span,
                  fmt::format("type mismatch: {}{}", complaint,
                              TypePrinter(builtins_).contrast(expected, found, conflict))};
  if (confusesExpWithValue(expected, found, conflict)) {
    problem.message +=
        "\n  an Exp.t is no ML value: make one with `Exp.int` or `Exp.real`, compare with `Exp.lt`"
        "\n  or `Exp.eq`, and choose with `Exp.cond`";
  }
  const auto note = [&](const Span* cause, const char* text) {
    const bool tellsMore = cause != nullptr && cause->start.line != 0 &&
                           (cause->start.file != span.start.file || cause->end <= span.begin ||
                            cause->begin >= span.end);
    if (tellsMore) {
      problem.notes.push_back({*cause, text});
    }
    return tellsMore;
  };
  if (!note(conflict.leftCause, "the expected type comes from this")) {
    note(reason, "the expected type comes from this");
  }
  note(conflict.rightCause, "the type that was found comes from this");
  return problem;
}

std::string Elaborator::spell(const ast::LongName& name) {
  std::string text;
  for (const Symbol structure : name.path) {
    text += textOf(structure) + ".";
  }
  return text + textOf(name.symbol);
}

/// Blames the first part of `name` that is unbound.
Problem Elaborator::unbound(std::string_view noun, const ast::LongName& name, const Entry& probe) {
  const Environment* structure = nullptr;
  std::string prefix;
  Entry missing = probe;
  for (const Symbol part : name.path) {
    const Environment* inner = structure != nullptr ? structure->find<Environment>(part)
                                                    : scope_.find<const Environment>(part);
    if (inner == nullptr) {
      missing = Entry::probe<Environment>(part);
      noun = "structure";
      break;
    }
    structure = inner;
    prefix += textOf(part) + ".";
  }
  const std::string what = fmt::format("unbound {} `{}{}`", noun, prefix, missing.name->text);
  // Looking for near names takes time, and a name is reported only once.
  std::string& question = questions_[what];
  if (what == "unbound structure `CM`") {
    question = what + "; to load a group, write `use \"sources.cm\";`";
  } else if (question.empty()) {
    question = what + (structure != nullptr ? suggest(structure->entries(), missing, prefix)
                                            : suggest(scope_.candidates(), missing, ""));
  }
  return {
      Severity::Error, name.span, question, {}, structure == nullptr ? missing.key() : SIZE_MAX};
}

/// Ends a context for overloading and flexible records, which is as large as appendix E allows: a
/// run of core declarations with no structure-level phrase or top-level semicolon in it.
void Elaborator::settle() {
  const std::vector<Span> undetermined =
      unifier_.settle([&](BuiltinSet choices) { return builtins_.defaultOf(choices); });
  const std::vector<typed::Literal*> literals = std::exchange(unsettledLiterals_, {});
  const std::vector<typed::Match*> matches = std::exchange(unsettledMatches_, {});
  if (errors_ > 0) {
    return;
  }
  for (const Span& span : undetermined) {
    error(span, "the fields of this flexible record cannot be determined; annotate its type");
  }
  for (typed::Literal* literal : literals) {
    if (!evaluate(*literal, context_.symbols)) {
      error(literal->span,
            fmt::format("the constant {} is out of the range of {}", literal->written.text->text,
                        TypePrinter(builtins_).print(literal->type)));
    }
  }
  if (errors_ == 0) {
    std::ranges::for_each(matches, [&](typed::Match* match) { check(*match); });
  }
}

/// Section 4.11.
void Elaborator::check(typed::Match& match) {
  if (checkingFunctor_ && applyingFunctor_) {
    return;
  }
  blaming(match.span, [&] { match.decisions = decide(match, types_, scratch_); });
  if (applyingFunctor_) {
    return;
  }
  const auto example = [&] { return "\n  unmatched: " + unmatchedCase(*match.decisions, types_); };
  if (!match.decisions->exhaustive && match.use == typed::Match::Use::Function) {
    grade(policy_.nonexhaustiveMatch, match.span, "this match is not exhaustive" + example());
  }
  if (!match.decisions->exhaustive && match.use == typed::Match::Use::Binding) {
    grade(policy_.nonexhaustiveBind, match.span,
          "the pattern of this binding is not exhaustive" + example());
  }
  for (std::size_t rule = 0; rule < match.rules.size(); ++rule) {
    if (!match.decisions->rules[rule].reachable) {
      grade(policy_.redundantMatch, match.rules[rule].span,
            "this rule is redundant: the earlier ones leave it no value");
    }
  }
}

/// Rule 87 leaves no free type variable at top level. Each becomes a new type instead.
void Elaborator::freezeUnknowns() {
  std::vector<std::pair<const typed::Variable*, Span>> noticed;
  for (const auto& [variable, span] : restricted_) {
    const auto* value = scope_.find<const Value>(variable->name);
    bool unknown = false;
    // What has a bare variable for its type, as `raise e` does, never gets a value.
    if (value != nullptr && value->scheme.body == variable->type &&
        !resolve(variable->type)->isVariable()) {
      forEachVariable(variable->type, types_.beginWalk(), [&](Type*) { unknown = true; });
    }
    if (unknown) {
      noticed.emplace_back(variable, span);
    }
  }
  std::size_t frozen = 0;
  for (const auto& [variable, span] : restricted_) {
    forEachVariable(variable->type, types_.beginWalk(), [&](Type* unknown) {
      if (unknown->kind == Type::Kind::Unknown) {
        const Equality equality = unknown->equality ? Equality::IfArgumentsDo : Equality::Never;
        link(unknown, types_.constructed(types_.name(fmt::format("_t{}", ++frozen), 0, equality)));
      }
    });
  }
  for (const auto& [variable, span] : noticed) {
    grade(Severity::Warning, span,
          fmt::format("`{}` cannot be polymorphic, because of the value restriction; its "
                      "type is {}",
                      variable->name->text, TypePrinter(builtins_).print(variable->type)));
  }
}

}  // namespace paraml::front
