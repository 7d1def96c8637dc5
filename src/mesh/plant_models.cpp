#include <algorithm>
#include <drumlin/plant_models.hpp>
#include <span>

#include "base/dice.hpp"
#include "base/float_mode.hpp"
#include "mesh/vec3.hpp"

namespace drumlin {
namespace mesh {
namespace {

/// Adds one version of a model, in metres.
class Sculptor {
  public:
    /// One circle of a turned shape.
    struct Ring {
        Vec3 centre;
        float radius;
        float shade;
        float rise;  ///< Of the normals, over their outward part.
    };

    Sculptor(PlantModels& out, int care, float radius, float height)
        : out_(out), care_(care), scale_{radius, height, radius} {}

    /// Picks for far, middle or near.
    [[nodiscard]] int pick(int far, int middle, int near) const { return std::array{far, middle, near}[care_]; }
    [[nodiscard]] float between(float low, float high) { return static_cast<float>(dice_.between(low, high)); }

    /// Joins rings from the bottom up. One with no radius is a point, and `ragged` pulls every other corner in.
    void turn(std::span<const Ring> rings, int sides, float foliage, float rough = 0, float ragged = 0) {
        const float phase = between(0, 1);
        int below = 0;
        for (std::size_t i = 0; i < rings.size(); ++i) {
            const Ring& ring = rings[i];
            const auto first = static_cast<int>(out_.vertices.size());
            for (int side = 0; side < corners(ring, sides); ++side) {
                const Vec3 out = heading(phase + (float(side) + 0.5F * float(i)) / float(sides));
                const float inward = ragged * float(side % 2);
                const float outward = between(1 - rough, 1 + rough) - inward;
                const Vec3 offset = outward * out + (between(-rough, rough) + inward / 2) * kUp;
                add(ring.centre + ring.radius * offset, (ring.radius > 0 ? out : Vec3{}) + ring.rise * kUp, foliage,
                    ring.shade * (1 - inward) * between(1 - rough, 1 + rough));
            }
            if (i > 0) join(below, corners(rings[i - 1], sides), first, corners(ring, sides));
            below = first;
        }
    }

    void stem(Vec3 from, Vec3 to, float radius, float foliage = 0) {
        turn(std::array{Ring{from, radius, 0.9F, 0}, Ring{to, care_ == 0 ? 0 : 0.6F * radius, 0.6F, 0.1F}},
             pick(3, 3, 5), foliage);
    }

    void clump(Vec3 centre, float radius, float half_height, int bands, int sides, float rough = 0.13F) {
        std::vector<Ring> rings;
        for (int band = 0; band <= bands; ++band) {
            const Vec3 latitude = heading(0.5F * float(band) / float(bands));
            const float up = -latitude.x;
            const float out = latitude.z;
            const Vec3 middle = centre + half_height * (up < 0 ? 0.8F * up : up) * kUp;
            // Light falls off both down the clump and down the whole plant.
            const float shade = (0.78F + 0.3F * up) * (0.7F + 0.4F * middle.y / scale_.y);
            rings.push_back(
                {middle, (bands < 4 ? 1.12F : 1) * radius * out, shade, (up + 0.25F) / std::max(out, 0.1F)});
        }
        turn(rings, sides, 1, rough);
    }

    /// A crown of clumps, or from afar a single one.
    void crown(Vec3 centre, float radius, float half_height, Vec3 fork) {
        if (care_ == 0) return clump(centre, 0.95F * radius, half_height, 3, 4);
        clump(centre + 0.3F * half_height * kUp, 0.68F * radius, 0.72F * half_height, pick(0, 3, 4), pick(0, 5, 7));
        const int clumps = pick(0, 3, 11);
        const float size = care_ == 1 ? 0.6F : 0.42F;
        for (int i = 0; i < clumps; ++i) {
            const float up = mix(-0.5F, care_ == 1 ? 0.0F : 0.6F, float(i) / float(clumps - 1));
            const Vec3 out = (1.06F - size) * std::sqrt(1 - up * up) * heading(0.382F * float(i));
            const Vec3 end = centre + radius * out + half_height * up * kUp;
            const float grown = size * between(0.85F, 1.15F);
            clump(end, grown * radius, grown * half_height, pick(0, 3, 4), pick(0, 5, 6));
            if (care_ == 2 && i < 3) stem(fork, end, 0.05F * radius);
        }
    }

    /// A leaf that arches through three points, seen from both sides.
    void blade(Vec3 root, Vec3 bend, Vec3 tip, float width) {
        const Vec3 across = width * normalized(cross(kUp, tip - root));
        const auto first = static_cast<int>(out_.vertices.size());
        add(root, kUp, 1, 0.7F);
        add(bend - across - 0.4F * width * kUp, kUp - across / width, 1, 0.95F);
        add(tip, kUp + 0.2F * (tip - root), 1, 1.15F);
        add(bend + across - 0.4F * width * kUp, kUp + across / width, 1, 0.95F);
        for (const int corner : {0, 1, 3, 1, 2, 3, 0, 3, 1, 1, 3, 2}) index(first + corner);
    }

