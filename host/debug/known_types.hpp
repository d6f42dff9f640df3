// The types of a polymorphic function's variables, as far as they can be known. Code carries no
// types, but each instance has its representations, and the whole program is at hand: where all the
// uses of a function that fit those representations agree on a type, it is that.
#pragma once

#include <map>

#include "lang/front/context.hpp"
#include "lang/front/marks.hpp"

namespace paraml::host::debug {

class KnownTypes {
 public:
  /// For one frame.
  KnownTypes(front::Context& context, const front::Marks& marks,
             std::map<core::RepTerm, code::Rep> instance)
      : context_(context), marks_(marks), instance_(std::move(instance)) {}

  /// It has no parameters left: one that is not known is an abstract type of the right
  /// representation.
  front::Type* settle(front::Type* type);

 private:
  using Type = front::Type;

  /// Null if `parameter` gives null for any in it.
  Type* substitute(Type* type, const auto& parameter, std::map<Type*, Type*>& done);
  Type* settleParameter(Type* parameter);
  /// Null unless there is just one.
  Type* soleArgument(core::RepTerm parameter, std::optional<code::Rep> rep);
  bool collect(core::RepTerm parameter, std::vector<Type*>& arguments);

  front::Context& context_;
  const front::Marks& marks_;
  std::map<core::RepTerm, code::Rep> instance_;
  std::map<Type*, Type*> settled_;
  std::vector<core::RepTerm> followed_;
};

}  // namespace paraml::host::debug
