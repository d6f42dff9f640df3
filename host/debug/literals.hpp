// The values that the debugger can store: those that are written as one token.
#pragma once

#include "host/debug/protocol.hpp"
#include "lang/front/context.hpp"

namespace paraml::host::debug {

/// A number, a character, a string, or a datatype with a constant constructor.
bool hasLiterals(const front::Type* type);

/// Sets the bits or the bytes of `write`. Throws a Refusal unless the text is a value of the type.
void readLiteral(const std::string& text, front::Type* type, front::Context& context,
                 protocol::Write& write);

}  // namespace paraml::host::debug
