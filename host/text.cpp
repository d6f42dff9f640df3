#include "host/text.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "lang/support/files.hpp"

namespace paraml::host {

std::optional<std::uint64_t> parseNumber(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::vector<std::string> readLines(const std::string& path) {
  constexpr std::string_view byteOrderMark = "\uFEFF";
  const std::string text = readSource(path);
  if (text.find('\0') != std::string::npos) {
    throw std::runtime_error(path + " is not plain text; if it is UTF-16, save it as UTF-8");
  }
  std::string_view rest = text;
  rest.remove_prefix(rest.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
  std::vector<std::string> lines;
  while (!rest.empty()) {
    rest.remove_prefix(lines.emplace_back(rest.substr(0, rest.find_first_of("\r\n"))).size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
  }
  return lines;
}

}  // namespace paraml::host
