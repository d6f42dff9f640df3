#pragma once

#include <string_view>

namespace paraml::stdlib {

/// The library as it was elaborated when the program was built, for front::Frontend.
std::string_view image();

/// All its source files, one after another.
std::string_view text();

/// l/main.sml, for lang::readAhead.
std::string_view driverOfL();

}  // namespace paraml::stdlib
