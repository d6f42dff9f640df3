// The Basis's primitives by subject, one source file each. The ML that calls a primitive gives
// its type, and has checked its indices and sizes.
#pragma once

#include "interp/primitive.hpp"

namespace paraml::interp::basis {

void addSequencePrimitives(PrimitiveTable& table);
void addIntegerPrimitives(PrimitiveTable& table);
void addRealPrimitives(PrimitiveTable& table);
void addStreamPrimitives(PrimitiveTable& table);
void addDescriptorPrimitives(PrimitiveTable& table);
void addFileSystemPrimitives(PrimitiveTable& table);
void addProgramPrimitives(PrimitiveTable& table);
void addChildPrimitives(PrimitiveTable& table);
void addTimePrimitives(PrimitiveTable& table);
void addSamplingPrimitives(PrimitiveTable& table);
void addGraphPrimitives(PrimitiveTable& table);
void addRecordPrimitives(PrimitiveTable& table);

}  // namespace paraml::interp::basis
