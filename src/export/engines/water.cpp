// The sea is one rectangle. Other water has a face for each cell with a wet corner, or for each level run of them.

#include "export/engines/water.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "export/bake/tiling.hpp"
#include "export/engines/obj.hpp"
#include "export/sequence.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::string_view kWaterMaterial = "newmtl water\nKd 0.16 0.42 0.6\nKs 0.5 0.5 0.5\nNs 600\nd 0.8\n";

struct WaterFaces {
    std::string vertices;
    std::uint64_t count = 0;  ///< Of vertices.
    /// North-west, south-west, south-east and north-east: counter-clockwise from above.
    std::vector<std::array<std::uint64_t, 4>> quads;
};

/// The water on one tile, apart from any at or under `sea`.
class WaterPatch : public WaterFaces {
  public:
    Result<void> make(const Job& job, const EngineFrame& frame, const Grid& tile, float sea) {
        grid_ = {tile.x.slice(-1, tile.x.count + 2), tile.z.slice(-1, tile.z.count + 2)};
        ground_.resize(grid_.x.count * grid_.z.count);
        level_.resize(ground_.size());
        vertices.clear();
        quads.clear();
        count = 0;
        return job.world.surface(grid_, {.height = ground_, .water_level = level_}, job.detail, Threads{1}).map([&] {
            shows_.resize(ground_.size());
            for (std::size_t i = 0; i < shows_.size(); ++i) shows_[i] = level_[i] > std::max(ground_[i], sea) ? 1 : 0;
            if (std::ranges::find(shows_, 1) == shows_.end()) return;
            numbers_.assign(ground_.size(), 0);
            for (std::int64_t row = 1; row < tile.z.count; ++row) add_row(frame, row);
        });
    }

  private:
    /// The level under a dry place may belong to other water. So a bank takes that of the lowest water beside it.
    [[nodiscard]] float surface_at(std::int64_t at) const {
        if (level_[at] > ground_[at]) return level_[at];
        float lowest = ground_[at];
        for (std::int64_t i = 0; i < 9; ++i) {
            const std::int64_t beside = at + (i / 3 - 1) * grid_.x.count + i % 3 - 1;
            if (level_[beside] > ground_[beside]) lowest = std::min(lowest, level_[beside]);
        }
        return lowest;
    }

    std::uint64_t vertex(const EngineFrame& frame, std::int64_t at) {
        if (numbers_[at] == 0) {
            append_obj_position(frame.engine, grid_.x.position(at % grid_.x.count) - frame.x, surface_at(at),
                                grid_.z.position(at / grid_.x.count) - frame.z, vertices);
            numbers_[at] = static_cast<std::uint32_t>(++count);
        }
        return numbers_[at];
    }

    void add_row(const EngineFrame& frame, std::int64_t row) {
        const std::int64_t south = grid_.x.count;
        const auto has_water = [&](std::int64_t cell) {
            return (shows_[cell] | shows_[cell + 1] | shows_[cell + south] | shows_[cell + south + 1]) != 0;
        };
        const auto is_level = [&](std::int64_t cell) {
            const float y = surface_at(cell);
            return surface_at(cell + 1) == y && surface_at(cell + south) == y && surface_at(cell + south + 1) == y;
        };
        const std::int64_t end = (row + 1) * south - 2;
        for (std::int64_t east = row * south + 1; east < end;) {
            const std::int64_t west = east++;
            if (!has_water(west)) continue;
            if (is_level(west)) {
                while (east < end && has_water(east) && is_level(east)) ++east;
            }
            quads.push_back(
                {vertex(frame, west), vertex(frame, west + south), vertex(frame, east + south), vertex(frame, east)});
        }
    }

    Grid grid_;  ///< The tile, with a border of one sample.
    std::vector<float> ground_;
    std::vector<float> level_;
    std::vector<std::uint8_t> shows_;
    std::vector<std::uint32_t> numbers_;  ///< Of the vertices, from 1.
};

WaterFaces sea_over(const Grid& grid, const EngineFrame& frame, double level) {
    const Box box = extent_of(grid);
    WaterFaces sea{.vertices = {}, .count = 4, .quads = {{1, 2, 3, 4}}};
    for (const auto& [x, z] :
         {std::pair{box.x.low, box.z.low}, {box.x.low, box.z.high}, {box.x.high, box.z.high}, {box.x.high, box.z.low}})
        append_obj_position(frame.engine, x - frame.x, level, z - frame.z, sea.vertices);
    return sea;
}

/// Returns how many vertices it wrote.
Result<std::uint64_t> write_water(const Job& job, const EngineFrame& frame, Range share) {
    std::uint64_t total = 0;
    const auto take = [&](WaterFaces& faces) {
        std::string& text = faces.vertices;
        for (const auto& [a, b, c, d] : faces.quads) {
            fmt::format_to(std::back_inserter(text), "f {0}/1/1 {1}/1/1 {2}/1/1 {3}/1/1\n", total + a, total + b,
                           total + c, total + d);
        }
        total += faces.count;
        return job.output.write(text);
    };
    std::string opening = "mtllib water.mtl\no water\nvt 0 0\n";
    append_obj_normal(frame.engine, 0, 1, 0, opening);
    Result<void> written = job.output.write(opening + "usemtl water\n");

    // A recipe's own water takes the place of the sea.
    const std::vector<std::string> fields = job.world.field_names();
    const bool is_own = std::ranges::find(fields, "water_level") != fields.end();
    float sea = std::numeric_limits<float>::lowest();
    if (written && !is_own && job.world.sea_level()) {
        sea = static_cast<float>(*job.world.sea_level());
        WaterFaces faces = sea_over(job.grid, frame, sea);
        written = take(faces);
    }
    if (written && (is_own || job.world.has_rivers())) {
        constexpr std::size_t kBytesForEach = std::size_t{8} << 20;
        const Tiling tiling{job.grid, 257};
        const auto make = [&](std::int64_t index, WaterPatch& patch) {
            return patch.make(job, frame, tiling.tile(index), sea);
        };
        written = Sequence(job, tiling.count(), kBytesForEach, share).run<WaterPatch>(make, take);
    }
    return written.map([&] { return total; });
}

}  // namespace

Result<std::string> add_water(const Job& job, const EngineFrame& frame, Range share) {
    std::string name = fmt::format("{}water.obj", kModelFolder);
    bool is_dry = true;
    const auto write = [&](Output& output) {
        return write_water(job.writing(output), frame, share).map([&](std::uint64_t count) { is_dry = count == 0; });
    };
    return job.files.add(name, write).and_then([&]() -> Result<std::string> {
        if (!is_dry)
            return job.files.add(fmt::format("{}water.mtl", kModelFolder), kWaterMaterial).map([&] { return name; });
        job.files.withdraw(name);
        return "";
    });
}

}  // namespace drumlin::exporting
