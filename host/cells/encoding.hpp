// The bytes of what the host, its agents and their cells tell each other. All are of one build,
// and trust each other.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "host/cells/lifeline.hpp"

namespace paraml::cellrt {

template <class Archive>
void serialize(Archive& archive, Location& location) {
  archive(location.machine, location.pid);
}

}  // namespace paraml::cellrt

namespace paraml::host {

template <class Archive>
void serialize(Archive& archive, Directory& directory) {
  archive(directory.locations, directory.origin, directory.folder, directory.endpoints,
          directory.key.secret, directory.timeout);
}

template <class Value>
std::string encode(const Value& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive archive(bytes);
  archive(value);
  return std::move(bytes).str();
}

template <class Value>
Value decode(std::string text) {
  std::istringstream bytes(std::move(text));
  cereal::BinaryInputArchive archive(bytes);
  Value value;
  archive(value);
  return value;
}

}  // namespace paraml::host
