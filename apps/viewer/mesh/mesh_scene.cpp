#include "mesh/mesh_scene.hpp"

#include <fmt/core.h>

#include "gl/context.hpp"
#include "mesh/camera.hpp"
#include "mesh/loader.hpp"
#include "mesh/painter.hpp"
#include "mesh/viewpoint.hpp"
#include "models/models.hpp"
#include "outdoors/canvas.hpp"
#include "scene/background.hpp"

namespace drumlin::viewer {
namespace mesh {
namespace {

/// A voxel view's speed is that of its player.
std::optional<double> flight_speed(const World& world) {
    return world.view().form == View::Form::voxel ? std::nullopt : world.view().speed;
}

constexpr double kUsualDistance = 40000;

class MeshScene final : public Scene {
  public:
    explicit MeshScene(const Host& host) : threads_(host.threads), loader_(host), scout_(host.wake), models_(host) {}

    void set_world(const World& world) override {
        if (!world_ || flight_speed(*world_).has_value() != flight_speed(world).has_value())
            camera_.set_flying(flight_speed(world).has_value());
        world_ = world;
        needs_design_ = true;
    }

    void set_settings(const Settings& settings) override {
        const auto layout = [&] { return std::pair(quality(), world_ && wants_even_cells(*world_, distance())); };
        const auto before = layout();
        settings_ = settings;
        needs_design_ = needs_design_ || layout() != before;
    }

    void go_to(const std::optional<Place>& place) override {
        look_.reset();
        if (place)
            camera_.set_pose({{place->x, place->y.value_or(camera_.pose().eye.y), place->z},
                              place->look.value_or(camera_.pose().look)});
        scout_.forget();
        wish_ = place;
        needs_scout_ = !(place && place->y && place->look);
    }

    void turn_to(const Look& look) override {
        camera_.set_look(look);
        look_ = look;
    }

    [[nodiscard]] Place place() const override {
        const Pose pose = camera_.pose();
        return {.x = pose.eye.x, .z = pose.eye.z, .y = pose.eye.y, .look = pose.look};
    }

    void update(const Frame& frame) override {
        size_ = {frame.width, frame.height};
        if (!world_) return;
        follow_scout();
        if (!is_scouting()) {
            camera_.update(frame, surroundings());
            keep_design(frame.is_still);
            const std::uint64_t edition = loader_.edition();
            focus_altitude_ = camera_.altitude();
            loader_.update(camera_.pose().eye, focus_altitude_, reach());
            if (loader_.edition() != edition) shadows_.clear();
            // The ground that has just come may be higher.
            camera_.keep_above_ground(surroundings());
        }
        frame_shot();
        is_changing_ = camera_.is_moving() || status().loading;
    }

    void draw() override {
        const Profile profile = this->profile();
        const bool may_repeat = profile.yields && loader_.has_just_begun();
        const auto drawn = canvas_.draw({size_, wireframe(), is_changing_, may_repeat}, profile,
                                        std::bind_front(&MeshScene::paint, this));
        draw_error_ = drawn ? std::nullopt : std::optional(drawn.error());
    }

    [[nodiscard]] Status status() const override {
        const bool is_displaced =
            focus_altitude_ != camera_.altitude() || (only_view_ && only_view_ != frustum() && !loader_.is_loading());
        const bool catching_up =
            !is_scouting() && (needs_design_ || loader_.has_backlog() || shadows_.is_behind() || is_displaced);
        return {.loading = is_scouting() || loader_.is_loading() || models_.is_loading() || catching_up,
                .moving = needs_scout_ || camera_.is_moving() || catching_up,
                .current = !needs_design_ && loader_.is_current(),
                .error = draw_error_       ? draw_error_
                         : loader_.error() ? loader_.error()
                                           : models_.error(),
                .settings = {.distance = distance(),
                             .quality = quality(),
                             .wireframe = wireframe(),
                             .show_bounds = settings_.show_bounds}};
    }

    [[nodiscard]] std::vector<Row> statistics() const override {
        const Pose pose = camera_.pose();
        const StreamStats stats = loader_.stats();
        return {{"Eye", fmt::format("{:.1f}, {:.1f}, {:.1f}", pose.eye.x, pose.eye.y, pose.eye.z)},
                {"Look", fmt::format("{:.0f}, {:.0f}", pose.look.yaw, pose.look.pitch)},
                {"Above ground", fmt::format("{:.0f} m", camera_.altitude())},
                {"Tiles",
                 fmt::format("{} in view, {} loaded, {} waiting", shot_.in_view.size(), stats.pieces, stats.waiting)},
                {"Triangles", fmt::format("{}", painter_.counts().triangles + models_.counts().triangles)},
                {"Plants", fmt::format("{}", painter_.counts().plants + models_.counts().models)},
                {"Tile memory", fmt::format("{:.0f} MB", static_cast<double>(stats.bytes) / 1e6)}};
    }

    [[nodiscard]] std::vector<Row> help() const override { return Camera::help(); }

  private:
    [[nodiscard]] Quality quality() const { return settings_.quality.value_or(usual_quality_); }

    [[nodiscard]] Profile profile() const {
        return shot_.land != nullptr ? shot_.land->design().profile : profile_of(quality());
    }

    [[nodiscard]] bool wireframe() const { return settings_.wireframe.value_or(world_ && world_->view().wireframe); }

