// The C++ half of the Standard ML Basis Library; stdlib/basis is the other.
#pragma once

#include "interp/primitive.hpp"

namespace paraml::interp {

void addBasisPrimitives(PrimitiveTable& table);

/// Writes out what every open file of this OS process has buffered. A write that fails, and that
/// no ML code is left to hear of, is reported on standard error. False if any has been.
bool flushOpenFiles();

/// From now on, a write to a pipe with no reader, or past the limit on a file's size, fails with an
/// error that can be reported. By default a signal would end the OS process without a word.
void letWritesFail();

}  // namespace paraml::interp
