#include "host/cells/lifeline.hpp"

#include <sys/socket.h>

#include "host/cells/encoding.hpp"

namespace paraml::host {
namespace {

/// Repeats a `send` or a `recv` until all the bytes have passed.
bool transfer(auto call, int lifeline, auto* bytes, std::size_t size, int flags) {
  while (size > 0) {
    const ssize_t count = call(lifeline, bytes, size, flags);
    if (count > 0) {
      bytes += count;
      size -= count;
    } else if (count == 0 || errno != EINTR) {
      return false;
    }
  }
  return true;
}

template <class Plain>
void sendPlain(int lifeline, const Plain& value, int flags = 0) {
  transfer(send, lifeline, reinterpret_cast<const char*>(&value), sizeof value,
           flags | MSG_NOSIGNAL);
}

template <class Plain>
std::optional<Plain> receivePlain(int lifeline, int flags = 0) {
  Plain value{};
  const bool whole = transfer(recv, lifeline, reinterpret_cast<char*>(&value), sizeof value, flags);
  return whole ? std::optional(value) : std::nullopt;
}

}  // namespace

template <class Archive>
void serialize(Archive& archive, Briefing& briefing) {
  archive(briefing.directory, briefing.incarnation, briefing.lane, briefing.laneMembers);
}

void sendBriefing(int lifeline, const Briefing& briefing) {
  const std::string bytes = encode(briefing);
  sendPlain(lifeline, bytes.size());
  transfer(send, lifeline, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void sendBeat(int lifeline) {
  sendPlain(lifeline, '?', MSG_DONTWAIT);
}

void sendNote(int lifeline, const Note& note) {
  sendPlain(lifeline, note);
}

std::optional<Briefing> receiveBriefing(int lifeline) {
  std::string bytes(receivePlain<std::size_t>(lifeline).value_or(0), '\0');
  if (bytes.empty() || !transfer(recv, lifeline, bytes.data(), bytes.size(), 0)) {
    return std::nullopt;
  }
  return decode<Briefing>(std::move(bytes));
}

bool receiveBeat(int lifeline) {
  return receivePlain<char>(lifeline).has_value();
}

std::optional<Note> receiveNote(int lifeline) {
  return receivePlain<Note>(lifeline, MSG_DONTWAIT);
}

}  // namespace paraml::host
