#include "host/name_printer.hpp"

#include <fmt/format.h>

#include "cellrt/entities.hpp"

namespace paraml::host {

std::string describeName(const cellrt::Name& name, const cellrt::Shape& shape,
                         cellrt::NodeId node) {
  const std::string number = cellrt::numberOf(name.id(), shape);
  if (name.kind() == cellrt::NameKind::Process) {
    const auto& process = static_cast<const cellrt::ProcessName&>(name);
    const bool ended = process.state == cellrt::ProcessName::State::Ended;
    return fmt::format("<process {} on cell {}{}>", number, name.home(), ended ? ", ended" : "");
  }
  const auto& mailbox = static_cast<const cellrt::MailboxName&>(name);
  if (name.home() == node) {
    return fmt::format("<mailbox {}, {} unread>", number, mailbox.mail.size());
  }
  return fmt::format("<mailbox {} of process {}>", number,
                     cellrt::numberOf(mailbox.owner->id(), shape));
}

}  // namespace paraml::host
