#include "host/debug/server_transcript.hpp"

namespace paraml::host::debug {
namespace {

constexpr std::size_t keptBytes = std::size_t{64} * 1024;
constexpr std::size_t mostPieces = 1000;

}  // namespace

void Transcript::append(bool isError, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  ++version_;
  if (pieces_.empty() || pieces_.back().isError != isError) {
    pieces_.push_back({isError, ""});
  }
  pieces_.back().text += text;
  bytes_ += text.size();
  if (bytes_ <= 2 * keptBytes && pieces_.size() <= mostPieces) {
    return;
  }
  cut_ = true;
  while (bytes_ - pieces_.front().text.size() >= keptBytes || pieces_.size() > mostPieces) {
    bytes_ -= pieces_.front().text.size();
    pieces_.pop_front();
  }
  if (bytes_ > keptBytes) {
    pieces_.front().text.erase(0, bytes_ - keptBytes);
    bytes_ = keptBytes;
  }
}

void Transcript::clear() {
  const std::scoped_lock lock(mutex_);
  ++version_;
  pieces_.clear();
  bytes_ = 0;
  cut_ = false;
}

Transcript::Tail Transcript::tail(std::uint64_t known) {
  const std::scoped_lock lock(mutex_);
  Tail tail{version_, cut_};
  if (known != version_) {
    tail.pieces.assign(pieces_.begin(), pieces_.end());
  }
  return tail;
}

}  // namespace paraml::host::debug
