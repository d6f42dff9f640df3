#include "marshal/bytes.hpp"

namespace paraml::marshal {

SharedBlock Block::plain(std::size_t size) {
  struct Plain final : Block {
    Plain(std::unique_ptr<char[]> memory, std::size_t size)
        : Block({memory.get(), size}), owned(std::move(memory)) {}
    std::unique_ptr<char[]> owned;
  };
  return std::make_shared<Plain>(std::make_unique_for_overwrite<char[]>(size), size);
}

SharedBlock Block::copyOf(std::string_view bytes) {
  SharedBlock block = plain(bytes.size());
  bytes.copy(block->data(), bytes.size());
  return block;
}

}  // namespace paraml::marshal
