#include "host/cluster/messages.hpp"

#include <cereal/types/common.hpp>
#include <cereal/types/variant.hpp>

#include "host/cells/encoding.hpp"

namespace paraml::cellrt {

template <class Archive>
void serialize(Archive& archive, Complaint& complaint) {
  archive(complaint.kind, complaint.from, complaint.fromIncarnation, complaint.peer,
          complaint.peerIncarnation);
}

}  // namespace paraml::cellrt

namespace paraml::host {
namespace message {

template <class Archive>
void serialize(Archive& archive, Hello& hello) {
  auto& [posting, whereabouts] = hello;
  archive(posting.rank, posting.machines, posting.machineList, posting.name, posting.cores,
          whereabouts.addresses, whereabouts.ownEnd, whereabouts.hostEnd);
}

template <class Archive>
void serialize(Archive& archive, Started& started) {
  archive(started.pids, started.ports);
}

template <class Archive>
void serialize(Archive& archive, Replace& replace) {
  archive(replace.cell, replace.next);
}

template <class Archive>
void serialize(Archive& archive, Replaced& replaced) {
  archive(replaced.pid);
}

template <class Archive, class Message>
  requires std::is_empty_v<Message>
void serialize(Archive& /*archive*/, Message& /*message*/) {}

}  // namespace message

template <class Archive>
void serialize(Archive& archive, Address& address) {
  archive(address.text, address.prefixBits);
}

template <class Archive>
void serialize(Archive& archive, Loss& loss) {
  archive(loss.cell, loss.incarnation, loss.reason);
}

template <class Archive>
void serialize(Archive& archive, CrewPlan& plan) {
  archive(plan.shape.rows, plan.shape.columns, plan.firstCell, plan.cells, plan.words,
          plan.sharesMemory, plan.timeout);
}

std::string encodeForHost(const ToHost& message) {
  return encode(message);
}

std::string encodeForAgent(const ToAgent& message) {
  return encode(message);
}

ToHost decodeForHost(std::string bytes) {
  return decode<ToHost>(std::move(bytes));
}

ToAgent decodeForAgent(std::string bytes) {
  return decode<ToAgent>(std::move(bytes));
}

}  // namespace paraml::host
