#include "view_command.hpp"

#include <algorithm>
#include <cmath>
#include <drumlin/recipe.hpp>

#include "blocks/picture.hpp"
#include "lists.hpp"
#include "map/camera.hpp"

namespace drumlin::cli {
namespace {

using viewer::Layer;

/// Empty unless `text` is numbers parted by commas, each within the world's limit.
std::vector<double> numbers_in(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view item : items_of(text)) {
        const std::optional<double> number = parse_number(item);
        if (!number || std::abs(*number) > kWorldLimit) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

/// `names` are in the order of the enumerators.
template <class Enum>
std::optional<Enum> named(std::string_view text, std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find(names, text);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

bool read_form(std::string_view text, ViewCommand& command) {
    command.form = named<View::Form>(text, {"map", "mesh", "voxel"});
    return command.form.has_value();
}

bool read_place(std::string_view text, ViewCommand& command) {
    const std::vector<double> at = numbers_in(text);
    if (at.size() == 2) command.place = viewer::Place{.x = at[0], .z = at[1]};
    if (at.size() == 3) command.place = viewer::Place{.x = at[0], .z = at[2], .y = at[1]};
    return command.place.has_value();
}

bool read_look(std::string_view text, ViewCommand& command) {
    const std::vector<double> angles = numbers_in(text);
    if (angles.size() == 2 && std::abs(angles[1]) <= 90) command.look = viewer::Look{angles[0], angles[1]};
    return command.look.has_value();
}

bool read_distance(std::string_view text, ViewCommand& command) {
    command.settings.distance = parse_number(text);
    return command.settings.distance > 0 && command.settings.distance <= 1e7;
}

bool read_radius(std::string_view text, ViewCommand& command) {
    command.settings.radius = parse_number(text);
    return command.settings.radius >= viewer::blocks::kRadii.low &&
           command.settings.radius <= viewer::blocks::kRadii.high;
}

bool read_quality(std::string_view text, ViewCommand& command) {
    command.settings.quality = named<viewer::Quality>(text, {"low", "medium", "high"});
    return command.settings.quality.has_value();
}

// These three mean the map, unless another view was asked for.

bool read_scale(std::string_view text, ViewCommand& command) {
    constexpr Range kAllowed = viewer::MapCamera::kMetresPerPixel;
    const std::optional<double> scale = parse_number(text);
    if (command.place) command.place->metres_per_pixel = scale;
    command.form = command.form.value_or(View::Form::map);
    return scale >= kAllowed.low && scale <= kAllowed.high;
}

bool read_layer(std::string_view text, ViewCommand& command) {
    const std::optional<Layer::Kind> kind = named<Layer::Kind>(text, {"relief", "biomes", "tiles"});
    if (kind) command.settings.layer = Layer{*kind};
    command.form = command.form.value_or(View::Form::map);
    return kind.has_value();
}

bool read_field(std::string_view text, ViewCommand& command) {
    command.settings.layer =
        Layer{Layer::Kind::field, std::string(text), command.place ? command.place->y.value_or(0) : 0};
    command.form = command.form.value_or(View::Form::map);
    return true;
}

bool read_pixels(std::string_view text, ViewCommand& command) {
    const std::vector<double> size = numbers_in(text);
    const auto is_count = [](double number) { return number >= 1 && number <= 1e9 && std::floor(number) == number; };
    if (size.size() != 2 || !std::ranges::all_of(size, is_count)) return false;
    command.pixels = {static_cast<int>(size[0]), static_cast<int>(size[1])};
    return true;
}

constexpr ViewOption kOptions[] = {
    {"--view", "V", "map, mesh or voxel", "map, mesh or voxel (default: the recipe's)", read_form},
    {"--at", "X,Y,Z", "two or three numbers within 2^40 of 0, such as 500,120,-40",
     "Where the eye is; X,Z leaves its height to the view", read_place},
    {"--look", "YAW,PITCH", "two angles, the second from -90 to 90, such as 45,-10",
     "Degrees clockwise from north, and above the horizon", read_look},
    {"--distance", "METRES", "a number above 0 and up to 1e7, such as 30000", "How far to draw the mesh",
     read_distance},
    {"--radius", "METRES", "a number from 16 to 1024, such as 256", "How far the voxel view draws blocks", read_radius},
    {"--quality", "Q", "low, medium or high", "low, medium or high", read_quality},
    {"--scale", "METRES", "a number from 1/256 to 2^24, such as 4 or 0.25", "Metres to a pixel of the map", read_scale},
    {"--layer", "L", "relief, biomes or tiles", "What the map shows: relief, biomes or tiles", read_layer},
    {"--field", "NAME", "a name", "Show a field as a heat map; a 3D one is cut at the Y of --at", read_field},
    {"--pixels", "W,H", "two whole numbers above 0, such as 1920,1080", "The picture's size (default: 1280,720)",
     read_pixels, true}};

}  // namespace

std::span<const ViewOption> view_options() { return kOptions; }

}  // namespace drumlin::cli
