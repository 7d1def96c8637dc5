#include "blocks/painter.hpp"

#include <bit>

namespace drumlin::viewer::blocks {
namespace {

constexpr Shaders kOpaqueBlocks{"block.vert", "block.frag"};
constexpr Shaders kCutOutBlocks{"block.vert", "block.frag", "#define CUT_OUT"};
constexpr Shaders kPlantBlocks{"block.vert", "block.frag", "#define CUT_OUT\n#define PLANT"};
constexpr Shaders kLavaBlocks{"block.vert", "lava.frag", "#define LIQUID"};
constexpr Shaders kWaterBlocks{"block.vert", "block_water.frag", "#define LIQUID"};
constexpr Shaders kCaps{"block.vert", "cap.frag"};
constexpr Shaders kUndersides{"block.vert", "cap.frag", "#define UNDERSIDE"};
constexpr Shaders kOpaqueCasters{"block_caster.vert", "depth.frag"};
constexpr Shaders kCutOutCasters{"block_caster.vert", "block_caster.frag"};
constexpr Shaders kPlantCasters{"block_caster.vert", "block_caster.frag", "#define PLANT"};
constexpr Shaders kMarker{"marker.vert", "marker.frag"};

/// As many as 16-bit indices can reach.
constexpr std::uint32_t kQuadsADraw = 16384;
constexpr unsigned kAllFaces = 63;

/// A bit for each `Face` whose quads within `bounds` may face the eye.
unsigned faces_towards(const Bounds& bounds, const glm::dvec3& eye) {
    unsigned faces = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double offset = eye[axis] - bounds.centre[axis];
        faces |= ((offset < bounds.half[axis] ? 1U : 0U) | (offset > -bounds.half[axis] ? 2U : 0U)) << (2 * axis);
    }
    return faces;
}

}  // namespace

Murk murk_of(const Style& liquid, float daylight) {
    const glm::vec3 color = glm::max(glm::pow(fractions_of(liquid.color), glm::vec3(2.2F)), 0.004F);
    if (liquid.body == Style::Body::lava) return {1.4F * color, glm::vec3(0.9F), glm::vec3(1, 0.4F, 0.1F)};
    const glm::vec3 hue = color / std::max({color.r, color.g, color.b});
    // Light that water scatters is greener than the sky that it mirrors.
    const glm::vec3 light = glm::vec3(0.45F, 0.68F, 0.42F) * color * (0.08F + 0.92F * daylight);
    return {light, 0.062F - 0.02F * glm::log(hue), glm::pow(hue, glm::vec3(0.45F, 0.2F, 0.3F)) * 0.85F};
}

Painter::Painter(Outdoors& outdoors) : outdoors_(outdoors) {
    std::vector<std::uint16_t> indices;
    for (std::uint32_t quad = 0; quad < kQuadsADraw; ++quad) {
        for (const std::uint32_t vertex : {0U, 1U, 2U, 0U, 2U, 3U})
            indices.push_back(static_cast<std::uint16_t>(4 * quad + vertex));
    }
    indices_.upload(indices);
    array_.set_indices(indices_);
}

const gl::Program& Painter::use(const Shot& shot, const Shaders& shaders, const glm::mat4& projection) {
    // Over a large quad, thick haze changes too much to be worked out at the corners.
    constexpr double kThickHaze = 120;
    const Outlook& outlook = *shot.outlook;
    const bool is_thick = shot.is_rich || outlook.murk || outlook.reach < kThickHaze;
    const gl::Program& program = outdoors_.programs().use(shaders, projection,
                                                          outlook.murk ? "#define PIXEL_HAZE\n#define SUNK"
                                                          : is_thick   ? "#define PIXEL_HAZE"
                                                                       : "");
    const Terrain& terrain = *shot.terrain;
    const glm::dvec3& eye = outlook.pose.eye;
    const glm::dvec3 chunk = glm::floor(eye / double{kChunkSide});
    program.set("eye_chunk", glm::vec3(glm::mod(chunk, 1024.0)));
    program.set("eye_in_chunk", glm::vec3(eye - chunk * double{kChunkSide}));
    program.set("eye_daylight", terrain.daylight_at(eye));
    program.set("afloat", terrain.is_afloat() ? 1.0F : 0.0F);
    program.set("plant_reach", static_cast<float>(shot.spending.plant_reach));
    program.set("turf_reach", static_cast<float>(std::clamp(shot.mesh_from.value_or(220), 100.0, 300.0)));
    const bool merges = shot.mesh_from && terrain.voxels().world().has_colors();
    program.set("merge_reach", static_cast<float>(merges ? *shot.mesh_from : kWorldLimit));
    program.set("liquid_drop", kLiquidDrop);
    terrain.arena().bind(kQuadsUnit);
    terrain.palette().tiles.bind(kTilesUnit, shot.is_rich);
    terrain.maps().bind(program, eye, shot.is_rich);
    array_.bind();
    return program;
}

