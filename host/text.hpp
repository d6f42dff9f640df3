// Reading what users type into options and small files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace paraml::host {

/// Only digits will do.
std::optional<std::uint64_t> parseNumber(std::string_view text);

/// The lines of a text file, however they end, and without a byte order mark.
std::vector<std::string> readLines(const std::string& path);

}  // namespace paraml::host
