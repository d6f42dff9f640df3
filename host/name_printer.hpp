// Processes and mailboxes as text, from what the host knows of them.
#pragma once

#include <string>

#include "cellrt/names.hpp"

namespace paraml::host {

/// Of a process or a mailbox, as in `<process 7 on cell 1>`.
std::string describeName(const cellrt::Name& name, const cellrt::Shape& shape, cellrt::NodeId node);

}  // namespace paraml::host
