// A whole program that is compiled when paraML is built, as bytes. Only that build reads them.
#pragma once

#include <string>
#include <string_view>

#include "lang/compiler.hpp"

namespace paraml::lang {

std::string writeAhead(const CompiledInput& program);

/// No other code may be compiled for the run in which this is used.
CompiledInput readAhead(std::string_view bytes);

}  // namespace paraml::lang
