#include "interp/basis/groups.hpp"

namespace paraml::interp::basis {

void addSamplingPrimitives(PrimitiveTable& /*table*/) {}

}  // namespace paraml::interp::basis
