#include "cellrt/farm_primitives.hpp"

namespace paraml::cellrt {

void addFarmPrimitives(interp::PrimitiveTable& /*table*/) {}

}  // namespace paraml::cellrt
