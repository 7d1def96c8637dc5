#include "mesh/viewpoint.hpp"

#include <cmath>
#include <numeric>

namespace drumlin::viewer::mesh {
namespace {

/// A coarse look at the ground and water around a place.
class Survey {
  public:
    static constexpr int kReach = 48;
    static constexpr int kSide = 2 * kReach + 1;

    static Result<Survey> take(const World& world, glm::dvec2 centre, double radius) {
        Survey survey;
        survey.step_ = radius / kReach;
        survey.centre_ = glm::clamp(centre, radius - kWorldLimit, kWorldLimit - radius);
        const Grid grid{{survey.centre_.x, kSide, survey.step_, -kReach},
                        {survey.centre_.y, kSide, survey.step_, -kReach}};
        return world.surface(grid, {.height = survey.height_, .water_level = survey.water_}, {survey.step_}, {1})
            .map([&] { return std::move(survey); });
    }

    [[nodiscard]] double step() const { return step_; }
    [[nodiscard]] double top_at(const glm::dvec3& place) const { return top(index_of(place)); }
    [[nodiscard]] bool is_wet(const glm::dvec3& place) const {
        return water_[index_of(place)] > height_[index_of(place)];
    }

    [[nodiscard]] Range tops() const {
        Range range{top(0), top(0)};
        for (int i = 0; i < kSide * kSide; ++i) range = {std::min(range.low, top(i)), std::max(range.high, top(i))};
        return range;
    }

  private:
    [[nodiscard]] double top(int index) const { return std::max(height_[index], water_[index]); }
    [[nodiscard]] int index_of(const glm::dvec3& place) const {
        const glm::dvec2 steps = (glm::dvec2(place.x, place.z) - centre_) / step_;
        const glm::ivec2 at = glm::clamp(glm::round(steps), -double{kReach}, double{kReach}) + double{kReach};
        return at.y * kSide + at.x;
    }