    [[nodiscard]] double distance() const {
        const View view = world_ ? world_->view() : View{};
        // A voxel view's distance is that of its blocks.
        const std::optional<double> asked = view.form == View::Form::voxel ? std::nullopt : view.distance;
        return settings_.distance.value_or(asked.value_or(view.fog.value_or(kUsualDistance)));
    }

    [[nodiscard]] double reach() const {
        const bool is_usual = !settings_.distance && distance() == kUsualDistance;
        return is_usual ? reach_from(camera_.altitude(), kUsualDistance) : distance();
    }

    [[nodiscard]] Surroundings surroundings() const {
        const Land* land = loader_.land();
        return {.height_under =
                    [land](const glm::dvec3& at) { return land != nullptr ? land->height_under(at) : std::nullopt; },
                .settled = !loader_.is_loading(),
                .bounds = world_ ? world_->bounds() : std::nullopt,
                .flight_speed = world_ ? flight_speed(*world_) : std::nullopt};
    }

    [[nodiscard]] Frustum frustum() const { return {camera_.pose(), double(size_.x) / size_.y}; }

    [[nodiscard]] bool is_scouting() const { return needs_scout_ || scout_.busy(); }

    void follow_scout() {
        // A world that cannot be surveyed cannot be drawn either, and the loader says why.
        if (const std::optional<Result<Pose>> found = scout_.take(); found && *found)
            camera_.set_pose({(*found)->eye, look_.value_or((*found)->look)});
        if (!std::exchange(needs_scout_, false)) return;
        scout_.request([world = *world_, place = wish_, farthest = distance(), threads = threads_] {
            return choose_viewpoint(world, place, farthest, threads);
        });
    }

    void keep_design(bool is_still) {
        // A still camera may yet be lifted out of the ground, as that becomes known.
        const std::optional<Frustum> view = is_still ? std::optional(frustum()) : std::nullopt;
        if (!needs_design_ && (view == only_view_ || loader_.is_loading())) return;
        needs_design_ = false;
        only_view_ = view;
        auto design = Design::create(*world_, profile_of(quality()), distance());
        if (design) design->only_view = view;
        loader_.set_design(std::move(design));
    }

    void frame_shot() {
        const Land* land = shot_.land = loader_.land();
        Outlook& outlook = shot_.outlook;
        outlook = {.pose = camera_.pose(),
                   .altitude = camera_.altitude(),
                   .reach = reach(),
                   .world = land != nullptr ? &land->design().world : nullptr,
                   .cell = land != nullptr ? land->design().quadtree().cell(0) : 1};
        const bool is_shaded = land != nullptr && !wireframe();
        is_shaded ? models_.set_world(*outlook.world, quality(), distance()) : models_.clear();
        models_.update({outlook.pose.eye, glm::radians(kFieldOfView) / size_.y, outlook.altitude});

        // The farther the near plane, the finer the depth. Walls hang below their patches.
        const Frustum frustum = this->frustum();
        const double nearest = std::min(shot_.cull(frustum), outlook.altitude) / 2 - kOverhang;
        outlook.projection = frustum.projection(std::max(std::min(nearest, models_.clearance()), 0.7));
        if (!is_shaded) return shadows_.clear();
        shadows_.plan(shot_.shadow_needs(models_.prop_bounds()), loader_.revision() + models_.revision(),
                      {profile().shadow_pixels, profile().shadow_rest});
    }

    Result<void> paint(int rows) {
        const Outlook& outlook = shot_.outlook;
        outdoors_.begin(outlook, profile(), rows);
        auto cast = shadows_.refresh(outlook.pose.eye, [&](const Shadows::Casting& casting) {
            painter_.cast(shot_, casting);
            models_.cast(casting.projection);
        });
        if (!cast) return cast;
        if (wireframe()) {
            painter_.draw_wireframe(shot_);
        } else {
            std::vector<ShadowMap> maps;
            shadows_.list(outlook.pose.eye, maps);
            models_.draw(outlook.projection, maps);
            painter_.draw(shot_, shadows_);
            outdoors_.draw_backdrop(outlook, shot_.has_open_sea());
        }
        if (settings_.show_bounds) painter_.draw_outlines(shot_);
        return outdoors_.finish();
    }

    Quality usual_quality_ = gl::is_software_renderer() ? Quality::low : Quality::medium;
    std::optional<World> world_;
    Settings settings_;
    bool needs_design_ = false;
    std::optional<Frustum> only_view_;
    Threads threads_;
    Loader loader_;
    std::optional<Place> wish_;  ///< The scout fills in what it leaves out.
    bool needs_scout_ = true;
    Background<Pose> scout_;
    std::optional<Look> look_;  ///< Overrides the scout's.
    Camera camera_;
    double focus_altitude_ = 0;
    glm::ivec2 size_{1};
    bool is_changing_ = true;
    Shot shot_;
    Shadows shadows_;
    Outdoors outdoors_;
    Painter painter_{outdoors_};
    models::Models models_;
    Canvas canvas_;
    std::optional<Error> draw_error_;
};

}  // namespace
}  // namespace mesh

Result<std::unique_ptr<Scene>> make_mesh_scene(const Host& host) { return std::make_unique<mesh::MeshScene>(host); }

}  // namespace drumlin::viewer
