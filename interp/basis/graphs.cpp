#include "interp/basis/groups.hpp"

namespace paraml::interp::basis {

void addGraphPrimitives(PrimitiveTable& /*table*/) {}

}  // namespace paraml::interp::basis
