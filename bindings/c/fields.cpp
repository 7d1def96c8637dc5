// Fields, biomes and the surface.

#include <array>

#include "handles.hpp"

using namespace drumlin;
using namespace drumlin::c;

struct DrumlinField {
    Field field;
    Threads threads;
};

DrumlinGrid drumlin_flat_grid(double x, double z, int64_t width, int64_t depth, double step) {
    return {{x, step, width, 0}, {z, step, depth, 0}, {0, step, 0, 0}};
}

DrumlinStatus drumlin_world_field_names(const DrumlinWorld* world, const char** out, size_t capacity, size_t* count,
                                        DrumlinError* error) {
    return listing(
        out, capacity, count, error, [&] { return std::span(need(world, "world").field_names); },
        [](const std::string& name) { return name.c_str(); });
}

DrumlinStatus drumlin_field_create(const DrumlinWorld* world, const char* name, double detail, DrumlinField** field,
                                   DrumlinError* error) {
    return creating(field, "field", error, [&] {
        const DrumlinWorld& self = need(world, "world");
        return DrumlinField{or_throw(self.world.field(text_of(name, "name"), {detail})), self.threads};
    });
}

void drumlin_field_destroy(DrumlinField* field) { delete field; }

DrumlinStatus drumlin_field_depends_on_y(const DrumlinField* field, bool* depends, DrumlinError* error) {
    return answering(depends, "depends", error, [&] { return need(field, "field").field.depends_on_y(); });
}

DrumlinStatus drumlin_field_grid(const DrumlinField* field, DrumlinGrid grid, float* out, size_t capacity,
                                 DrumlinError* error) {
    return guarded(error, [&] {
        const DrumlinField& self = need(field, "field");
        const Grid places = from_c(grid);
        or_throw(self.field.grid(places, room_for(or_throw(sample_count(places)), out, capacity), self.threads));
    });
}

DrumlinStatus drumlin_field_sample(const DrumlinField* field, const double* x, const double* y, const double* z,
                                   size_t count, float* out, size_t capacity, DrumlinError* error) {
    return guarded(error, [&] {
        const DrumlinField& self = need(field, "field");
        const Points points{array_of(x, count, "x"), array_of(z, count, "z"), {y, y == nullptr ? 0 : count}};
        or_throw(self.field.sample(points, room_for(count, out, capacity), self.threads));
    });
}

DrumlinStatus drumlin_field_at(const DrumlinField* field, DrumlinPosition at, float* value, DrumlinError* error) {
    return answering(value, "value", error, [&] { return or_throw(need(field, "field").field.at(at.x, at.y, at.z)); });
}

DrumlinStatus drumlin_field_bounds(const DrumlinField* field, DrumlinPosition low, DrumlinPosition high,
                                   DrumlinRange* range, DrumlinError* error) {
    return answering(range, "range", error, [&] {
        const Box box{.x = {low.x, high.x}, .z = {low.z, high.z}, .y = {low.y, high.y}};
        return to_c(or_throw(need(field, "field").field.bounds(box)));
    });
}

DrumlinStatus drumlin_world_swatches(const DrumlinWorld* world, DrumlinCover cover, DrumlinSwatch* out, size_t capacity,
                                     size_t* count, DrumlinError* error) {
    const auto swatches = [&] {
        const World& self = need(world, "world").world;
        const std::array lists{self.tiles(), self.biomes(), self.materials()};
        check_index(cover, lists.size(), "cover");
        return lists[cover];
    };
    return listing(out, capacity, count, error, swatches, [](const Swatch& swatch) {
        return DrumlinSwatch{swatch.name.c_str(), to_c(swatch.color)};
    });
}

DrumlinStatus drumlin_world_surface(const DrumlinWorld* world, DrumlinGrid grid, double detail,
                                    const DrumlinSurface* out, DrumlinError* error) {
    static_assert(sizeof(DrumlinColor) == sizeof(Color) && DRUMLIN_NO_TILE == kNoTile);
    return guarded(error, [&] {
        const DrumlinWorld& self = need(world, "world");
        const DrumlinSurface& arrays = need(out, "out");
        const auto samples = static_cast<std::uint64_t>(or_throw(sample_count(from_c(grid))));
        const auto room = [&]<class T>(T* array, std::size_t capacity, std::string_view name, std::size_t planes = 1) {
            if (array == nullptr || planes == 0) return std::span<T>();
            return room_for(samples > UINT64_MAX / planes ? UINT64_MAX : samples * planes, array, capacity, name);
        };
        const Surface surface{
            .height = room(arrays.height, arrays.capacity, "height"),
            .water_level = room(arrays.water_level, arrays.capacity, "water_level"),
            .biome = room(arrays.biome, arrays.capacity, "biome"),
            .tile = room(arrays.tile, arrays.capacity, "tile"),
            .color = room(reinterpret_cast<Color*>(arrays.color), arrays.capacity, "color"),
            .weights = room(arrays.weights, arrays.weights_capacity, "weights", self.world.materials().size()),
            .density = room(arrays.density, arrays.density_capacity, "density", self.world.scatter_rules().size())};
        or_throw(self.world.surface(from_c(grid), surface, {detail}, self.threads));
    });
}