  private:
    static int corners(const Ring& ring, int sides) { return ring.radius > 0 ? sides : 1; }

    void add(Vec3 position, Vec3 normal, float foliage, float shade) {
        out_.vertices.push_back({(position / scale_).array(), foliage, normalized(normal).array(), shade});
    }
    void index(int vertex) { out_.indices.push_back(static_cast<std::uint16_t>(vertex)); }

    void join(int lower, int lower_count, int upper, int upper_count) {
        for (int i = 0; i < std::max(lower_count, upper_count); ++i) {
            const int next_lower = lower + (i + 1) % lower_count;
            const int this_upper = upper + i % upper_count;
            if (lower_count > 1)
                std::ranges::for_each(std::array{lower + i, this_upper, next_lower}, [&](int at) { index(at); });
            if (upper_count > 1)
                std::ranges::for_each(std::array{next_lower, this_upper, upper + (i + 1) % upper_count},
                                      [&](int at) { index(at); });
        }
    }

    PlantModels& out_;
    int care_;
    Vec3 scale_;
    Dice dice_{1};
};

using Ring = Sculptor::Ring;

// Trunks start underground, for slopes.
constexpr Vec3 kRoot{0, -1, 0};

void oak(Sculptor& s) {
    s.stem(kRoot, 5.0F * kUp, 0.38F);
    s.crown(5.0F * kUp, 3.4F, 3, 2.2F * kUp);
}

void birch(Sculptor& s) {
    s.stem(kRoot, 7.0F * kUp, 0.22F);
    s.crown(6.2F * kUp, 2.3F, 3.9F, 3.0F * kUp);
}

void acacia(Sculptor& s) {
    s.stem(kRoot, float(s.pick(7, 3, 3)) * kUp, 0.3F);
    for (int bough = 0; bough < s.pick(0, 3, 3); ++bough)
        s.stem(2.7F * kUp, 6.0F * kUp + 2.0F * heading(float(bough) / 3), 0.18F);
    s.crown(6.4F * kUp, 4.2F, 1.2F, 4.0F * kUp);
}

void jungle(Sculptor& s) {
    s.stem(kRoot, 14.0F * kUp, 0.75F);
    s.crown(13.2F * kUp, 5.6F, 3.8F, 8.0F * kUp);
}

void conifer(Sculptor& s) {
    const int tiers = s.pick(1, 3, 7);
    if (tiers > 1) s.stem(kRoot, 5.0F * kUp, 0.3F);
    for (int tier = 0; tier < tiers; ++tier) {
        const float up = float(tier) / float(tiers);
        const float base = mix(tiers > 1 ? 1.7F : 0.4F, 11.6F, up);
        const float tip = std::min(base + 19 / float(tiers), 12.5F);
        const std::array rings{Ring{(base + 0.6F) * kUp, 0, 0.3F, -1},
                               Ring{base * kUp, (tiers > 1 ? 3.1F : 2.8F) * (1 - 0.9F * up), 0.85F + 0.3F * up, 0.5F},
                               Ring{tip * kUp, 0, tier == tiers - 1 ? 1.15F : 0.45F, 1}};
        s.turn(std::span(rings).subspan(s.pick(1, 1, 0)), s.pick(5, 6, 14), 1, 0.1F, tiers > 3 ? 0.32F : 0);
    }
}

void palm(Sculptor& s) {
    const Vec3 top{1.5F, 8.6F, 0};
    s.turn(std::array{Ring{kRoot, 0.32F, 0.9F, 0}, Ring{{0.9F, 4, 0}, 0.2F, 1, 0}, Ring{top, 0.16F, 0.7F, 0}},
           s.pick(3, 3, 6), 0);
    const int fronds = s.pick(5, 8, 16);
    for (int frond = 0; frond < fronds; ++frond) {
        const Vec3 out = heading(0.382F * float(frond));
        const float lift = s.between(0, 1.3F);
        s.blade(top, top + 2.0F * out + (0.4F + lift) * kUp, top + 3.9F * out + (2 * lift - 1.7F) * kUp,
                0.1F * float(s.pick(9, 7, 5)));
    }
}

void cactus(Sculptor& s) {
    const auto column = [&](Vec3 foot, float height, float radius) {
        const Vec3 top = foot + height * kUp;
        s.turn(
            std::array{Ring{foot, radius, 0.8F, 0}, Ring{top - radius * kUp, radius, 1, 0.3F}, Ring{top, 0, 1.1F, 1}},
            s.pick(3, 4, 7), 1);
    };
    column(kRoot, 5.5F, 0.36F);
    for (int arm = 0; arm < s.pick(0, 2, 2); ++arm) {
        const Vec3 elbow{arm == 0 ? 1 : -0.9F, 1.8F + 0.6F * float(arm), 0};
        s.stem((elbow.y - 0.8F) * kUp, elbow + 0.1F * kUp, 0.36F, 1);
        column(elbow, 1.5F, 0.25F);
    }
}

void boulder(Sculptor& s) {
    s.clump(0.4F * kUp, 1.9F, 1.8F, s.pick(3, 4, 5), s.pick(4, 5, 7), 0.2F);
    if (s.pick(0, 1, 1) == 1) s.clump({1.5F, 0, 0.6F}, 1, 0.9F, 3, 5, 0.2F);
}

void bush(Sculptor& s) { s.crown(0.7F * kUp, 1.8F, 1.3F, Vec3{}); }

void tuft(Sculptor& s) {
    for (int leaf = 0; leaf < s.pick(2, 4, 9); ++leaf) {
        const Vec3 out = s.between(0.2F, 0.5F) * heading(0.382F * float(leaf));
        const float height = s.between(0.35F, 0.65F);
        s.blade(0.4F * out, 0.6F * (out + height * kUp), 1.1F * out + height * kUp, 0.01F * float(s.pick(9, 6, 4)));
    }
}

struct Kind {
    std::string_view name;
    Color wood;
    float radius;
    float height;
    void (*sculpt)(Sculptor&);
};

constexpr Color kBark{0x5e, 0x47, 0x30};
constexpr std::array<Kind, 10> kKinds{{{"bush", kBark, 2, 2, bush},
                                       {"", kBark, 0.5F, 1, tuft},
                                       {"oak", kBark, 3.2F, 8, oak},
                                       {"birch", {0xda, 0xd6, 0xc8}, 2.3F, 10, birch},
                                       {"acacia", kBark, 4, 7.5F, acacia},
                                       {"jungle", kBark, 5.2F, 17, jungle},
                                       {"conifer", {0x4a, 0x34, 0x21}, 3, 12, conifer},
                                       {"palm", {0x97, 0x7a, 0x4e}, 4.2F, 10, palm},
                                       {"cactus", kBark, 1.2F, 4.5F, cactus},
                                       {"boulder", kBark, 2, 3, boulder}}};

/// Green leaves lean towards olive, as living ones do.
Vec3 foliage_of(Color color) {
    const Vec3 own = channels_of(color);
    return own.y > own.x + 12 ? mix(own, own.y * Vec3{0.88F, 0.93F, 0.43F}, 0.25F) : own;
}

Box bounds_of(std::span<const Model::Vertex> vertices) {
    const auto along = [&](int axis) {
        const auto [low, high] = std::ranges::minmax(vertices, {}, [=](const auto& at) { return at.position[axis]; });
        return Range{low.position[axis], high.position[axis]};
    };
    return {.x = along(0), .z = along(2), .y = along(1)};
}

Model generate(const ScatterRule& rule, int version) {
    static const PlantModels all;
    const PlantModel& plant = all.model_for(rule);
    const auto indices = std::span(all.indices).subspan(plant.versions[version].first, plant.versions[version].count);
    const auto [first, last] = std::ranges::minmax(indices);
    const Vec3 scale{float(rule.radius), float(rule.height), float(rule.radius)};
    Model model;
    model.name = rule.name;
    for (const ModelVertex& vertex : std::span(all.vertices).subspan(first, last - first + 1)) {
        const Vec3 paint = mix(channels_of(plant.wood), foliage_of(rule.color), vertex.foliage);
        // The shade is a share of light, and sRGB is about its square root.
        model.vertices.push_back({.position = (scale * vec3_of(vertex.position)).array(),
                                  .normal = vertex.normal,
                                  .color = color_of(std::sqrt(vertex.shade) * paint)});
    }
    for (const std::uint16_t index : indices) model.indices.push_back(index - first);
    model.parts = {{0, static_cast<std::uint32_t>(indices.size())}};
    model.bounds = bounds_of(model.vertices);
    return model;
}

}  // namespace
}  // namespace mesh

std::shared_ptr<const Model> model_of(const ScatterRule& rule, int version) {
    if (rule.model || rule.radius <= 0) return rule.model;
    const StandardFloatMode mode;
    return std::make_shared<const Model>(mesh::generate(rule, std::clamp(version, 0, kPlantVersions - 1)));
}

PlantModels::PlantModels() {
    const StandardFloatMode mode;
    for (const mesh::Kind& kind : mesh::kKinds) {
        PlantModel& model = models.emplace_back(PlantModel{kind.name, kind.wood, {}});
        for (int care = 0; care < kPlantVersions; ++care) {
            const auto first = static_cast<int>(indices.size());
            mesh::Sculptor sculptor(*this, care, kind.radius, kind.height);
            kind.sculpt(sculptor);
            model.versions[care] = {first, static_cast<int>(indices.size()) - first};
        }
    }
}

const PlantModel& PlantModels::model_for(const ScatterRule& rule) const {
    const auto found = std::ranges::find(models, rule.structure, &PlantModel::name);
    return found == models.end() ? models.front() : *found;
}

}  // namespace drumlin
