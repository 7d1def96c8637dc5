#include "mesh/painter.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace drumlin::viewer::mesh {
namespace {

// A software renderer runs both sides of every branch, so land, water and shores each have a program.
constexpr Shaders kLand{"ground.vert", "ground.frag", "#define LAND 1\n#define WATER 0"};
constexpr Shaders kOpenWater{"ground.vert", "ground.frag", "#define LAND 0\n#define WATER 1"};
constexpr Shaders kShore{"ground.vert", "ground.frag", "#define LAND 1\n#define WATER 1"};
constexpr Shaders kGroundCaster{"ground.vert", "ground_caster.frag", "#define CASTER"};
constexpr Shaders kWall{"ground.vert", "wall.frag", "#define WALL"};
constexpr Shaders kWire{"ground.vert", "line.frag"};
constexpr Shaders kPlant{"plant.vert", "plant.frag"};
constexpr Shaders kPlantCaster{"plant.vert", "depth.frag"};

const Shaders& shaders_for(const Patch& patch) {
    return !patch.has_water ? kLand : patch.has_land ? kShore : kOpenWater;
}

}  // namespace

/// The parts of one picture or shadow map.
class Painter::Passes {
  public:
    Passes(Painter& painter, const Shot& shot, const glm::mat4& projection, const Clearing* clearing)
        : painter_(painter), shot_(shot), eye_(shot.outlook.pose.eye), projection_(projection), clearing_(clearing) {}

    void cast(const Shadows::Casting& casting, int finest_map) {
        if (shot_.land == nullptr) return;
        std::vector<const Shown*> casters;
        for (const Shown& patch : shot_.land->shown()) {
            if (shadow_map_for(patch) >= finest_map && casting.is_shaded_by(patch.bounds)) casters.push_back(&patch);
        }
        // The sun may be below the edge of a world, or a slope's back.
        glDisable(GL_CULL_FACE);
        for (const Shown* patch : casters) {
            if (patch->loaded->patch->has_land && use(kGroundCaster, *patch))
                draw_grid(*patch, design().profile.tolerance);
        }
        glEnable(GL_CULL_FACE);
        for (const Shown* patch : casters) {
            if (patch->loaded->plants && use(kPlantCaster, *patch)) draw_plants(*patch, 1);
        }
    }

    void plants(const Shadows& shadows) {
        for (const Shown* patch : shot_.in_view) {
            if (!patch->loaded->plants || !use(kPlant, *patch)) continue;
            bind_shadow(shadows, *patch);
            draw_plants(*patch, 2);
        }
    }

    void ground(const Shadows& shadows, Clearing::Ground kept) {
        for (const Shown* patch : shot_.in_view) {
            if (!use(shaders_for(*patch->loaded->patch), *patch, kept)) continue;
            bind_shadow(shadows, *patch);
            patch->loaded->cover.bind(kCoverUnit);
            patch->loaded->shape.bind(kShapeUnit);
            draw_grid(*patch, design().profile.tolerance);
        }
    }

    /// A world with bounds stands in its sea, or is a block of ground in the sky.
    void walls() {
        const std::optional<Area> bounds = shot_.land != nullptr ? design().world.bounds() : std::nullopt;
        if (!bounds) return;
        const double thickness = 0.04 * std::max(bounds->width, bounds->depth);
        const double foot = design().world.sea_level().value_or(shot_.land->lowest() - thickness);
        for (const Shown& shown : shot_.land->shown()) {
            const Patch& patch = *shown.loaded->patch;
            const int count = static_cast<int>(patch.vertices.size()) - patch.grid_vertices();
            if (count == 0 || patch.bounds.y.high <= foot || !use(kWall, shown)) continue;
            bind_ground(shown, foot);
            glDrawArrays(GL_TRIANGLES, patch.grid_vertices(), count);
        }
    }

