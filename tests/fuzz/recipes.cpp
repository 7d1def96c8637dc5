// An input is a recipe or, after a leading '=', one expression.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <drumlin/export.hpp>
#include <drumlin/model.hpp>
#include <set>

#include "engine/random_recipe.hpp"
#include "fuzz/target.hpp"
#include "support/files_in_memory.hpp"
#include "support/vox_files.hpp"

namespace drumlin::test::fuzz {
namespace {

constexpr std::string_view kAroundAnExpression = R"toml([params]
amount = 3
flag = true
style = { value = "ridged", choices = ["ridged", "billow"] }
[functions]
"ridge(p, k)" = "pow(1 - abs(perlin(period = p)), k)"
[fields]
g0 = "x / 7 - z"
g1 = "9 * value(period = 5)"
g2 = "y * g1"
f = ''')toml";

// Neither side is a whole number of vectors.
constexpr std::array<Grid, 2> kPlaces{
    {{{-4.5, 11}, {-1, 3}, Axis{-1, 2}}, {{1e12, 9, 37}, {-3e7, 2, 0.5}, Axis{70, 1}}}};

Result<Recipe> parsed(std::string text) {
    static const FilesInMemory files({
        {"patches.r16", repeated("a heightmap 5 by 5", 3).substr(0, 50)},
        {"hut.vox", vox::vox_file(vox::model({2, 2, 2}, {0, 0, 0, 1, 1, 1, 1, 2}))},
        {"base.toml", "[params]\nrelief = 9\n[fields]\nheight = 'relief * sin(x)'\n[[biomes]]\nname = 'plain'\n"},
    });
    return Recipe::parse({"fuzz.toml", std::move(text)}, &files);
}

/// Nothing if it is refused.
std::vector<std::uint32_t> bits_of(const Field& field, const Grid& grid) {
    std::vector<float> values(checked(sample_count(grid)));
    if (refused(field.grid(grid, values, {1}))) return {};
    const auto range = [](const Axis& axis) { return Range{axis.position(0), axis.position(axis.count - 1)}; };
    const Range bounds = checked(field.bounds({range(grid.x), range(grid.z), range(*grid.y)}));
    std::vector<std::uint32_t> bits;
    for (const float value : values) {
        require(bounds.low <= value && value <= bounds.high, "values lie within their bounds");
        bits.push_back(std::bit_cast<std::uint32_t>(value));
    }
    return bits;
}

void compare_field(const World& world, const World& plain, const std::string& name, const Grid& grid) {
    const Result<Field> field = world.field(name);
    if (refused(field)) return;
    require(bits_of(*field, grid) == bits_of(checked(plain.field(name)), grid), "optimising changes no bit of " + name);
}

void look_at_the_ground(const World& world) {
    std::array<Color, 2> colors{};
    std::array<std::uint16_t, 2> tiles{};
    std::array<float, 2> heights{};
    if (refused(world.surface({{3, 2}, {5, 1}}, {.height = heights, .tile = tiles, .color = colors}, {}, {1}))) return;
    require(tiles[0] == kNoTile || tiles[0] < world.tiles().size(), "tiles are the world's");
    refused(world.props());
    refused(world.scatter({3, 5, 4, 4}, {1}));
    std::array<BlockId, 8> blocks{};
    const auto level = static_cast<std::int64_t>(std::clamp(heights[0], -1e9F, 1e9F));
    if (refused(world.blocks({{3, level - 2, 5}, {2, 4, 1}}, blocks, {1}))) return;
    require(std::ranges::max(blocks) < world.block_types().size(), "blocks are the world's");
}

bool check_recipe(std::string_view input) {
    const bool is_expression = input.starts_with('=');
    const Result<Recipe> recipe =
        parsed(is_expression ? fmt::format("{}{}\n'''\n", kAroundAnExpression, input.substr(1)) : std::string(input));
    if (refused(recipe)) return false;
    const World world = checked(World::create(*recipe));
    // One sample of these costs as much as a thousand other inputs.
    if (world.is_eroded()) return true;

    const World plain = checked(World::create(*recipe, {.optimise = false}));
    if (is_expression) {
        for (const Grid& grid : kPlaces) compare_field(world, plain, "f", grid);
        return true;
    }
    // The input's length chooses among the slower checks, so that each input is quick.
    const std::size_t choice = input.size() % 8;
    for (const char* name : {"f", "height", "biome", "solid"}) compare_field(world, plain, name, kPlaces[choice % 2]);
    if (choice < 2) look_at_the_ground(world);
    if (choice == 2) {
        const Result<std::string> text = recipe_text(world);
        if (!refused(text)) require(parsed(*text).has_value(), "a recipe that we write can be read");
    }
    return true;
}

/// The manual's examples that stand alone.
void add_examples(Texts& seeds) {
    constexpr std::string_view kOpening = "```toml\n";
    for (const char* page : {"recipes", "biomes", "scatter", "imports", "erosion"}) {
        const std::string text = project_file(fmt::format("docs/{}.md", page));
        for (std::size_t at = text.find(kOpening); at != std::string::npos; at = text.find(kOpening, at)) {
            at += kOpening.size();
            std::string example = text.substr(at, text.find("```", at) - at);
            if (parsed(example)) seeds.push_back(std::move(example));
        }
    }
}

Texts recipe_seeds() {
    Texts seeds{
        "extends = 'base.toml'\n[params]\nrelief = 2\n[[biomes]]\nname = 'top'\nwhen = 'height > 1'\n",
        "[fields]\nheight = '0'\n[[scatter]]\nname = 'hut'\nstructure = 'hut.vox'\nsink = 1\npalette = { 1 = 'log' }\n",
        "[fields]\nsolid = 'y < sin(x)'\n[world]\ny_range = [-8, 8]\nspawn = [1, 2]\nfog = 300\nsky = '#aabbcc'\n",
        "=if(style == 'ridged', perlin(period = 9, fractal = style), 0)",
        "=erode(g1, scale = 4000, strength = 1, river_width = 2, protect = 0, terraces = 3, roughness = 1)"};
    for (const BuiltInRecipe& recipe : built_in_recipes()) seeds.emplace_back(recipe.text);
    add_examples(seeds);
    for (std::uint64_t trial = 0; trial < 60; ++trial) {
        Random random(trial);
        const std::string recipe = random_recipe(random);
        const std::size_t start = recipe.find("raw = \"") + 7;
        const std::string expression = recipe.substr(start, recipe.find('"', start) - start);
        if (expression.size() < 600) seeds.push_back(trial % 8 == 0 ? recipe : "=" + expression);
    }
    return seeds;
}

Texts recipe_words() {
    std::set<std::string> words{" and ", " or ", "not ", " in ", " == ", " <= ", "'''", "\\u00e9", "\r\n", "[[", "]]"};
    for (const FunctionHelp& function : function_help()) words.insert(fmt::format("{}(", function.name));
    // Every key, argument and choice is in the manual, as code.
    for (const char* page : {"recipes", "functions", "biomes", "scatter", "imports"}) {
        const std::string text = project_file(fmt::format("docs/{}.md", page));
        std::string word;
        bool in_code = false;
        for (const char letter : text) {
            if (in_code && (letter == '_' || (letter >= 'a' && letter <= 'z'))) {
                word += letter;
            } else if (!word.empty()) {
                words.insert(std::exchange(word, {}));
            }
            if (letter == '`') in_code = !in_code;
        }
    }
    return {words.begin(), words.end()};
}

}  // namespace

const Target kRecipes{"recipes", check_recipe, recipe_seeds, recipe_words, true};

}  // namespace drumlin::test::fuzz
