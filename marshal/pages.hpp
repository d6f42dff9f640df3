#pragma once

#include <cstddef>

namespace paraml::marshal {

/// For fresh memory that is about to be filled. If it is large, it then comes in huge pages, which
/// cost far less than a fault for each small one.
void expectFilling(void* memory, std::size_t bytes);

}  // namespace paraml::marshal
