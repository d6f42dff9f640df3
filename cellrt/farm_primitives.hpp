#pragma once

#include "interp/primitive.hpp"

namespace paraml::cellrt {

void addFarmPrimitives(interp::PrimitiveTable& table);

}  // namespace paraml::cellrt
