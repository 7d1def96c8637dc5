#include "mesh/painter.hpp"

namespace drumlin::viewer::mesh {
namespace {

using Patches = std::span<const Shown* const>;

// NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
const void* at_offset(std::size_t bytes) { return reinterpret_cast<const void*>(bytes); }

Pass pass_for(const Patch& patch) { return !patch.has_water ? Pass::land : patch.has_land ? Pass::shore : Pass::water; }

void reset_state() {
    for (const GLenum feature : {GL_BLEND, GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_FRAMEBUFFER_SRGB}) glDisable(feature);
    for (const GLenum feature : {GL_DEPTH_TEST, GL_CULL_FACE}) glEnable(feature);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glClearColor(0, 0, 0, 1);
}

}  // namespace

/// The parts of one frame.
class Painter::Passes {
  public:
    Passes(Painter& painter, const Programs& programs, const Shot& shot, const Shadows& shadows)
        : painter_(painter), programs_(programs), shot_(shot), shadows_(shadows) {}

    void cast(Patches casters, const glm::mat4& projection) {
        // The sun may be below the edge of a world, or a slope's back.
        glDisable(GL_CULL_FACE);
        const gl::Program& ground = programs_.use(Pass::ground_caster, projection);
        for (const Shown* patch : casters) {
            if (patch->loaded->patch->has_land) draw_grid(ground, *patch, design().profile.tolerance);
        }
        glEnable(GL_CULL_FACE);
        const gl::Program& plants = programs_.use(Pass::plant_caster, projection);
        for (const Shown* patch : casters) draw_plants(plants, *patch, 1);
    }

    void shaded() {
        const gl::Program& plants = use(Pass::plant);
        for (const Shown* patch : shot_.in_view) {
            if (!patch->loaded->plants) continue;
            bind_shadow(plants, *patch);
            draw_plants(plants, *patch, 2);
        }
        std::optional<Pass> pass;
        const gl::Program* program = nullptr;
        for (const Shown* patch : shot_.in_view) {
            const Pass needed = pass_for(*patch->loaded->patch);
            if (std::exchange(pass, needed) != needed) program = &use(needed);
            bind_shadow(*program, *patch);
            patch->loaded->cover.bind(kCoverUnit);
            patch->loaded->shape.bind(kShapeUnit);
            draw_grid(*program, *patch, design().profile.tolerance);
        }
        walls();
        backdrop();
    }

