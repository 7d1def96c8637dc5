#include "player/arrival.hpp"

#include <drumlin/model.hpp>

#include "outdoors/geometry.hpp"

namespace drumlin::viewer::player {
namespace {

constexpr glm::dvec3 kToEye{0, kEyeHeight, 0};
constexpr double kLevelPitch = -4;

/// The first layer above the ground and the water, as generated.
Result<double> surface_at(const World& world, const glm::dvec3& feet) {
    float height = 0;
    float water = 0;
    const Grid grid{.x = {.origin = std::floor(feet.x)}, .z = {.origin = std::floor(feet.z)}};
    return world.surface(grid, {.height = {&height, 1}, .water_level = {&water, 1}}, {}, Threads{1}).map([&] {
        return std::clamp<double>(std::ceil(std::max(height, water)), -kFarthest, kFarthest);
    });
}

bool is_covered(const World& world, const glm::dvec3& feet) {
    return !is_outside(feet, world.bounds()) && feet.y + kEyeHeight < surface_at(world, feet).value_or(-kFarthest);
}

/// Close by if there is room, and else on the surface: the first gap above may be a cave with no way out.
Result<Arrival> make_room(const VoxelWorld& voxels, Arrival arrival, bool may_be_covered) {
    Result<std::optional<Position>> clear = lift_clear(voxels, body_at(arrival.feet), kShortLift);
    if (clear && (!*clear || (!may_be_covered && is_covered(voxels.world(), vector_of(**clear))))) {
        clear = surface_at(voxels.world(), arrival.feet).and_then([&](double surface) {
            return lift_clear(voxels, body_at({arrival.feet.x, std::max(arrival.feet.y, surface), arrival.feet.z}));
        });
    }
    return clear.map([&](const std::optional<Position>& feet) {
        arrival.is_buried = !feet || feet->y > kFarthest;
        arrival.flying = arrival.flying || arrival.is_buried;
        if (!arrival.is_buried) arrival.feet = vector_of(*feet);
        return arrival;
    });
}

/// From above and to one side, taking in all of a small world or the land about the spawn.
Result<Arrival> overview(const World& world, Threads threads) {
    constexpr double kWidest = 160;
    constexpr double kNearest = 12;
    const std::optional<Area> bounds = world.bounds();
    const bool fits = bounds && std::max(bounds->width, bounds->depth) <= kWidest;
    const Result<Area> area = fits ? *bounds : world.spawn(threads).map([&](const Position& spawn) {
        const glm::dvec3 middle = glm::clamp(vector_of(spawn), kWidest - kWorldLimit, kWorldLimit - kWidest);
        return Area{middle.x - kWidest / 2, middle.z - kWidest / 2, kWidest, kWidest};
    });
    if (!area) return tl::unexpected(area.error());
    return world.surface_layers(*area, Threads{1}).map([&](const Layers& layers) {
        const double relief = std::min(static_cast<double>(layers.high - layers.low), kWidest);
        const glm::dvec3 middle(area->x + area->width / 2, static_cast<double>(layers.high) - 0.6 * relief,
                                area->z + area->depth / 2);
        const Look look{kSun.yaw + 90, -42};
        const double back =
            std::max({0.98 * std::max(area->width, area->depth) + 0.25 * relief, 1.3 * relief, kNearest});
        return Arrival{.feet = confined(middle - back * direction_of(look), {}),
                       .flying = true,
                       .look = {look.yaw, world.view().pitch.value_or(look.pitch - 7)}};
    });
}

/// Towards the first prop that is near and in plain sight.
std::optional<Look> look_at_prop(const VoxelWorld& voxels, const glm::dvec3& eye) {
    constexpr double kNear = 96;
    for (const Prop& prop : voxels.world().props().value_or(std::vector<Prop>())) {
        const Range tall = prop.model->bounds.y;
        const glm::dvec3 way = vector_of(prop.at) + glm::dvec3(0, prop.scale * (tall.low + tall.high) / 2, 0) - eye;
        const double distance = glm::length(way);
        if (distance > kNear) continue;
        const auto hit = cast_ray(voxels, {position_of(eye), position_of(way), distance, Ray::Stop::solid});
        if (hit && !*hit)
            return Look{glm::degrees(std::atan2(way.x, -way.z)),
                        std::clamp(glm::degrees(std::asin(way.y / distance)), -20.0, 20.0)};
    }
    return {};
}

/// Where there is most room, with the sun to one side if it is all the same.
double best_yaw(const VoxelWorld& voxels, const glm::dvec3& eye) {
    constexpr int kWays = 24;
    constexpr double kReach = 24;
    std::array<double, kWays> room{};
    for (int way = 0; way < kWays; ++way) {
        const Ray ray{position_of(eye), position_of(direction_of({360.0 * way / kWays, -3})), kReach, Ray::Stop::solid};
        const std::optional<RayHit> hit = cast_ray(voxels, ray).value_or(std::nullopt);
        const bool leaves_world = is_outside(eye + kReach * vector_of(ray.direction), voxels.world().bounds());
        room.at(way) = (hit ? hit->distance / kReach : 1) - (leaves_world ? 1 : 0);
    }
    std::pair<double, double> best{-kWays, 0};
    for (int way = 0; way < kWays; ++way) {
        const double yaw = 360.0 * way / kWays;
        double merit = -std::abs(std::abs(std::remainder(yaw - kSun.yaw, 360)) - 110) / 180;
        for (int aside = -2; aside <= 2; ++aside) merit += room.at((way + aside + kWays) % kWays);
        best = std::max(best, {merit, yaw});
    }
    return best.second;
}

Result<Arrival> arrive_at(const VoxelWorld& voxels, const Destination& destination, bool flying) {
    const World& world = voxels.world();
    const Place& place = *destination.place;
    glm::dvec3 feet = confined({place.x, place.y.value_or(0) - kEyeHeight, place.z}, {});
    // Whoever asks for a height beside the world wants to see it from there.
    flying = flying || (place.y && !destination.from && is_outside(feet, world.bounds()));
    const bool may_be_covered = !destination.from || is_covered(*destination.from, feet);
    if (place.y && destination.is_still) {
        const Result<BlockId> block = voxels.block(block_at(feet + kToEye));
        if (block && !world.block_types()[*block].solid) return Arrival{feet, true};
    }
    if (!flying || !place.y) feet = confined(feet, world.bounds());
    if (!place.y) {
        const Result<double> surface = surface_at(world, feet);
        if (!surface) return tl::unexpected(surface.error());
        feet.y = *surface;
    }
    return make_room(voxels, {feet, flying}, may_be_covered);
}

}  // namespace

std::optional<double> starting_flight(const View& view) {
    return view.form == View::Form::voxel ? view.speed : std::nullopt;
}

Result<std::optional<double>> ground_under(const VoxelWorld& voxels, const glm::dvec3& feet) {
    constexpr double kDeepest = 16384;
    const Ray ray{position_of(feet + glm::dvec3(0, 0.5, 0)), {0, -1, 0}, kDeepest, Ray::Stop::any};
    return cast_ray(voxels, ray).map([](const std::optional<RayHit>& hit) {
        return hit ? std::optional(static_cast<double>(hit->at.y + 1)) : std::nullopt;
    });
}

Result<Arrival> arrive(const VoxelWorld& voxels, const Destination& destination, Threads threads) {
    const World& world = voxels.world();
    const bool flying = destination.flying.value_or(starting_flight(world.view()).has_value());
    if (!destination.place && flying)
        return overview(world, threads).and_then([&](const Arrival& above) { return make_room(voxels, above, false); });

    Result<Arrival> arrival = destination.place
                                  ? arrive_at(voxels, destination, flying)
                                  : world.spawn(threads).and_then([&](const Position& spawn) {
                                        return make_room(voxels, {confined(vector_of(spawn), world.bounds())}, true);
                                    });
    if (!arrival || !(destination.is_still || destination.needs_look)) return arrival;
    glm::dvec3 landed = arrival->feet;
    if (const double ground = ground_under(voxels, landed).value_or(std::nullopt).value_or(landed.y);
        !arrival->flying && ground < landed.y) {
        // The body is wider than the ray, and may come to rest on a neighbour.
        const Result<Move> fall = move_body(voxels, body_at(landed), {0, ground - landed.y, 0});
        if (fall) landed = vector_of(fall->feet);
    }
    if (destination.is_still) arrival->feet = landed;
    if (destination.needs_look) {
        const std::optional<Look> at_prop = look_at_prop(voxels, landed + kToEye);
        arrival->look = at_prop ? *at_prop : Look{best_yaw(voxels, landed + kToEye), kLevelPitch};
        arrival->look.pitch = world.view().pitch.value_or(arrival->look.pitch);
    }
    return arrival;
}

}  // namespace drumlin::viewer::player
