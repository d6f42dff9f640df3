#include "host/cluster/invitation.hpp"

#include <fmt/format.h>
#include <link.h>

#include <cstring>
#include <iomanip>
#include <sstream>

#include "host/cells/crew.hpp"

namespace paraml::host {
namespace {

/// Appends the hash that the linker made of the program, which comes before its libraries.
int appendBuildId(dl_phdr_info* program, std::size_t /*size*/, void* text) {
  for (const ElfW(Phdr) & segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    const auto padded = [&](std::size_t size) {
      return (size + segment.p_align - 1) / segment.p_align * segment.p_align;
    };
    const auto* start = reinterpret_cast<const std::uint8_t*>(program->dlpi_addr + segment.p_vaddr);
    for (std::size_t offset = 0; segment.p_type == PT_NOTE && offset < segment.p_memsz;) {
      ElfW(Nhdr) note{};
      std::memcpy(&note, start + offset, sizeof note);
      const std::span content(start + padded(offset + sizeof note + note.n_namesz), note.n_descsz);
      if (note.n_type == NT_GNU_BUILD_ID) {
        *static_cast<std::string*>(text) += fmt::format("{:02x}", fmt::join(content, ""));
      }
      offset = padded(content.data() + content.size() - start);
    }
  }
  return 1;
}

std::string thisBuild() {
  std::string text = "paraml-" PARAML_VERSION "-";
  dl_iterate_phdr(appendBuildId, &text);
  return text;
}

}  // namespace

std::string Invitation::text() const {
  std::ostringstream line;
  line << thisBuild() << ' ' << key.text() << ' ' << static_cast<int>(launcher) << ' '
       << timeout.count() << ' ' << std::quoted(interface) << ' ' << port;
  for (const std::string& address : addresses) {
    line << ' ' << address;
  }
  return line.str();
}

Invitation Invitation::parse(const std::string& line) {
  std::istringstream words(line);
  std::string build;
  words >> build;
  if (build.starts_with("paraml-") && build != thisBuild()) {
    throw std::runtime_error(fmt::format("{} has a different build: it has {}, and the host {}",
                                         thisMachine(), thisBuild(), build));
  }
  Invitation invitation;
  std::string keyText;
  int launcher = 0;
  cellrt::Time::rep timeout = 0;
  words >> keyText >> launcher >> timeout >> std::quoted(invitation.interface) >> invitation.port;
  for (std::string address; words >> address;) {
    invitation.addresses.push_back(address);
  }
  const std::optional<cellrt::Key> key = cellrt::Key::fromText(keyText);
  if (build != thisBuild() || !key || timeout <= 0 || invitation.addresses.empty()) {
    throw std::runtime_error("an agent can only be started by paraml itself");
  }
  invitation.key = *key;
  invitation.launcher = static_cast<Launcher>(launcher);
  invitation.timeout = cellrt::Time(timeout);
  return invitation;
}

}  // namespace paraml::host
