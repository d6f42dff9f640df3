#include "interp/blame.hpp"

#include <algorithm>
#include <utility>

namespace paraml::interp {

namespace {

/// Growth counts from this share of the heap's limit.
constexpr std::size_t leastShare = 64;

}  // namespace

void Blame::beginWeighing() {
  const std::size_t live = heap_.statistics().liveBytes;
  base_ = heap_.isOverfull() ? std::min(base_, live) : live;
  culprit_ = nullptr;
  mostGrowth_ = 0;
}

void Blame::weigh(Account& account, std::size_t held) {
  account.base = std::min(heap_.isOverfull() ? account.base : account.held, held);
  account.held = held;
  if (std::exchange(account.hasRun, false) && growthOf(account) > heap_.limitBytes() / leastShare) {
    growing_.push_back(&account);
    mostGrowth_ = std::max(mostGrowth_, growthOf(account));
  }
}

void Blame::endWeighing(const Account* running) {
  for (const Account* account : std::exchange(growing_, {})) {
    if (growthOf(*account) >= mostGrowth_ / 4 &&
        (culprit_ == nullptr || account->held > culprit_->held)) {
      culprit_ = account;
    }
  }
  // What grows is kept by no one fiber, as mail or a host of small processes is. Its maker is most
  // likely the one that has just filled the nursery.
  if (culprit_ == nullptr && heap_.statistics().liveBytes > base_ + heap_.limitBytes() / 8) {
    culprit_ = running;
  }
}

bool Blame::isPastHandling() const {
  const std::size_t limit = heap_.limitBytes();
  return base_ > limit + limit / 4;
}

void Blame::clear(Account& account) {
  if (&account == culprit_) {
    culprit_ = nullptr;
    account.base = account.held;
    base_ = heap_.statistics().liveBytes;
  }
}

}  // namespace paraml::interp
