// All that `encode` and `decode` need for the requests of protocol.hpp, and their answers.
#pragma once

#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/variant.hpp>

#include "host/cells/encoding.hpp"
#include "host/debug/protocol.hpp"
