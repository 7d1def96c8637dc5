#include "blocks/picture.hpp"

#include <fmt/core.h>

#include <cmath>

#include "blocks/horizon.hpp"
#include "blocks/loader.hpp"
#include "blocks/painter.hpp"
#include "gl/context.hpp"
#include "mesh/painter.hpp"
#include "models/models.hpp"
#include "outdoors/canvas.hpp"

namespace drumlin::viewer::blocks {
namespace {

/// The near plane's corners are no farther than these from the eye.
constexpr Range kClearances{0.14, 16};

/// `share` is of the host's threads.
Host with_threads(const Host& host, double share) {
    const unsigned all = thread_count(host.threads);
    return {{std::max(static_cast<unsigned>(std::lround(share * all)), 1U)}, host.wake};
}

}  // namespace

class Picture::State {
  public:
    explicit State(const Host& host)
        : has_few_threads_(thread_count(host.threads) < 4),
          loader_(with_threads(host, 0.8)),
          horizon_(with_threads(host, 0.4)),
          models_(with_threads(host, 0.2)) {
        set_settings({});
    }

    void set_world(const VoxelWorld& voxels) {
        loader_.set_world(voxels);
        newest_ = voxels.world();
    }

    void set_settings(const Settings& settings) {
        const Settings before = std::exchange(settings_, settings);
        settings_.quality = settings.quality.value_or(usual_quality_);
        needs_update_ = needs_update_ || settings_ != before;
    }

    void update(const Frame& frame, const Sight& sight) {
        const Pose pose{{sight.eye.x, sight.eye.y, sight.eye.z}, sight.look, sight.field_of_view};
        const Frustum frustum(pose, double(frame.width) / frame.height);
        has_moved_ = std::exchange(frustum_, frustum) != frustum && !frame.is_still;
        size_ = {frame.width, frame.height};
        marker_ = sight.marker;
        is_still_ = frame.is_still;
        seconds_ += frame.seconds;
        needs_update_ = false;

        loader_.update(pose.eye, settings_, {.is_paused = sight.paused, .is_still = frame.is_still});
        if (const World* world = loader_.world()) {
            const Plan plan = Plan::of(world, settings_, loader_.is_afloat());
            // The ground underfoot comes before the first of the horizon.
            if (!plan.horizon || has_horizon_begun_ || loader_.has_ground()) {
                has_horizon_begun_ = true;
                horizon_.give_way(has_few_threads_ && loader_.is_filling());
                horizon_.update(*world, plan, pose.eye, frame.is_still ? frustum_ : std::nullopt);
            }
            if (plan.horizon ? horizon_.land_of(*world) != nullptr || horizon_.error() : loader_.has_ground())
                loader_.reveal();
        }
        if (marker_) loader_.prepare_edit(*marker_);
        frame_shots(pose, frustum);
        plan_shadows(frustum);
    }

    void draw() {
        const bool is_changing = has_moved_ || status().loading;
        const auto drawn = canvas_.draw({size_, false, is_changing, false}, profile_of(quality()),
                                        std::bind_front(&State::paint, this));
        draw_error_ = drawn ? std::nullopt : std::optional(drawn.error());
    }

    [[nodiscard]] bool shows(const Position& place, double radius) const {
        return loader_.is_current() && loader_.terrain() != nullptr && loader_.terrain()->shows(place, radius);
    }

    [[nodiscard]] Status status() const {
        const Plan plan = Plan::of(newest_ ? &*newest_ : nullptr, settings_, loader_.is_afloat());
        const bool catching_up = needs_update_ || loader_.has_backlog() || horizon_.has_backlog() ||
                                 near_shadows_.is_behind() || far_shadows_.is_behind();
        const bool loading = catching_up || loader_.is_loading() || horizon_.is_loading() || models_.is_loading();
        // A software renderer is left to rest. After a move, one more frame makes its picture sharp.
        const bool has_waves = !is_software_ && !is_still_ && blocks_.has_liquid();
        std::optional<Error> error = draw_error_;
        for (const auto& other : {loader_.error(), horizon_.error(), models_.error()}) error = error ? error : other;
        return {.loading = loading,
                .moving = catching_up || has_moved_ || has_waves,
                .current = loader_.is_current() && (loader_.has_ground() || land_.land != nullptr),
                .error = error,
                .settings = {.distance = plan.horizon,
                             .quality = quality(),
                             .radius = plan.radius,
                             .chunks_per_frame = plan.chunks_per_frame,
                             .show_bounds = settings_.show_bounds}};
    }

