// The files of the debugger's page, which the build embeds.
#pragma once

#include <span>
#include <string_view>

namespace paraml::host::debug {

struct PageFile {
  std::string_view name;  ///< From host/, so that the modules' imports hold as they are written
  std::string_view text;
};

std::span<const PageFile> pageFiles();

}  // namespace paraml::host::debug
