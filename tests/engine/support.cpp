#include "engine/support.hpp"

#include <drumlin/files.hpp>

#include "base/hash.hpp"

namespace drumlin::test {
namespace {

class OneImage final : public Assets {
  public:
    [[nodiscard]] const Decoders* decoders() const override { return &standard_decoders(); }
    [[nodiscard]] Result<std::string> read(const std::string& path, std::size_t /*max_bytes*/) const override {
        if (path != "patches.r16") return fail("there is no '" + path + "'");
        std::string bytes;
        for (std::uint64_t i = 0; i < 45 * 45; ++i) {
            const std::uint64_t value = i % 45 < 24 ? scramble(i / (45 * 24)) : scramble(i);
            bytes += {static_cast<char>(value), static_cast<char>(value >> 8U)};
        }
        return bytes;
    }
};

Result<World> try_world(const std::string& recipe, const WorldOptions& options) {
    const OneImage files;
    return Recipe::parse({"test.toml", recipe}, &files).and_then([&](const Recipe& parsed) {
        return World::create(parsed, options);
    });
}

}  // namespace

World world_of(const std::string& recipe, const WorldOptions& options) { return checked(try_world(recipe, options)); }

std::string recipe_for(const std::string& expression) { return "[fields]\nf = \"" + expression + "\"\n"; }

Field field_of(const std::string& expression, const WorldOptions& options) {
    return checked(world_of(recipe_for(expression), options).field("f"));
}

std::vector<float> samples(const Field& field, const Grid& grid, Threads threads) {
    std::vector<float> values(checked(sample_count(grid)));
    checked(field.grid(grid, values, threads));
    return values;
}

std::string error_of(const std::string& recipe, const WorldOptions& options) {
    const Result<World> world = try_world(recipe, options);
    return world ? "" : render(world.error());
}

std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

std::uint64_t trials(std::uint64_t usual) {
    const char* effort = std::getenv("DRUMLIN_TEST_EFFORT");
    return usual * (effort == nullptr ? 1 : std::stoull(effort));
}

std::string project_file(const std::string& path) {
    return checked(FileAssets().read(DRUMLIN_SOURCE_DIR "/" + path, kMaxRecipeBytes));
}

std::uint64_t Random::bits() { return scramble(state_++); }

std::int64_t Random::whole(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
}

double Random::real(double low, double high) {
    return low + (high - low) * static_cast<double>(bits() >> 11U) * 0x1p-53;
}

}  // namespace drumlin::test