    [[nodiscard]] Counts counts() const {
        const Terrain* terrain = loader_.terrain();
        if (terrain == nullptr) return {};
        return {terrain->chunks().size(), painter_.quads(), terrain->arena().bytes_used()};
    }

    [[nodiscard]] std::vector<Row> statistics() const {
        const Counts now = counts();
        const std::int64_t others = land_painter_.counts().triangles + models_.counts().triangles;
        return {{"Chunks", fmt::format("{} in view, {} loaded, {} waiting", blocks_.in_view.size(), now.chunks,
                                       loader_.waiting())},
                {"Triangles", fmt::format("{} of blocks, {} others", 2 * now.quads, others)},
                {"Chunk memory", fmt::format("{:.0f} MB", static_cast<double>(now.bytes) / 1e6)}};
    }

  private:
    [[nodiscard]] Quality quality() const { return settings_.quality.value_or(usual_quality_); }

    void frame_shots(const Pose& pose, const Frustum& frustum) {
        const Terrain* terrain = loader_.terrain();
        const World* world = terrain != nullptr ? &terrain->voxels().world() : nullptr;
        plan_ = Plan::of(world, settings_, terrain != nullptr && terrain->is_afloat());
        const mesh::Land* land = world != nullptr && plan_.horizon ? horizon_.land_of(*world) : nullptr;
        Outlook& outlook = land_.outlook;
        outlook = {.pose = pose,
                   .altitude = horizon_.altitude(),
                   .reach = land != nullptr ? horizon_.reach() : plan_.plain_reach,
                   .world = world,
                   .cell = land != nullptr ? land->design().quadtree().cell(0) : 1,
                   .seconds = seconds_};
        if (const Style* liquid =
                terrain != nullptr ? terrain->liquid_at(pose.eye + glm::dvec3(0, kLiquidDrop, 0)) : nullptr) {
            constexpr double kClearestWater = 128;
            outlook.murk = murk_of(*liquid, terrain->daylight_at(pose.eye));
            outlook.reach = std::min(plan_.plain_reach, kClearestWater);
        }
        land_.land = land;
        land_.clearing = terrain != nullptr ? &terrain->clearing() : nullptr;
        double nearest = land_.cull(frustum) / 2 - kOverhang;
        if (outlook.murk) land_.in_view.clear();

        blocks_ = {&outlook,
                   terrain,
                   plan_.spending,
                   land != nullptr ? std::optional(plan_.radius) : std::nullopt,
                   profile_of(quality()).rich_shading,
                   std::move(blocks_.in_view)};
        blocks_.cull(frustum);
        if (!blocks_.in_view.empty()) nearest = std::min(nearest, blocks_.in_view.front().distance);

        world != nullptr ? models_.set_world(*world, quality(), plan_.horizon.value_or(plan_.plain_reach))
                         : models_.clear();
        models_.update({pose.eye, glm::radians(pose.field_of_view) / size_.y, outlook.altitude, plan_.radius});
        // The farther the near plane, the finer the depth. A marker may be on a block that is not drawn.
        nearest = marker_ ? 0 : std::min(nearest, models_.clearance());
        outlook.projection = frustum.projection(std::clamp(nearest, kClearances.low, kClearances.high));
    }

