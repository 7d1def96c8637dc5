#pragma once

#include <fstream>
#include <string>
#include <string_view>

namespace drumlin::bench {

/// "VmRSS:" is what is resident now, and "VmHWM:" the most that ever was.
inline double resident_megabytes(std::string_view line = "VmRSS:", const std::string& process = "self") {
    std::ifstream status("/proc/" + process + "/status");
    for (std::string word; status >> word && word != line;) continue;
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

}  // namespace drumlin::bench
