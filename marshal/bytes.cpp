#include "marshal/bytes.hpp"

#include "marshal/pages.hpp"

namespace paraml::marshal {

SharedBlock Block::plain(std::size_t size) {
  struct Plain final : Block {
    Plain(std::unique_ptr<char[]> memory, std::size_t size)
        : Block({memory.get(), size}), owned(std::move(memory)) {}
    std::unique_ptr<char[]> owned;
  };
  auto memory = std::make_unique_for_overwrite<char[]>(size);
  expectFilling(memory.get(), size);
  return std::make_shared<Plain>(std::move(memory), size);
}

SharedBlock Block::copyOf(std::string_view bytes) {
  SharedBlock block = plain(bytes.size());
  bytes.copy(block->data(), bytes.size());
  return block;
}

}  // namespace paraml::marshal
