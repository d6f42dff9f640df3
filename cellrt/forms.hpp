// The images of forms. An image is the packed body with its environment. Only the form's home
// sends it, to each cell once, and a cell keeps it until the home says that the form is gone.
//
// A share is a form without an image. Each of some cells keeps a value of its own under that name,
// for all its processes, and for just as long.
#pragma once

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Forms {
 public:
  explicit Forms(Cell& cell) : cell_(cell) {}

  Held<FormName> create(Parcel body);

  /// For the cells 0 .. `cells` - 1.
  Held<FormName> createShare(NodeId cells);
  /// `bytes` is what the share takes on all cells together.
  void keep(const FormName& share, gc::Root value, std::size_t bytes);
  /// Unit if there is none.
  gc::Value kept(Id share) const;

  /// Sends the image to a cell that lacks it, if this node is the home.
  void offer(FormName& form, NodeId cell);

  /// Null if the image has yet to come; the instance is then woken when it does, or when the
  /// form is lost.
  const Parcel* imageFor(Process& instance, FormName& form);

  /// Forgets what a cell that has died was sent, and wakes those who wait for its images.
  void lose(NodeId cell);

  /// At home, once nobody holds the form.
  void retire(const FormName& form);

  void receive(frame::Image& image);
  void receive(const frame::DropImage& drop) { forget(drop.form); }

  std::size_t imageCount() const { return images_.size(); }

 private:
  void forget(Id form);

  Cell& cell_;
  boost::unordered_flat_map<Id, Parcel> images_;
  boost::unordered_flat_map<Id, gc::Root> kept_;
  std::size_t untoldBytes_ = 0;
};

}  // namespace paraml::cellrt
