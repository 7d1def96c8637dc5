#include "cli/harness.hpp"

#include <fmt/core.h>
#include <png.h>
#include <sys/wait.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace drumlin::test {

namespace fs = std::filesystem;

std::string with_height(std::string_view expression) { return fmt::format("[fields]\nheight = \"{}\"\n", expression); }

World world_of(const std::string& recipe) {
    return World::create(Recipe::parse({.name = "test.toml", .text = recipe}).value()).value();
}

std::vector<float> samples_of(const std::string& recipe, const Grid& grid) {
    std::vector<float> samples(sample_count(grid).value());
    EXPECT_TRUE(world_of(recipe).field("height").value().grid(grid, samples));
    return samples;
}

std::vector<float> floats_of(std::string_view bytes) {
    EXPECT_EQ(bytes.size() % sizeof(float), 0);
    std::vector<float> floats(bytes.size() / sizeof(float));
    std::memcpy(floats.data(), bytes.data(), floats.size() * sizeof(float));
    return floats;
}

InFolder::InFolder() {
    fs::create_symlink(DRUMLIN_PROGRAM, root_ / "drumlin");
    fs::create_directory(root_ / "scratch");
    fs::current_path(root_ / "scratch");
}

InFolder::~InFolder() {
    std::error_code ignored;
    fs::current_path(before_, ignored);
}

Outcome InFolder::shell(const std::string& line) const {
    const std::string script =
        fmt::format("PATH='{}':$PATH; exec </dev/null >../out 2>../err\n{}", root_.path().string(), line);
    const int status = std::system(script.c_str());
    return {.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
            .out = read(root_ / "out"),
            .err = read(root_ / "err")};
}

std::string InFolder::succeed(const std::string& line) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
    return outcome.out;
}

void InFolder::expect_refusal(const std::string& line, int status, const std::string& message) const {
    SCOPED_TRACE(line);
    const auto before = snapshot();
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(snapshot(), before);
}

void InFolder::write(const std::string& name, std::string_view bytes) {
    std::ofstream(name, std::ios::binary) << bytes;
}

std::string InFolder::read(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    EXPECT_TRUE(file) << path;
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

Png InFolder::read_png(const std::string& name) {
    std::FILE* file = std::fopen(name.c_str(), "rb");
    if (file == nullptr) throw std::runtime_error("there is no " + name);
    const auto complain = [](png_structp, png_const_charp message) { ADD_FAILURE() << "libpng: " << message; };
    png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, complain, complain);
    png_infop info = png_create_info_struct(reader);
    png_set_user_limits(reader, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_init_io(reader, file);
    png_read_png(reader, info, PNG_TRANSFORM_IDENTITY, nullptr);

    Png png{.width = png_get_image_width(reader, info),
            .height = png_get_image_height(reader, info),
            .bit_depth = png_get_bit_depth(reader, info),
            .channels = png_get_channels(reader, info),
            .bytes = {}};
    for (const png_byte* row : std::span(png_get_rows(reader, info), png.height)) {
        png.bytes.insert(png.bytes.end(), row, row + png_get_rowbytes(reader, info));
    }
    png_destroy_read_struct(&reader, &info, nullptr);
    std::fclose(file);
    return png;
}

std::string InFolder::read_json(const std::string& name, const std::string& pointer) {
    return nlohmann::json::parse(read(name)).at(nlohmann::json::json_pointer(pointer)).dump();
}

std::map<std::string, std::string> InFolder::snapshot() {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(".")) {
        files[entry.path()] = fs::is_regular_file(entry.symlink_status()) ? read(entry) : "";
    }
    return files;
}

}  // namespace drumlin::test
