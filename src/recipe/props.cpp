#include "recipe/props.hpp"

#include <fmt/format.h>

#include "base/path.hpp"
#include "recipe/lists.hpp"
#include "recipe/world_table.hpp"
#include "structure/chicken.hpp"

namespace drumlin::recipe {
namespace {

double read_scale(const Toml& entry, const Model& model, const Reader& reader) {
    const Toml* scale = entry.find("scale");
    const Toml* height = entry.find("height");
    if (scale != nullptr && height != nullptr) scale->refuse_key("give a prop a 'scale' or a 'height', not both");
    if (height == nullptr) return scale == nullptr ? 1 : reader.number(*scale, {1e-6, 1e6});
    const double own = model.bounds.y.high - model.bounds.y.low;
    if (own < 1e-9) height->refuse_key("this model is flat, so it cannot be given a height", "give it a 'scale'");
    return reader.number(*height, {1e-3, 1e5}) / own;
}

}  // namespace

std::shared_ptr<const Model> read_model(const Toml& value, Library& library) {
    const std::string& name = read_text(value);
    if (name == "chicken") return structure::chicken();
    if (is_bare_name(name)) {
        value.refuse(fmt::format("there is no built-in model named '{}'", name),
                     "name an .obj, .gltf or .glb file, or the built-in 'chicken'");
    }
    return library.model(FileName::of(value.value));
}

std::vector<PlacedProp> read_props(const std::vector<Toml>& entries, bool has_ground, Library& library,
                                   const Reader& reader) {
    std::vector<PlacedProp> props;
    for (const Toml& entry : entries) {
        entry.expect_keys({"name", "model", "at", "scale", "height", "turn", "face_player"}, "a prop");
        const Toml& at = required(entry, "at", "a prop");
        const WorldTable::Spawn place = read_place(at, reader);
        if (!place.y && !has_ground) at.refuse("there is no ground to stand this on", "give it [X, Y, Z]");
        Prop prop{.name = std::string(name_of(entry)),
                  .model = read_model(required(entry, "model", "a prop"), library),
                  .at = {place.x, place.y.value_or(0), place.z}};
        prop.scale = read_scale(entry, *prop.model, reader);
        if (const Toml* turn = entry.find("turn")) prop.turn = reader.number(*turn, {-3600, 3600});
        if (const Toml* faces = entry.find("face_player")) prop.faces_player = reader.flag(*faces);
        props.push_back({std::move(prop), !place.y});
    }
    return props;
}

}  // namespace drumlin::recipe
