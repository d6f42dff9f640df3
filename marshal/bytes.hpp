// The bytes of an encoding. Large ones are written once, into a block, which all that carry them
// then share: parcels, remembered graphs and the network.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace paraml::marshal {

/// Memory that its maker fills, and that nobody changes afterwards. It may be destroyed on any
/// thread.
class Block {
 public:
  /// Anything smaller costs less to copy than to hand over.
  static constexpr std::size_t leastBytes = std::size_t{32} << 10U;

  explicit Block(std::span<char> memory) : memory_(memory) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  virtual ~Block() = default;

  /// From the C++ heap, and not cleared.
  static std::shared_ptr<Block> plain(std::size_t size);
  static std::shared_ptr<Block> copyOf(std::string_view bytes);

  char* data() const { return memory_.data(); }
  std::size_t size() const { return memory_.size(); }
  std::string_view view() const { return {data(), size()}; }

 private:
  std::span<char> memory_;
};

using SharedBlock = std::shared_ptr<Block>;

class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string_view copied) : own_(copied) {}
  explicit Bytes(std::string own) : own_(std::move(own)) {}
  explicit Bytes(SharedBlock block) : block_(std::move(block)) {}

  std::string_view view() const { return block_ ? block_->view() : own_; }
  std::size_t size() const { return view().size(); }
  /// Null unless they are in one.
  const SharedBlock& block() const { return block_; }

 private:
  std::string own_;
  SharedBlock block_;
};

}  // namespace paraml::marshal
