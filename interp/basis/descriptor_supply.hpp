// Files and folders that ML drops without closing keep their descriptors until a collection finds
// them dead. These bring that collection on before the descriptors run out.
#pragma once

#include "interp/basis/outcome.hpp"

namespace paraml::interp::basis {

/// Follows a system call that gave a descriptor, or else -1; passes on its outcome. After a refusal
/// for want of descriptors the primitive ends in a major collection, so ML tries once more.
Int noteDescriptor(gc::Heap& heap, int descriptor);

}  // namespace paraml::interp::basis