    /// The classic flyover shows every line. Rings of detail would be a thicket, so there hills hide what is behind.
    void wireframe() {
        program_ = &painter_.outdoors_.programs().use(kWire, projection_);
        const auto draw_all = [&](float brightness) {
            program_->set("ink", glm::vec3(brightness));
            for (const Shown* patch : shot_.in_view) draw_grid(*patch, 0);
        };
        glDisable(GL_CULL_FACE);
        if (shot_.land != nullptr && !design().is_even()) {
            glEnable(GL_POLYGON_OFFSET_FILL);
            glPolygonOffset(1, 2);
            draw_all(0);
            glDisable(GL_POLYGON_OFFSET_FILL);
        }
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        draw_all(1);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }

    [[nodiscard]] const Counts& counts() const { return counts_; }

  private:
    [[nodiscard]] const Design& design() const { return shot_.land->design(); }

    /// False if the patch has none of the ground that is kept. Only one that also has other ground pays for the test.
    bool use(const Shaders& shaders, const Shown& patch, Clearing::Ground kept = Clearing::kOpen) {
        const unsigned under = clearing_ != nullptr ? shot_.ground_under(patch) : unsigned{Clearing::kOpen};
        if ((under & kept) == 0) return false;
        const std::pair wanted(&shaders, under != kept);
        if (std::exchange(in_use_, wanted) == wanted) return true;
        shadow_map_.reset();
        program_ = &painter_.outdoors_.programs().use(shaders, projection_, wanted.second ? "#define CLEARED" : "");
        if (wanted.second) clearing_->bind(*program_, eye_, kept);
        return true;
    }

    void bind_shadow(const Shadows& shadows, const Shown& patch) {
        const int map = shadow_map_for(patch);
        if (std::exchange(shadow_map_, map) != map) program_->set("to_shadow", shadows.bind(map, eye_));
    }

    [[nodiscard]] double side_in_cells(const Shown& patch) const {
        return std::ldexp(design().quadtree().cells(), patch.visible.key.level);
    }

    void place(const Shown& patch) const {
        const auto& [key, borders, morph] = patch.visible;
        const glm::dvec2 corner =
            glm::dvec2(key.x, key.z) * side_in_cells(patch) - eye_cell(eye_, design().quadtree().cell(0));
        program_->set("placing", glm::vec4(corner, morph.low, 1 / (morph.high - morph.low)));
    }

    void bind_ground(const Shown& patch, double foot = 0) const {
        const int level = patch.visible.key.level;
        place(patch);
        program_->set("borders", patch.visible.borders.coarser | patch.visible.borders.finer << 8);
        program_->set("sizes", glm::vec4(side_in_cells(patch), design().quadtree().cell(level),
                                         design().depth_unit(level), foot));
        patch.loaded->array.bind();
    }

    /// `tolerance` is in radians.
    void draw_grid(const Shown& patch, double tolerance) {
        bind_ground(patch);
        const bool thinned = patch.loaded->patch->roughness < tolerance * patch.bounds.distance_to(eye_);
        const Land::Triangles triangles = shot_.land->triangles(patch.visible.borders, thinned);
        glDrawElements(GL_TRIANGLES, triangles.indices, GL_UNSIGNED_SHORT, gl::at_offset(triangles.offset));
        counts_.triangles += triangles.indices / 3;
    }

