#pragma once

#include <vector>

#include "lang/ir/ir.hpp"

namespace paraml::emit {

/// The variables that the turns of a small loop read, apart from what only follows it. None if a
/// turn makes a call or holds another loop, since they would not stay in registers then.
std::vector<ir::Variable*> inputsOfTightLoop(const ir::Labels& loop);

}  // namespace paraml::emit
