#include "ui/report.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace drumlin::viewer {

Report::Report() {
    if (const char* path = std::getenv("DRUMLIN_VIEWER_REPORT")) path_ = path;
}

void Report::add(std::string_view name, std::string_view text) {
    if (!wanted()) return;
    text_.append(name).push_back('\t');
    std::ranges::replace_copy(text, std::back_inserter(text_), '\n', ' ');
    text_.push_back('\n');
}

void Report::publish() {
    if (!wanted()) return;
    const std::string draft = path_ + ".draft";
    const bool written = !(std::ofstream(draft) << text_ << std::flush).fail();
    if (std::error_code ignored; written) std::filesystem::rename(draft, path_, ignored);
    text_.clear();
}

}  // namespace drumlin::viewer