void Painter::add(const ShownChunk& chunk, unsigned runs) {
    while (runs != 0) {
        const int begin = std::countr_zero(runs);
        const int end = begin + std::countr_one(runs >> begin);
        runs &= ~0U << end;
        const std::uint32_t past = chunk.facts.starts[end];
        for (std::uint32_t first = chunk.facts.starts[begin]; first < past; first += kQuadsADraw) {
            counts_.push_back(static_cast<GLsizei>(6 * std::min(past - first, kQuadsADraw)));
            bases_.push_back(static_cast<GLint>(4 * (chunk.first + first)));
        }
    }
}

void Painter::flush() {
    offsets_.resize(counts_.size());
    glMultiDrawElementsBaseVertex(GL_TRIANGLES, counts_.data(), GL_UNSIGNED_SHORT, offsets_.data(),
                                  static_cast<GLsizei>(counts_.size()), bases_.data());
    for (const GLsizei count : counts_) quads_ += static_cast<std::size_t>(count / 6);
    counts_.clear();
    bases_.clear();
}

void Painter::draw_pass(const Shot& shot, const Shaders& shaders, const Shadows* shadows, const Choice& choose) {
    for (auto seen = shot.in_view.begin(); seen != shot.in_view.end();) {
        const int map = seen->shadow_map;
        for (; seen != shot.in_view.end() && (seen->shadow_map == map || shadows == nullptr); ++seen) {
            if (seen->has_faces_in_view || &shaders == &kCaps) add(*seen->chunk, choose(*seen));
        }
        if (counts_.empty()) continue;
        const gl::Program& program = use(shot, shaders, shot.outlook->projection);
        if (shadows != nullptr) {
            program.set("to_shadow", shadows->bind(map, shot.outlook->pose.eye));
            program.set("shadow_texel", static_cast<float>(shadows->texel(map)));
        }
        flush();
    }
}

void Painter::cast(const Shot& shot, const Shadows::Casting& casting) {
    if (shot.terrain == nullptr) return;
    const glm::dvec3& eye = shot.outlook->pose.eye;
    std::vector<const ShownChunk*> casters;
    for (const auto& [box, chunk] : shot.terrain->chunks()) {
        if (!chunk->is_sunless && casting.is_shaded_by(chunk->facts.bounds) && is_in_reach(*chunk, eye))
            casters.push_back(chunk);
    }
    const auto cast_runs = [&](const Shaders& shaders, const std::function<unsigned(bool has_holes)>& choose) {
        for (const ShownChunk* chunk : casters)
            add(*chunk, choose(chunk->facts.has_glass || (shot.is_rich && casting.map == 0)));
        if (counts_.empty()) return;
        use(shot, shaders, casting.projection);
        flush();
    };
    // Blocks read the maps from off their faces. With the usual offset too, a shadow would come loose from its foot.
    glPolygonOffset(0.25F, 4);
    const unsigned sunny = faces_towards({}, direction_of(kSun));
    cast_runs(kOpaqueCasters,
              [&](bool has_holes) { return sunny << kOpaqueRuns | (has_holes ? 0 : sunny << kCutOutRuns); });
    glDisable(GL_CULL_FACE);
    cast_runs(kCutOutCasters, [&](bool has_holes) { return has_holes ? kAllFaces << kCutOutRuns : 0; });
    if (shot.is_rich && casting.map == 0) cast_runs(kPlantCasters, [](bool /*has_holes*/) { return 1U << kPlantRun; });
    glEnable(GL_CULL_FACE);
}

