#pragma once

#include <fmt/core.h>

#include "cli/harness.hpp"

namespace drumlin::test {

/// Far apart, each sample needs rivers of its own, so that even the first row of an export takes minutes.
inline const std::string kDearWorld = with_height("erode(40 + 300 * perlin(period = 3000, octaves = 6))") +
                                      "[[scatter]]\nname = 'oak'\nstructure = 'oak'\n";

/// A line of /bin/sh that sends Ctrl-C to `command` once `condition` holds, or by default once it is well at work.
/// A command that is still there after 20 s is killed, which gives another status.
inline std::string interrupting(std::string_view command,
                                std::string_view condition = "[ $(cut -d' ' -f14 /proc/$!/stat) -ge 15 ]") {
    return fmt::format(R"(env --default-signal {} &
                          while kill -0 $! && ! {}; do sleep 0.02; done
                          kill -INT $!
                          timeout 20 tail --pid=$! -s 0.02 -f /dev/null || kill -KILL $!
                          wait $!)",
                       command, condition);
}

inline constexpr int kInterrupted = 130;

}  // namespace drumlin::test
