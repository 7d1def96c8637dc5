#include "export/scene/placements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <drumlin/plant_models.hpp>
#include <numeric>

#include "base/failure.hpp"
#include "base/hash.hpp"
#include "export/scene/model_meshes.hpp"

namespace drumlin::exporting::scene {
namespace {

/// Blender makes an object of each, and takes ever longer over more.
constexpr std::int64_t kUsualNodes = 50'000;
constexpr std::int64_t kUsualBatched = 1'000'000;

/// What is large or rare is the last to go.
double worth_of(const ScatterRule& rule) {
    const double bulk = rule.spacing * std::max(rule.height, 1.0);
    return bulk * bulk;
}

/// The chance for each unit of worth that leaves about `most` instances.
double fitting_chance(std::span<const ScatterRule> rules, std::span<const double> expected, double most) {
    const auto count_at = [&](double chance) {
        double count = 0;
        for (std::size_t i = 0; i < rules.size(); ++i)
            count += expected[i] * std::min(chance * worth_of(rules[i]), 1.0);
        return count;
    };
    double chance = 0x1p8;
    while (chance > 0x1p-100 && count_at(chance) > most) chance *= 0.9;
    return chance;
}

std::uint32_t rank_of(const Instance& instance, const ScatterRule& rule) {
    const std::uint64_t hash = hash_with(hash_with(instance.rule, std::bit_cast<std::uint64_t>(instance.x + 0.0)),
                                         std::bit_cast<std::uint64_t>(instance.z + 0.0));
    const double lot = static_cast<double>(hash >> 11U) * 0x1p-53;
    return std::bit_cast<std::uint32_t>(static_cast<float>(lot / worth_of(rule))) >> 13U;
}

/// A turn clockwise from above is a negative one about y.
std::array<float, 4> quaternion_of(float degrees) {
    const mesh::Vec3 half = mesh::heading(degrees / 720);
    return {0, 0 - half.z, 0, half.x};
}

std::string transform_of(mesh::Vec3 at, float degrees, float size) {
    return fmt::format(R"(,"translation":[{0}],"rotation":[{1}],"scale":[{2},{2},{2}])", fmt::join(at.array(), ","),
                       fmt::join(quaternion_of(degrees), ","), size);
}

bool stands_in(const Box& ground, double x, double z) {
    return x >= ground.x.low && x < ground.x.high && z >= ground.z.low && z < ground.z.high;
}

}  // namespace

Placements::Placements(const Job& job, const Box& ground, const Position& centre, std::span<const double> expected)
    : job_(job),
      ground_(ground),
      centre_(centre),
      most_(job.options.instances.value_or(job.options.gpu_instancing ? kUsualBatched : kUsualNodes)),
      spool_(job.output) {
    // A rule is not worth finding for so few of its instances, or among so many places.
    constexpr float kLeastShare = 0.02F;
    const double most_sites = std::max(1e8, 100 * static_cast<double>(most_));
    const auto rules = job.world.scatter_rules();
    const double area = (ground.x.high - ground.x.low) * (ground.z.high - ground.z.low);
    const double chance = fitting_chance(rules, expected, static_cast<double>(most_));
    for (std::uint32_t i = 0; i < rules.size(); ++i) {
        const auto share = static_cast<float>(std::min(chance * worth_of(rules[i]), 1.0));
        const bool is_sought = expected[i] > 0 && most_ > 0 && (share >= kLeastShare || expected[i] < 1e5) &&
                               area < most_sites * rules[i].spacing * rules[i].spacing;
        shares_.push_back(is_sought ? share : 0);
        if (is_sought) rules_.push_back(i);
        unsought_ += is_sought ? 0 : expected[i];
        (void)spool_.add_run();
    }
    const double likely = std::min(std::accumulate(expected.begin(), expected.end(), 0.0), static_cast<double>(most_));
    check_glb_size(likely * (job.options.gpu_instancing ? 40 : 120));
}

std::vector<Placement> Placements::gather(const Box& part, const Footing& footing) const {
    std::vector<Placement> placements;
    if (rules_.empty()) return placements;
    // Whole metres add exactly.
    const double x = std::floor(part.x.low);
    const double z = std::floor(part.z.low);
    const Area area{x, z, std::ceil(part.x.high) - x, std::ceil(part.z.high) - z};
    for (const Instance& instance : or_throw(job_.world.scatter_of(rules_, area, Threads{1}))) {
        const auto y = stands_in(part, instance.x, instance.z) ? footing(instance) : std::nullopt;
        if (!y) continue;
        placements.push_back({{float(instance.x - centre_.x), *y, float(instance.z - centre_.z)},
                              instance.turn,
                              instance.size,
                              instance.rule,
                              instance.variant,
                              rank_of(instance, job_.world.scatter_rules()[instance.rule])});
    }
    return placements;
}

void Placements::add(std::span<const Placement> placements) {
    for (const Placement& placement : placements) ++counts_[placement.rank];
    for (auto first = placements.begin(); first != placements.end();) {
        const auto end =
            std::find_if(first, placements.end(), [&](const auto& next) { return next.rule != first->rule; });
        spool_.append(first->rule, std::as_bytes(std::span(first, end)));
        first = end;
    }
}

void Placements::replay(std::uint32_t rule, std::uint32_t ranks,
                        const std::function<void(std::span<const Placement>)>& take) {
    std::vector<Placement> some;
    spool_.replay(rule, [&](std::span<const std::byte> bytes) {
        some.resize(bytes.size() / sizeof(Placement));
        std::memcpy(some.data(), bytes.data(), bytes.size());
        std::erase_if(some, [&](const Placement& placement) { return placement.rank >= ranks; });
        take(some);
    });
}

void Placements::add_nodes(Glb& glb, std::uint32_t rule, std::uint32_t ranks, std::span<const std::size_t> meshes) {
    const std::string& name = job_.world.scatter_rules()[rule].name;
    std::uint64_t number = 0;
    glb.begin_group();
    replay(rule, ranks, [&](std::span<const Placement> some) {
        for (const Placement& one : some) {
            const std::string mesh =
                meshes.empty() ? "" : fmt::format(R"(,"mesh":{})", meshes[one.variant % meshes.size()]);
            glb.add_node(fmt::format("{} {}", name, ++number), mesh + transform_of(one.at, one.turn, one.size));
        }
    });
    glb.end_group(name);
}

void Placements::add_batch(Glb& glb, std::uint32_t rule, std::uint32_t ranks, std::size_t mesh) {
    constexpr std::string_view kExtension = "EXT_mesh_gpu_instancing";
    const auto add_attribute = [&](Glb::Item item, auto read) {
        const Glb::View view = glb.add_view();
        replay(rule, ranks, [&](std::span<const Placement> some) {
            std::vector<decltype(read(some[0]))> items(some.size());
            std::ranges::transform(some, items.begin(), read);
            glb.append(view, items);
        });
        return glb.add_accessor(view, item);
    };
    const std::array accessors{
        add_attribute(Glb::Item::vec3, [](const Placement& one) { return one.at; }),
        add_attribute(Glb::Item::vec4, [](const Placement& one) { return quaternion_of(one.turn); }),
        add_attribute(Glb::Item::vec3, [](const Placement& one) {
            return std::array{one.size, one.size, one.size};
        })};
    glb.require_extension(kExtension);
    glb.add_node(job_.world.scatter_rules()[rule].name,
                 fmt::format(R"(,"mesh":{},"extensions":{{"{}":{{"attributes":)"
                             R"({{"TRANSLATION":{},"ROTATION":{},"SCALE":{}}}}}}})",
                             mesh, kExtension, accessors[0], accessors[1], accessors[2]));
}

void Placements::finish(Glb& glb, SceneReport& report) {
    std::uint32_t ranks = 0;
    report.instances_left_out = static_cast<std::uint64_t>(std::min(unsought_, 0x1p62));
    bool is_full = false;
    for (const auto& [rank, count] : counts_) {
        is_full = is_full || report.instances + count > most_;
        (is_full ? report.instances_left_out : report.instances) += count;
        if (!is_full) ranks = rank + 1;
    }
    // Generated plants are as fine as an engine can draw that many of.
    const int version = report.instances <= 20'000 ? 2 : report.instances <= 200'000 ? 1 : 0;
    ModelMeshes meshes(glb);
    for (const std::uint32_t index : rules_) {
        bool has_any = false;
        replay(index, ranks, [&](std::span<const Placement> some) { has_any = has_any || !some.empty(); });
        if (!has_any) continue;
        const ScatterRule& rule = job_.world.scatter_rules()[index];
        const auto model = model_of(rule, version);
        if (!model) {
            add_nodes(glb, index, ranks, {});
        } else if (job_.options.gpu_instancing) {
            add_batch(glb, index, ranks, meshes.mesh_of(model));
        } else {
            add_nodes(glb, index, ranks, rule.model ? std::vector{meshes.mesh_of(model)} : meshes.shades_of(*model));
        }
    }
    for (const Prop& prop : or_throw(job_.world.props())) {
        if (!stands_in(ground_, prop.at.x, prop.at.z)) continue;
        const mesh::Vec3 at{float(prop.at.x - centre_.x), float(prop.at.y), float(prop.at.z - centre_.z)};
        glb.add_node(prop.name, fmt::format(R"(,"mesh":{})", meshes.mesh_of(prop.model)) +
                                    transform_of(at, float(std::fmod(prop.turn, 360)), float(prop.scale)));
        ++report.instances;
    }
}

}  // namespace drumlin::exporting::scene