void Painter::draw_solids(const Shot& shot, const Shadows& shadows) {
    quads_ = 0;
    const auto faces = [&](const Shot::Seen& seen) {
        return faces_towards(seen.chunk->facts.bounds, shot.outlook->pose.eye);
    };
    const auto has_holes = [&](const Shot::Seen& seen) {
        return seen.chunk->facts.has_glass || seen.distance < shot.spending.leaf_reach;
    };
    // Nearer things first, since they hide the rest.
    for (const bool is_near : {true, false}) {
        const auto is_due = [&](const Shot::Seen& seen) {
            return (seen.distance < shot.spending.leaf_reach) == is_near;
        };
        // Through its holes, a crown shows its own far side.
        if (shot.is_rich) glDisable(GL_CULL_FACE);
        draw_pass(shot, kCutOutBlocks, &shadows, [&](const Shot::Seen& seen) {
            return is_due(seen) && has_holes(seen) ? (shot.is_rich ? kAllFaces : faces(seen)) << kCutOutRuns : 0;
        });
        glEnable(GL_CULL_FACE);
        draw_pass(shot, kOpaqueBlocks, &shadows, [&](const Shot::Seen& seen) {
            return is_due(seen) ? faces(seen) << kOpaqueRuns | (has_holes(seen) ? 0 : faces(seen) << kCutOutRuns) : 0;
        });
    }
    draw_pass(shot, kLavaBlocks, nullptr, [](const Shot::Seen& /*seen*/) { return 1U << kLavaRun; });
    glDisable(GL_CULL_FACE);
    draw_pass(shot, kPlantBlocks, &shadows,
              [&](const Shot::Seen& seen) { return seen.distance < shot.spending.plant_reach ? 1U << kPlantRun : 0; });
    glEnable(GL_CULL_FACE);
}

void Painter::draw_insides(const Shot& shot) {
    if (shot.terrain == nullptr) return;
    const glm::dvec3& eye = shot.outlook->pose.eye;
    const std::optional<Area> area = shot.terrain->voxels().world().bounds();
    glCullFace(GL_FRONT);
    if (area &&
        (eye.x < area->x || eye.z < area->z || eye.x > area->x + area->width || eye.z > area->z + area->depth)) {
        // A world has no outer sides, so from beyond them one sees the back of its surface.
        draw_pass(shot, kUndersides, nullptr, [](const Shot::Seen& /*seen*/) { return kAllFaces << kOpaqueRuns; });
    } else {
        draw_pass(shot, kCaps, nullptr, [](const Shot::Seen& seen) { return unsigned{seen.chunk->caps} << kCapRuns; });
    }
    glCullFace(GL_BACK);
}

void Painter::draw_water(const Shot& shot, const Shadows& shadows) {
    // The shader's second colour is how much of each primary comes through.
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_ONE, GL_SRC1_COLOR, GL_ZERO, GL_ONE);
    if (shot.outlook->murk) glDisable(GL_CULL_FACE);
    draw_pass(shot, kWaterBlocks, &shadows, [](const Shot::Seen& /*seen*/) { return 1U << kWaterRun; });
    glEnable(GL_CULL_FACE);
    glBlendFunc(GL_ONE, GL_ZERO);
    glDisable(GL_BLEND);
}

void Painter::draw_marker(const Outlook& outlook, const BlockPos& block) {
    const glm::dvec3 centre = glm::dvec3(block.x, block.y, block.z) + 0.5 - outlook.pose.eye;
    outdoors_.programs().use(kMarker, outlook.projection).set("centre", glm::vec3(centre));
    outdoors_.bind_no_vertices();
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDepthMask(GL_FALSE);
    glDrawArrays(GL_TRIANGLES, 0, 36);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

void Painter::draw_bounds(const Shot& shot) {
    if (shot.terrain == nullptr || shot.terrain->chunks().empty()) return;
    const glm::vec3 ink(1, 0.85F, 0.1F);
    const World& world = shot.terrain->voxels().world();
    const std::optional<double> size = world.view().chunk_size;
    if (!size) {
        constexpr double kPastNearest = 64;
        for (const Shot::Seen& seen : shot.in_view) {
            if (seen.distance < shot.in_view.front().distance + kPastNearest)
                outdoors_.draw_outline(*shot.outlook, seen.chunk->box(), ink);
        }
        return;
    }
    // The recipe's own chunks are columns as tall as the ground. Those nearest the eye are drawn.
    constexpr double kMostEachWay = 12;
    Bounds all = shot.terrain->chunks().front().chunk->facts.bounds;
    for (const auto& [box, chunk] : shot.terrain->chunks()) all = all.joined(chunk->facts.bounds);
    const glm::dvec3 eye = glm::clamp(shot.outlook->pose.eye, all.low(), all.high());
    const glm::dvec3 first = glm::max(glm::floor((all.low() + 0.5) / *size), glm::floor(eye / *size) - kMostEachWay);
    const glm::dvec3 last = glm::min(glm::floor((all.high() - 0.5) / *size), glm::floor(eye / *size) + kMostEachWay);
    const glm::ivec3 count = last - first + 1.0;
    for (int i = 0; i < count.x * count.z; ++i) {
        const glm::dvec3 middle = (first + glm::dvec3(i % count.x, 0, i / count.x) + 0.5) * *size;
        outdoors_.draw_outline(*shot.outlook, {{middle.x, all.centre.y, middle.z}, {*size / 2, all.half.y, *size / 2}},
                               ink);
    }
}

}  // namespace drumlin::viewer::blocks