    void plan_shadows(const Frustum& frustum) {
        const Terrain* terrain = loader_.terrain();
        if (std::exchange(edition_, loader_.edition()) != loader_.edition()) {
            near_shadows_.clear();
            far_shadows_.clear();
        }
        // An edit's shadow comes with it.
        if (loader_.has_new_edits()) near_shadows_.forget(0);
        const std::vector<Box> props = models_.prop_bounds();
        const std::uint64_t others = horizon_.revision() + models_.revision();
        near_shadows_.plan(blocks_.shadow_needs(frustum, props, plan_.radius),
                           others + (terrain != nullptr ? terrain->revision() : 0), plan_.spending.shadows);
        const Profile profile = profile_of(quality());
        far_shadows_.plan(land_.shadow_needs(props), others, {profile.shadow_pixels, profile.shadow_rest});
    }

    Result<void> cast_shadows() {
        const glm::dvec3& eye = land_.outlook.pose.eye;
        const auto near = [&](const Shadows::Casting& casting) {
            land_painter_.cast_around_clearing(land_, casting);
            models_.cast(casting.projection);
            painter_.cast(blocks_, casting);
        };
        const auto far = [&](const Shadows::Casting& casting) {
            land_painter_.cast(land_, casting);
            models_.cast(casting.projection);
        };
        return near_shadows_.refresh(eye, near).and_then([&] { return far_shadows_.refresh(eye, far); });
    }

    Result<void> paint(int rows) {
        const Outlook& outlook = land_.outlook;
        outdoors_.begin(outlook, profile_of(quality()), rows);
        if (auto cast = cast_shadows(); !cast) return cast;
        painter_.draw_solids(blocks_, near_shadows_);
        std::vector<ShadowMap> maps;
        for (const Shadows* shadows : {&near_shadows_, &far_shadows_}) shadows->list(outlook.pose.eye, maps);
        models_.draw(outlook.projection, maps);
        land_painter_.draw(land_, far_shadows_);
        painter_.draw_insides(blocks_);
        outdoors_.draw_backdrop(outlook, land_.has_open_sea());
        painter_.draw_water(blocks_, near_shadows_);
        if (settings_.show_bounds) painter_.draw_bounds(blocks_);
        if (marker_) painter_.draw_marker(outlook, *marker_);
        return outdoors_.finish();
    }

    bool has_few_threads_;
    bool is_software_ = gl::is_software_renderer();
    Quality usual_quality_ = is_software_ ? Quality::low : Quality::medium;
    Settings settings_;
    std::optional<World> newest_;
    Loader loader_;
    Horizon horizon_;
    models::Models models_;
    bool has_horizon_begun_ = false;
    bool needs_update_ = true;

    // The last frame.
    Plan plan_;
    glm::ivec2 size_{1};
    std::optional<Frustum> frustum_;
    std::optional<BlockPos> marker_;
    double seconds_ = 0;
    bool has_moved_ = false;
    bool is_still_ = false;
    std::uint64_t edition_ = 0;
    Shot blocks_;
    mesh::Shot land_;

    Shadows near_shadows_;
    Shadows far_shadows_;
    Outdoors outdoors_;
    Painter painter_{outdoors_};
    mesh::Painter land_painter_{outdoors_};
    Canvas canvas_;
    std::optional<Error> draw_error_;
};

Picture::Picture(const Host& host) : state_(std::make_unique<State>(host)) {}
Picture::~Picture() = default;

void Picture::set_world(const VoxelWorld& voxels) { state_->set_world(voxels); }
void Picture::set_settings(const Settings& settings) { state_->set_settings(settings); }
void Picture::update(const Frame& frame, const Sight& sight) { state_->update(frame, sight); }
void Picture::draw() { state_->draw(); }
bool Picture::shows(const Position& place, double radius) const { return state_->shows(place, radius); }
Status Picture::status() const { return state_->status(); }
Picture::Counts Picture::counts() const { return state_->counts(); }
std::vector<Row> Picture::statistics() const { return state_->statistics(); }

}  // namespace drumlin::viewer::blocks
