// Numbers, characters and strings as text of a bounded length.
#pragma once

#include <optional>
#include <string>

#include "gc/value.hpp"
#include "lang/front/types/type.hpp"

namespace paraml::host {

constexpr std::size_t maxCharacters = 10'000;

/// As a literal; nothing for a type that has none.
std::optional<std::string> scalarText(gc::Value value, front::Builtin type);

/// UTF-8 text stays as it is, and other bytes are escaped.
std::string stringText(std::string_view bytes);

/// Of a Time.time.
std::string timeText(gc::Value nanoseconds);

}  // namespace paraml::host