    /// The classic flyover shows every line. Rings of detail would be a thicket, so there hills hide what is behind.
    void wireframe() {
        const gl::Program& program = use(Pass::wire);
        const auto draw_all = [&](float brightness) {
            program.set("ink", glm::vec3(brightness));
            for (const Shown* patch : shot_.in_view) draw_grid(program, *patch, 0);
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

    void outlines() {
        constexpr std::array<glm::vec3, 3> kInks{{{1, 0.85F, 0.1F}, {1, 0.25F, 0.6F}, {0.1F, 0.9F, 1}}};
        const gl::Program& program = use(Pass::outline);
        painter_.no_vertices_.bind();
        for (const Shown* patch : shot_.in_view) {
            program.set("ink", kInks[patch->visible.key.level % kInks.size()]);
            program.set("centre", glm::vec3(patch->bounds.centre - shot_.pose.eye));
            program.set("half_size", glm::vec3(patch->bounds.half));
            glDrawArrays(GL_LINES, 0, 24);
        }
    }

  private:
    [[nodiscard]] const Design& design() const { return shot_.land->design(); }

    const gl::Program& use(Pass pass) {
        shadow_map_.reset();
        return programs_.use(pass, shot_.projection);
    }

    void bind_shadow(const gl::Program& program, const Shown& patch) {
        const int map = Shadows::map_for(patch);
        if (std::exchange(shadow_map_, map) != map)
            program.set("to_shadow", shadows_.bind(map, kShadowUnit, shot_.pose.eye));
    }

    [[nodiscard]] double side_in_cells(const Shown& patch) const {
        return std::ldexp(design().quadtree().cells(), patch.visible.key.level);
    }

    void place(const gl::Program& program, const Shown& patch) const {
        const auto& [key, borders, morph] = patch.visible;
        const glm::dvec2 corner =
            glm::dvec2(key.x, key.z) * side_in_cells(patch) - eye_cell(shot_.pose.eye, design().quadtree().cell(0));
        program.set("placing", glm::vec4(corner, morph.low, 1 / (morph.high - morph.low)));
    }

    void bind_ground(const gl::Program& program, const Shown& patch, double foot = 0) const {
        const int level = patch.visible.key.level;
        place(program, patch);
        program.set("borders", patch.visible.borders.coarser | patch.visible.borders.finer << 8);
        program.set("sizes",
                    glm::vec4(side_in_cells(patch), design().quadtree().cell(level), design().depth_unit(level), foot));
        patch.loaded->array.bind();
    }

    /// `tolerance` is in radians.
    void draw_grid(const gl::Program& program, const Shown& patch, double tolerance) {
        bind_ground(program, patch);
        const bool thinned = patch.loaded->patch->roughness < tolerance * patch.bounds.distance_to(shot_.pose.eye);
        const Land::Triangles triangles = shot_.land->triangles(patch.visible.borders, thinned);
        glDrawElements(GL_TRIANGLES, triangles.indices, GL_UNSIGNED_SHORT, at_offset(triangles.offset));
        painter_.counts_.triangles += triangles.indices / 3;
    }

    /// `best` is the finest version of a model to use.
    void draw_plants(const gl::Program& program, const Shown& patch, int best) {
        if (!patch.loaded->plants) return;
        place(program, patch);
        const glm::dvec3& eye = shot_.pose.eye;
        const double distance = patch.bounds.distance_to(eye);
        const double morph_distance =
            std::hypot(patch.bounds.distance_to({eye.x, patch.bounds.centre.y, eye.z}), shot_.altitude);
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
            program.set("build", glm::vec3(rule.radius, rule.height, reach));
            program.set("foliage", fractions_of(rule.color));
            program.set("wood", fractions_of(model.wood));
            for (const GLuint half : {0U, 1U}) {
                painter_.model_array_.set_attribute(*patch.loaded->plants,
                                                    {.location = 2 + half,
                                                     .components = 4,
                                                     .stride = sizeof(Plant),
                                                     .offset = stand.first * sizeof(Plant) + half * sizeof(glm::vec4),
                                                     .per_instance = true});
            }
            glDrawElementsInstanced(GL_TRIANGLES, part.count, GL_UNSIGNED_SHORT,
                                    at_offset(part.first * sizeof(std::uint16_t)), stand.count);
            painter_.counts_.triangles += std::int64_t{stand.count} * (part.count / 3);
            painter_.counts_.plants += stand.count;
        }
    }

    /// A world with bounds stands in its sea, or is a block of ground in the sky.
    void walls() {
        const std::optional<Area> bounds = shot_.land != nullptr ? design().world.bounds() : std::nullopt;
        if (!bounds) return;
        const double thickness = 0.04 * std::max(bounds->width, bounds->depth);
        const double foot = design().world.sea_level().value_or(shot_.land->lowest() - thickness);
        const gl::Program& program = use(Pass::wall);
        for (const Shown& shown : shot_.land->shown()) {
            const Patch& patch = *shown.loaded->patch;
            const int count = static_cast<int>(patch.vertices.size()) - patch.grid_vertices();
            if (count == 0 || patch.bounds.y.high <= foot) continue;
            bind_ground(program, shown, foot);
            glDrawArrays(GL_TRIANGLES, patch.grid_vertices(), count);
        }
    }

    void backdrop() {
        const bool has_sea = shot_.land != nullptr && design().world.bounds() && design().world.sea_level();
        painter_.no_vertices_.bind();
        glDisable(GL_CULL_FACE);
        glDepthMask(GL_FALSE);
        glEnable(GL_DEPTH_CLAMP);
        for (const float side : {1.0F, -1.0F}) {
            use(side < 0 && has_sea ? Pass::sea : Pass::sky).set("side", side);
            glDrawArrays(GL_TRIANGLES, 0, 6 * kDomeColumns * kDomeRows);
        }
        glDisable(GL_DEPTH_CLAMP);
        glDepthMask(GL_TRUE);
    }

    Painter& painter_;
    const Programs& programs_;
    const Shot& shot_;
    const Shadows& shadows_;
    std::optional<int> shadow_map_;  ///< The one that the program in use reads.
};

Painter::Painter() {
    model_vertices_.upload(models_.vertices);
    model_indices_.upload(models_.indices);
    for (const GLuint half : {0U, 1U}) {
        model_array_.set_attribute(
            model_vertices_,
            {.location = half, .components = 4, .stride = sizeof(ModelVertex), .offset = half * sizeof(glm::vec4)});
    }
    model_array_.set_indices(model_indices_);
}

Result<void> Painter::paint(const Shot& shot, const Profile& profile, const Style& style, int rows, Shadows& shadows) {
    reset_state();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!programs_ || !programs_->suits(profile)) {
        auto loaded = Programs::load(profile);
        if (!loaded) return tl::unexpected(loaded.error());
        programs_ = std::move(*loaded);
    }
    frame_block_.upload(std::array<FrameBlock, 1>{frame_block_of(shot, rows)}, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, frame_block_.id());
    grain_.bind(kGrainUnit);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, profile.rich_shading ? GL_LINEAR : GL_NEAREST);
    billows_.bind(kBillowsUnit);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, profile.rich_shading ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);

    Passes passes(*this, *programs_, shot, shadows);
    if (shot.land != nullptr) {
        // New shadow maps are bound to the active unit.
        glActiveTexture(GL_TEXTURE0);
        auto cast = shadows.refresh(*shot.land, shot.pose.eye, std::bind_front(&Passes::cast, &passes));
        if (!cast) return cast;
    }
    counts_ = {};
    style.wireframe ? passes.wireframe() : passes.shaded();
    if (style.show_bounds) passes.outlines();
    glActiveTexture(GL_TEXTURE0);
    return {};
}

}  // namespace drumlin::viewer::mesh
