#pragma once

#include "lang/front/elaborate/typed.hpp"

namespace paraml::front {

/// The settled type of a literal, or of its elements if it is an `Exp.t`.
Type* scalarType(const typed::Literal& literal);

/// Gives a literal, whose type is settled, its value. False if that is out of the type's range.
bool evaluate(typed::Literal& literal, SymbolTable& symbols);

}  // namespace paraml::front
