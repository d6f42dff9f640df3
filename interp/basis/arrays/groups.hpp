// The primitives of collectives and array files, one source file each. The ML that calls a
// primitive has checked its positions and sizes.
#pragma once

#include "interp/primitive.hpp"

namespace paraml::interp::basis::arrays {

void addFoldPrimitives(PrimitiveTable& table);
void addMovePrimitives(PrimitiveTable& table);
void addRoutePrimitives(PrimitiveTable& table);
void addBinaryPrimitives(PrimitiveTable& table);
void addTablePrimitives(PrimitiveTable& table);
void addFilePrimitives(PrimitiveTable& table);

inline void addPrimitives(PrimitiveTable& table) {
  addFoldPrimitives(table);
  addMovePrimitives(table);
  addRoutePrimitives(table);
  addBinaryPrimitives(table);
  addTablePrimitives(table);
  addFilePrimitives(table);
}

}  // namespace paraml::interp::basis::arrays
