#pragma once

#include <string_view>

namespace paraml::stdlib {

/// The library as it was elaborated when the program was built, for front::Frontend.
std::string_view image();

/// The same as it was compiled, for lang::Compiler.
std::string_view code();

/// All its source files, one after another.
std::string_view text();

}  // namespace paraml::stdlib
