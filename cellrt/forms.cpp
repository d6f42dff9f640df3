#include "cellrt/forms.hpp"

#include "cellrt/cell.hpp"

namespace paraml::cellrt {

Held<FormName> Forms::create(Parcel body) {
  Held<FormName> form = cell_.names().createHere<FormName>();
  form->sentTo.resize(cell_.shape().nodes());
  cell_.keepOutsideHeap(body.size());
  images_.emplace(form->id(), std::move(body));
  return form;
}

Held<FormName> Forms::createShare(NodeId cells) {
  Held<FormName> share = cell_.names().createHere<FormName>();
  share->sentTo.assign(cells, true);
  share->sentTo.resize(cell_.shape().nodes());
  share->sentTo[cell_.self()] = false;
  return share;
}

void Forms::keep(const FormName& share, gc::Root value, std::size_t bytes) {
  kept_[share.id()] = std::move(value);
  constexpr std::size_t bytesPerTelling = std::size_t{8} << 20U;
  untoldBytes_ += bytes;
  if (cell_.self() != 0 || untoldBytes_ < bytesPerTelling) {
    return;
  }
  const frame::Kept news{.bytes = std::exchange(untoldBytes_, 0)};
  cell_.keepOutsideHeap(news.bytes);
  // Simulated nodes share one heap.
  for (NodeId node = 1; node < cell_.shape().nodes() && !cell_.options().simulated; ++node) {
    if (node == cell_.shape().host() || cell_.roster().isAlive(node)) {
      cell_.post().sendLater(node, news);
    }
  }
}

gc::Value Forms::kept(Id share) const {
  const auto found = kept_.find(share);
  return found != kept_.end() ? found->second.get() : gc::Value();
}

void Forms::forget(Id form) {
  images_.erase(form);
  kept_.erase(form);
}

void Forms::offer(FormName& form, NodeId cell) {
  if (form.sentTo.empty() || cell == cell_.self() || form.sentTo.at(cell)) {
    return;
  }
  // On the simulated B-net, an image that several cells have needed goes to all the rest at once.
  const NodeId cells = cell_.shape().cells();
  std::vector<NodeId> receivers{cell};
  if (cell_.options().simulated && ++form.offers > std::max<NodeId>(4, cells / 64)) {
    for (const NodeId other : cell_.roster().aliveCells()) {
      if (other != cell && other != cell_.self() && !form.sentTo[other]) {
        receivers.push_back(other);
      }
    }
  }
  for (const NodeId receiver : receivers) {
    form.sentTo[receiver] = true;
  }
  cell_.post().sendAll({Way::Kind::Broadcast}, receivers,
                       frame::Image{form.id(), images_.at(form.id())});
}

const Parcel* Forms::imageFor(Process& instance, FormName& form) {
  const auto found = images_.find(form.id());
  if (found != images_.end()) {
    return &found->second;
  }
  if (form.isLost()) {
    return nullptr;
  }
  if (!std::exchange(form.requested, true)) {
    cell_.post().send(form.home(), frame::FetchImage{form.id()});
  }
  Scheduler::wakeWith(instance, form.waiters);
  return nullptr;
}

void Forms::lose(NodeId cell) {
  for (Name* name : cell_.names().all(NameKind::Form)) {
    auto& form = static_cast<FormName&>(*name);
    if (form.isLost()) {
      cell_.scheduler().wakeAll(form.waiters);
    } else if (!form.sentTo.empty()) {
      form.sentTo[cell] = false;
    }
  }
}

void Forms::retire(const FormName& form) {
  forget(form.id());
  for (NodeId cell = 0; cell < form.sentTo.size(); ++cell) {
    if (form.sentTo[cell]) {
      cell_.post().sendLater(cell, frame::DropImage{.form = form.id()});
    }
  }
}

void Forms::receive(frame::Image& image) {
  images_.emplace(image.form, std::move(image.body));
  if (auto* form = cell_.names().find<FormName>(image.form)) {
    cell_.scheduler().wakeAll(form->waiters);
  }
}

}  // namespace paraml::cellrt
