// The C++ half of InternalKernel; stdlib/kernel/kernel.sml is the other.
#pragma once

#include "interp/primitive.hpp"

namespace paraml::interp::kernel {

void addKernelPrimitives(PrimitiveTable& table);

}  // namespace paraml::interp::kernel