    glm::dvec2 centre_{0};
    double step_ = 1;
    std::vector<float> height_ = std::vector<float>(kSide * kSide);
    std::vector<float> water_ = std::vector<float>(kSide * kSide);
};

constexpr double kUsualPitch = -9;

/// Likes some water, ground at many distances, a high skyline, nothing in the way, and light from the side.
double score(const Survey& survey, const Pose& pose) {
    constexpr int kRays = 9;
    const double bottom = std::tan(glm::radians(kUsualPitch - kFieldOfView / 2));
    double wet = 0;
    double distant = 0;
    double blocked = 0;
    double skyline = bottom;
    for (int ray = 0; ray < kRays; ++ray) {
        const glm::dvec3 way = direction_of({pose.look.yaw + 8 * (ray - (kRays - 1) / 2.0), 0});
        double highest = bottom;
        for (int steps = 1; steps <= Survey::kReach; ++steps) {
            const glm::dvec3 place = pose.eye + steps * survey.step() * way;
            const double rise = (survey.top_at(place) - pose.eye.y) / (steps * survey.step());
            const double share = std::max(rise - highest, 0.0) / kRays;
            if (survey.is_wet(place)) {
                wet += share;
            } else if (steps > 10) {
                distant += share;
            } else if (rise > -0.05) {
                blocked += share;
            }
            highest = std::max(highest, rise);
        }
        skyline = std::max(skyline, highest);
    }
    const double from_sun = std::abs(std::remainder(pose.look.yaw - kSun.yaw, 360));
    return 3 * distant + 3.5 * std::min(wet, 0.12) - 1.5 * std::max(wet - 0.18, 0.0) - 3 * blocked +
           2 * std::min(skyline, 0.12) - 4 * std::max(skyline - 0.2, 0.0) - std::abs(from_sun - 100) / 170;
}

/// From outside the bounds, with the sun to one side.
Result<Pose> overview(const World& world, const Area& bounds) {
    const glm::dvec2 centre(bounds.x + bounds.width / 2, bounds.z + bounds.depth / 2);
    const double size = std::max(bounds.width, bounds.depth);
    return Survey::take(world, centre, std::min(bounds.width, bounds.depth) / 2).map([&](const Survey& survey) {
        const Range tops = survey.tops();
        const double relief = tops.high - tops.low;
        const glm::dvec3 middle(centre.x, tops.low + 0.35 * relief, centre.y);
        // An island ends before its bounds do, and wants a horizon. A block of land is seen whole, from above.
        const bool is_island = world.sea_level() && std::ranges::all_of(std::array{45, 135, 225, 315}, [&](int yaw) {
                                   return survey.is_wet(middle + size * direction_of({double(yaw), 0})) &&
                                          survey.is_wet(middle + size * direction_of({yaw + 45.0, 0}));
                               });
        const Look look{kSun.yaw + 90, is_island ? -17.0 : -28.0};
        const double back = is_island ? std::max(0.74 * size, 2.5 * relief) : 1.3 * size + relief;
        return Pose{middle - back * direction_of(look),
                    {look.yaw, world.view().pitch.value_or(look.pitch + (is_island ? -2 : -3))}};
    });
}

/// A wide survey where the relief is great, and a close one where it is small.
Result<Survey> survey_around(const World& world, glm::dvec2 centre, double distance) {
    return Survey::take(world, centre, std::min(std::max(2500.0, distance / 8), distance))
        .and_then([&](const Survey& first) {
            const Range tops = first.tops();
            return Survey::take(world, centre, std::min(std::max(9 * (tops.high - tops.low), 200.0), distance));
        });
}

Pose best_pose(const World& world, const Survey& survey, const Place& place, int wander) {
    const Range tops = survey.tops();
    const double reach = Survey::kReach * survey.step();
    const double lift = std::clamp(0.25 * (tops.high - tops.low), std::min(25.0, 0.1 * reach), 0.25 * reach);
    // Where hills crowd into a short view, only their tops have one.
    const double floor = tops.high - reach / 9;
    Pose best;
    std::optional<double> best_score;
    for (int spot = 0; spot < (2 * wander + 1) * (2 * wander + 1); ++spot) {
        const glm::ivec2 offset = glm::ivec2(spot % (2 * wander + 1), spot / (2 * wander + 1)) - wander;
        glm::dvec3 eye(place.x + 5 * survey.step() * offset.x, 0, place.z + 5 * survey.step() * offset.y);
        eye.y = place.y.value_or(std::max(survey.top_at(eye), floor) + lift);
        for (int yaw = 0; yaw < 360; yaw += 15) {
            const Pose pose{eye, place.look.value_or(Look{double(yaw), world.view().pitch.value_or(kUsualPitch)})};
            const double merit = score(survey, pose) - 0.02 * glm::length(glm::dvec2(offset));
            if (merit <= best_score) continue;
            best_score = merit;
            best = pose;
        }
    }
    return best;
}

/// The classic flyover, which sets its cells and its speed, is seen heading north, from well above its highest ground.
Pose flight_pose(const World& world, const Survey& survey, const Place& place) {
    const Range tops = survey.tops();
    const double y = tops.high + std::min(tops.high - tops.low, 4 * survey.step() + 200) + 20;
    return {{place.x, place.y.value_or(y), place.z},
            place.look.value_or(Look{0, world.view().pitch.value_or(kUsualPitch)})};
}

}  // namespace

Result<Pose> choose_viewpoint(const World& world, const std::optional<Place>& place, double distance, Threads threads) {
    constexpr double kWidestOverview = 10000;
    const std::optional<Area> bounds = world.bounds();
    if (!place && bounds && std::max(bounds->width, bounds->depth) <= std::min(kWidestOverview, distance / 2))
        return overview(world, *bounds);
    const Result<Place> start = place ? *place : world.spawn(threads).map([](const Position& spawn) {
        return Place{spawn.x, spawn.z};
    });
    if (!start) return tl::unexpected(start.error());
    return survey_around(world, {start->x, start->z}, distance).map([&](const Survey& survey) {
        return world.view().speed && world.view().cell ? flight_pose(world, survey, *start)
                                                       : best_pose(world, survey, *start, place ? 0 : 4);
    });
}

}  // namespace drumlin::viewer::mesh
