#include "fuzz/target.hpp"

#include <fstream>

namespace drumlin::test::fuzz {

void require(bool holds, const std::string& promise) {
    if (!holds) throw std::logic_error("broken promise: " + promise);
}

std::string read_file(const std::filesystem::path& file) { return checked(FileAssets().read(file, kMaxRecipeBytes)); }

void write_file(const std::filesystem::path& file, std::string_view bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
}

}  // namespace drumlin::test::fuzz
