#pragma once

#include <string>

#include "interp/kernel/program.hpp"

namespace paraml::interp::kernel {

/// A line for each instruction, for people who work on paraML.
std::string describe(const Program& program, const Encoded& kernel);

}  // namespace paraml::interp::kernel
