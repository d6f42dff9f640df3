#include "host/debug/known_types.hpp"

#include <algorithm>

namespace paraml::host::debug {
namespace {

using front::Builtin;
using front::Type;

/// Functions that pass their types on to one another are followed no further.
constexpr std::size_t mostFollowed = 200;

}  // namespace

Type* KnownTypes::substitute(Type* type, const auto& parameter, std::map<Type*, Type*>& done) {
  type = front::resolve(type);
  if (type->closed || type->kind == Type::Kind::Unknown) {
    return type;
  }
  if (const auto found = done.find(type); found != done.end()) {
    return found->second;
  }
  if (type->kind == Type::Kind::Parameter) {
    return done[type] = parameter(type);
  }
  std::vector<Type*> parts;
  for (Type* part : type->parts) {
    if (parts.emplace_back(substitute(part, parameter, done)) == nullptr) {
      return done[type] = nullptr;
    }
  }
  front::TypeStore& types = context_.types;
  if (type->kind == Type::Kind::Function) {
    return done[type] = types.function(parts[0], parts[1]);
  }
  return done[type] = type->kind == Type::Kind::Record ? types.record(type->labels(), parts)
                                                       : types.constructed(type->name, parts);
}

Type* KnownTypes::settle(Type* type) {
  return substitute(type, [&](Type* parameter) { return settleParameter(parameter); }, settled_);
}

Type* KnownTypes::settleParameter(Type* parameter) {
  const core::RepTerm term = front::repOf(parameter);
  const code::Rep rep = instance_.contains(term) ? instance_.at(term) : code::Rep::Word;
  followed_.clear();
  if (Type* known = soleArgument(term, rep)) {
    return known;
  }
  if (code::isReal(rep)) {
    return context_.builtins.type(rep == code::Rep::Real64 ? Builtin::Real : Builtin::Real32);
  }
  constexpr std::uint32_t letters = 26;
  const std::string name =
      parameter->written != nullptr
          ? front::textOf(parameter->written)
          : std::string{'\'', static_cast<char>('a' + (parameter->index % letters))};
  front::TypeName* abstract = context_.types.name(name, 0, front::Equality::Never);
  if (rep == code::Rep::Raw) {
    abstract->realisation = {nullptr, context_.builtins.type(Builtin::Word64)};
  }
  return context_.types.constructed(abstract);
}

/// A type that nothing decided is left out, since it has no values.
bool KnownTypes::collect(core::RepTerm parameter, std::vector<Type*>& arguments) {
  const auto found = marks_.arguments.find(parameter);
  if (found == marks_.arguments.end() || followed_.size() > mostFollowed) {
    return false;
  }
  followed_.push_back(parameter);
  return std::ranges::all_of(found->second, [&](Type* argument) {
    if (argument == nullptr) {
      return false;
    }
    argument = front::resolve(argument);
    if (argument->kind == Type::Kind::Parameter) {
      return front::repOf(argument) == parameter || collect(front::repOf(argument), arguments);
    }
    if (argument->kind != Type::Kind::Unknown) {
      arguments.push_back(argument);
    }
    return true;
  });
}

Type* KnownTypes::soleArgument(core::RepTerm parameter, std::optional<code::Rep> rep) {
  std::vector<Type*> arguments;
  if (!collect(parameter, arguments)) {
    return nullptr;
  }
  Type* sole = nullptr;
  std::map<Type*, Type*> done;
  const auto inner = [&](Type* each) { return soleArgument(front::repOf(each), std::nullopt); };
  for (Type* argument : arguments) {
    const core::RepTerm its = front::repOf(argument);
    if (rep && !core::isVariable(its) && core::repOf(its) != *rep) {
      continue;
    }
    argument = substitute(argument, inner, done);
    if (argument == nullptr || (sole != nullptr && !context_.types.equal(sole, argument))) {
      return nullptr;
    }
    sole = argument;
  }
  return sole != nullptr && (!rep || core::repOf(front::repOf(sole)) == *rep) ? sole : nullptr;
}

}  // namespace paraml::host::debug
