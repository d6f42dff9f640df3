// The entry, and then each unit's length and bytes. The numbers are in decimal, on lines.
#include "lang/ahead.hpp"

#include "lang/code/serialize.hpp"

namespace paraml::lang {
namespace {

std::size_t takeNumber(std::string_view& bytes) {
  const std::string line(bytes.substr(0, bytes.find('\n')));
  bytes.remove_prefix(line.size() + 1);
  return std::stoul(line);
}

}  // namespace

std::string writeAhead(const CompiledInput& program) {
  std::string bytes = std::to_string(program.entry) + '\n';
  for (const code::Unit& unit : program.units) {
    const std::string own = code::toBytes(unit);
    bytes += std::to_string(own.size()) + '\n' + own;
  }
  return bytes;
}

CompiledInput readAhead(std::string_view bytes) {
  CompiledInput program;
  program.entry = static_cast<std::uint32_t>(takeNumber(bytes));
  while (!bytes.empty()) {
    const std::size_t length = takeNumber(bytes);
    program.units.push_back(code::fromBytes(bytes.substr(0, length)));
    bytes.remove_prefix(length);
  }
  return program;
}

}  // namespace paraml::lang
