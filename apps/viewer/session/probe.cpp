#include "session/probe.hpp"

#include <cmath>

namespace drumlin::viewer {

/// Keeps a world's compiled fields. Only the worker calls it.
class Probe::Reader {
  public:
    explicit Reader(World world) : world_(std::move(world)) {}

    Reading read(const Spot& spot) {
        Reading reading{.spot = spot};
        read_surface(reading);
        reading.y = spot.y.value_or(std::ceil(reading.height.value_or(1)) - 1);  // The top block.
        if (fields_.empty()) compile();
        for (const Field& field : fields_) {
            const Result<float> value = field.at(spot.x, reading.y, spot.z);
            reading.values.push_back(
                {field.name(), value ? std::optional(*value) : std::nullopt, field.depends_on_y()});
        }
        return reading;
    }

  private:
    void compile() {
        for (const std::string& name : world_.field_names()) {
            if (Result<Field> field = world_.field(name)) fields_.push_back(std::move(*field));
        }
    }

    // Each part is asked for alone, since a world may lack one and have the others.
    void read_surface(Reading& reading) const {
        const Grid grid{.x = {.origin = reading.spot.x}, .z = {.origin = reading.spot.z}};
        const auto has = [&](const Surface& out) { return world_.surface(grid, out, {}, Threads{1}).has_value(); };
        float height = 0;
        float water = 0;
        std::uint16_t index = 0;
        if (has({.height = {&height, 1}, .water_level = {&water, 1}})) {
            reading.height = height;
            if (water > height) reading.water_depth = water - height;
        }
        if (has({.biome = {&index, 1}})) reading.biome = world_.biomes()[index];
        if (has({.tile = {&index, 1}}) && index != kNoTile) reading.tile = world_.tiles()[index];
    }

    World world_;
    std::vector<Field> fields_;
};

void Probe::set_world(const World& world) {
    reader_ = std::make_shared<Reader>(world);
    static_cast<void>(read(std::nullopt));
}

const std::optional<Reading>& Probe::read(const std::optional<Spot>& spot) {
    if (!spot) {
        worker_.forget();
        reading_.reset();
    }
    if (auto done = worker_.take(); done && *done) reading_ = std::move(**done);
    if (spot && spot != asked_) worker_.request([reader = reader_, at = *spot] { return reader->read(at); });
    asked_ = spot;
    return reading_;
}

}  // namespace drumlin::viewer
