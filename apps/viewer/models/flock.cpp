#include "models/flock.hpp"

#include <algorithm>
#include <bit>
#include <glm/gtc/matrix_access.hpp>

namespace drumlin::viewer::models {
namespace {

// A float's exponent and next two bits rise by one with each quarter of an octave.
constexpr unsigned kRankShift = 21;
constexpr int kFirstRank = std::bit_cast<std::int32_t>(0x1p-12F) >> kRankShift;

int rank_of(float distance) { return (std::bit_cast<std::int32_t>(distance) >> kRankShift) - kFirstRank; }
float distance_of(int rank) { return rank == 0 ? 0 : std::bit_cast<float>((rank + kFirstRank) << kRankShift); }

}  // namespace

void Flock::begin(const glm::mat4& projection, std::span<const ShadowMap> maps) {
    for (int side = 0; side < 4; ++side) {
        const glm::vec4 plane = glm::row(projection, 3) + (side < 2 ? 1.0F : -1.0F) * glm::row(projection, side % 2);
        sides_[side] = plane / glm::length(glm::vec3(plane));
    }
    maps_ = maps;
    map_scales_.clear();
    for (const ShadowMap& map : maps) {
        glm::vec3& scales = map_scales_.emplace_back();
        for (int axis = 0; axis < 3; ++axis) scales[axis] = glm::length(glm::vec3(glm::row(map.from_eye, axis)));
    }
    kinds_.clear();
    last_ = 0;
}

bool Flock::may_show(const glm::vec3& centre, float radius) const {
    return std::ranges::all_of(sides_, [&](glm::vec4 side) { return glm::dot(side, glm::vec4(centre, 1)) > -radius; });
}

std::size_t Flock::map_for(const glm::vec3& centre, float radius) const {
    for (const float margin : {radius, 0.0F}) {
        for (std::size_t map = 0; map < maps_.size(); ++map) {
            const glm::vec3 in_map = maps_[map].from_eye * glm::vec4(centre, 1);
            if (glm::all(glm::lessThan(glm::abs(in_map - 0.5F) + margin * map_scales_[map], glm::vec3(0.5F))))
                return map;
        }
    }
    return maps_.size();
}

void Flock::add(const Versions& versions, const Placed& placed) {
    const glm::vec3 centre = placed.place + glm::vec3(0, placed.size * versions.middle, 0);
    const float radius = placed.size * versions.radius;
    if (!may_show(centre, radius)) return;
    if (kinds_.empty() || kinds_[last_].first != &versions) {
        last_ = std::ranges::find(kinds_, &versions, [](const auto& kind) { return kind.first; }) - kinds_.begin();
        if (last_ == kinds_.size()) kinds_.emplace_back(&versions, Kind{});
    }
    Kind& kind = kinds_[last_].second;
    const int rank = std::clamp(rank_of(std::max(glm::length(centre) - radius, 0.0F) / placed.size), 0, kRanks - 1);
    ++kind.counts[rank];
    kind.entries.push_back(
        {placed, static_cast<std::uint16_t>(rank), static_cast<std::uint16_t>(map_for(centre, radius))});
}

double Flock::choose_versions(float angle) {
    double extra = 0;
    for (auto& [versions, kind] : kinds_) {
        const auto& list = versions->list;
        std::size_t chosen = 0;
        for (int rank = 0; rank < kRanks; ++rank) {
            const float allowed = angle * std::max(distance_of(rank), 0.1F * versions->radius);
            while (chosen + 1 < list.size() && list[chosen + 1].error <= allowed) ++chosen;
            kind.versions[rank] = static_cast<std::uint8_t>(chosen);
            const std::size_t indices = list[chosen].model.indices.size() - list.back().model.indices.size();
            extra += kind.counts[rank] * static_cast<double>(indices) / 3;
        }
    }
    return extra;
}

void Flock::add_batches(const Versions& versions, const Kind& kind) {
    const std::size_t maps = maps_.size() + 1;
    const auto bin_of = [&](const Entry& entry) { return kind.versions[entry.rank] * maps + entry.map; };
    std::vector<std::size_t> places(versions.list.size() * maps);
    for (const Entry& entry : kind.entries) ++places[bin_of(entry)];
    std::size_t first = sorted_.size();
    for (std::size_t bin = 0; bin < places.size(); ++bin) {
        const std::size_t count = std::exchange(places[bin], first);
        if (count > 0) batches_.push_back({&versions.list[bin / maps], bin % maps, first, count});
        first += count;
    }
    sorted_.resize(first);
    for (const Entry& entry : kind.entries) sorted_[places[bin_of(entry)]++] = entry.placed;
}

void Flock::sort(float angle, double triangles) {
    while (choose_versions(angle) > triangles && angle < 1) angle *= 1.25F;
    sorted_.clear();
    batches_.clear();
    for (const auto& [versions, kind] : kinds_) add_batches(*versions, kind);
}

}  // namespace drumlin::viewer::models
