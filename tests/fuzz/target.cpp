#include "fuzz/target.hpp"

#include <fstream>

namespace drumlin::test::fuzz {

void require(bool holds, const std::string& promise) {
    if (!holds) throw std::logic_error("broken promise: " + promise);
}

Result<std::string> FilesInMemory::read(const std::string& path, std::size_t /*max_bytes*/) const {
    const auto found = files_.find(path);
    if (found == files_.end()) return fail("there is no '" + path + "'");
    return found->second;
}

std::string read_file(const std::filesystem::path& file) { return checked(FileAssets().read(file, kMaxRecipeBytes)); }

void write_file(const std::filesystem::path& file, std::string_view bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
}

}  // namespace drumlin::test::fuzz
