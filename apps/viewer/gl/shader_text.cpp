#include "gl/shader_text.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>
#include <vector>

namespace drumlin::viewer::gl {
namespace {

using File = std::pair<std::string_view, std::string_view>;

const std::initializer_list<File> kFiles = {
#include "shader_files.inc"
};

Result<void> expand(std::string_view name, std::vector<std::string_view>& seen, std::string& out) {
    if (std::ranges::find(seen, name) != seen.end()) return {};
    seen.push_back(name);
    const auto* file = std::ranges::find(kFiles, name, &File::first);
    if (file == kFiles.end()) return fail("there is no shader named " + std::string(name));

    constexpr std::string_view kInclude = "#include \"";
    std::string_view rest = file->second;
    for (auto at = rest.find(kInclude); at != std::string_view::npos; at = rest.find(kInclude)) {
        out += rest.substr(0, at);
        rest.remove_prefix(at + kInclude.size());
        const std::string_view included = rest.substr(0, rest.find('"'));
        if (auto done = expand(included, seen, out); !done) return done;
        rest.remove_prefix(std::min(included.size() + 1, rest.size()));
    }
    out += rest;
    return {};
}

}  // namespace

Result<std::string> shader_text(std::string_view file) {
    std::vector<std::string_view> seen;
    std::string text;
    return expand(file, seen, text).map([&] { return std::move(text); });
}

}  // namespace drumlin::viewer::gl