    /// `best` is the finest version of a model to use.
    void draw_plants(const Shown& patch, int best) {
        if (!patch.loaded->plants) return;
        place(patch);
        const double distance = patch.bounds.distance_to(eye_);
        const double morph_distance =
            std::hypot(patch.bounds.distance_to({eye_.x, patch.bounds.centre.y, eye_.z}), shot_.outlook.altitude);
        for (const Stand& stand : patch.loaded->patch->stands) {
            const double reach = design().plant_reach(stand.rule);
            if (morph_distance >= reach) continue;
            const ScatterRule& rule = design().world.scatter_rules()[stand.rule];
            const PlantModel& model = painter_.models_.model_for(rule);
            const double near = design().profile.plant_care * rule.height;
            const PlantModel::Part part = model.versions[std::min(distance < near       ? 2
                                                                  : distance < 3 * near ? 1
                                                                                        : 0,
                                                                  best)];
            program_->set("build", glm::vec3(rule.radius, rule.height, reach));
            program_->set("foliage", fractions_of(rule.color));
            program_->set("wood", fractions_of(model.wood));
            for (const GLuint half : {0U, 1U}) {
                painter_.model_array_.set_attribute(*patch.loaded->plants,
                                                    {.location = 2 + half,
                                                     .components = 4,
                                                     .stride = sizeof(Plant),
                                                     .offset = stand.first * sizeof(Plant) + half * sizeof(glm::vec4),
                                                     .per_instance = true});
            }
            glDrawElementsInstanced(GL_TRIANGLES, part.count, GL_UNSIGNED_SHORT,
                                    gl::at_offset(part.first * sizeof(std::uint16_t)), stand.count);
            counts_.triangles += std::int64_t{stand.count} * (part.count / 3);
            counts_.plants += stand.count;
        }
    }

    Painter& painter_;
    const Shot& shot_;
    glm::dvec3 eye_;
    glm::mat4 projection_;
    const Clearing* clearing_;
    std::pair<const Shaders*, bool> in_use_;
    const gl::Program* program_ = nullptr;
    std::optional<int> shadow_map_;  ///< The one that the program in use reads.
    Counts counts_;
};

Painter::Painter(Outdoors& outdoors) : outdoors_(outdoors) {
    model_vertices_.upload(models_.vertices);
    model_indices_.upload(models_.indices);
    for (const GLuint half : {0U, 1U}) {
        model_array_.set_attribute(
            model_vertices_,
            {.location = half, .components = 4, .stride = sizeof(ModelVertex), .offset = half * sizeof(glm::vec4)});
    }
    model_array_.set_indices(model_indices_);
}

void Painter::cast(const Shot& shot, const Shadows::Casting& casting) {
    // Much finer patches are a few of this map's texels, at the cost of many triangles.
    Passes(*this, shot, casting.projection, nullptr).cast(casting, casting.map - 1);
}

void Painter::cast_around_clearing(const Shot& shot, const Shadows::Casting& casting) {
    Passes(*this, shot, casting.projection, shot.clearing).cast(casting, 0);
}

void Painter::draw(const Shot& shot, const Shadows& shadows) {
    Passes passes(*this, shot, shot.outlook.projection, shot.clearing);
    passes.plants(shadows);
    passes.ground(shadows, Clearing::kOpen);
    passes.walls();
    counts_ = passes.counts();
    if (shot.clearing == nullptr) return;
    // The mesh and what stands in the clearing differ in height, so a ray could slip under the edge of either. In the
    // rim the mesh is drawn as if farther off: it keeps its place on the screen, and shows only in such gaps.
    constexpr float kFarther = 1.4F;
    Passes rim(*this, shot, glm::scale(shot.outlook.projection, glm::vec3(kFarther)), shot.clearing);
    rim.ground(shadows, Clearing::kRim);
    counts_.triangles += rim.counts().triangles;
}

void Painter::draw_wireframe(const Shot& shot) {
    Passes passes(*this, shot, shot.outlook.projection, nullptr);
    passes.wireframe();
    counts_ = passes.counts();
}

void Painter::draw_outlines(const Shot& shot) {
    constexpr std::array<glm::vec3, 3> kInks{{{1, 0.85F, 0.1F}, {1, 0.25F, 0.6F}, {0.1F, 0.9F, 1}}};
    for (const Shown* patch : shot.in_view)
        outdoors_.draw_outline(shot.outlook, patch->bounds, kInks[patch->visible.key.level % kInks.size()]);
}

}  // namespace drumlin::viewer::mesh
