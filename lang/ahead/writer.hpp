#pragma once

#include <span>
#include <string>

#include "lang/core/core.hpp"

namespace paraml::ahead {

/// Compiles the all-Word instance of each variable, that for reals if it has one type variable, and
/// every instance that those use, into the bytes of lang/ahead/format.hpp. Call it within
/// `onDeepStack`.
std::string compileLibrary(core::Program& program, std::span<const core::VariableId> variables);

}  // namespace paraml::ahead
