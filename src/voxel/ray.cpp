#include <cmath>
#include <drumlin/collision.hpp>
#include <limits>

#include "base/float_mode.hpp"
#include "voxel/reader.hpp"

namespace drumlin {
namespace {

std::array<double, 3> unit(const Position& direction) {
    std::array<double, 3> parts = voxel::axes_of(direction);
    const double largest = std::max({std::abs(parts[0]), std::abs(parts[1]), std::abs(parts[2])});
    if (largest == 0 || !std::ranges::all_of(parts, [](double part) { return std::isfinite(part); })) {
        refuse(fmt::format("a ray's direction must be finite and not zero, but is ({}, {}, {})", parts[0], parts[1],
                           parts[2]));
    }
    for (double& part : parts) part /= largest;  // So that the squares neither overflow nor vanish.
    const double length = std::sqrt(parts[0] * parts[0] + parts[1] * parts[1] + parts[2] * parts[2]);
    for (double& part : parts) part /= length;
    return parts;
}

// A ray's progress along one axis. Each distance is worked out afresh, so rounding does not add up.
struct Track {
    double origin;
    double direction;
    std::int64_t block = static_cast<std::int64_t>(std::floor(origin));
    double leaves_at = exit();

    [[nodiscard]] double exit() const {
        if (direction == 0) return std::numeric_limits<double>::infinity();
        return std::abs((static_cast<double>(block + (direction > 0 ? 1 : 0)) - origin) / direction);
    }
    void step() {
        block += direction > 0 ? 1 : -1;
        leaves_at = exit();
    }
};

bool stops(const voxel::Reader& reader, Ray::Stop stop, BlockId block) {
    if (stop == Ray::Stop::solid) return reader.is_solid(block);
    return block != kAir && (stop == Ray::Stop::any || !reader.is_liquid(block));
}

}  // namespace

Result<std::optional<RayHit>> cast_ray(const VoxelWorld& voxels, const Ray& ray) {
    const StandardFloatMode mode;
    return catching_failure([&]() -> std::optional<RayHit> {
        voxel::check_position(ray.origin);
        voxel::check_reach(ray.reach, "the ray's reach");
        const std::array<double, 3> direction = unit(ray.direction);
        std::array<Track, 3> tracks{
            {{ray.origin.x, direction[0]}, {ray.origin.y, direction[1]}, {ray.origin.z, direction[2]}}};
        voxel::Reader reader(voxels);
        RayHit hit;
        while (hit.distance <= ray.reach) {
            hit.at = {tracks[0].block, tracks[1].block, tracks[2].block};
            hit.block = reader.at(hit.at);
            if (stops(reader, ray.stop, hit.block)) return hit;
            // One axis at a time even on a tie, so that no ray slips between blocks that share only an edge.
            const auto next = std::ranges::min_element(tracks, {}, &Track::leaves_at);
            hit.face = static_cast<Face>(2 * (next - tracks.begin()) + (next->direction < 0 ? 1 : 0));
            hit.distance = next->leaves_at;
            next->step();
        }
        return std::nullopt;
    });
}

}  // namespace drumlin
