// One sheet of pages is on the screen. The next world's is loaded out of sight and replaces it whole, and worlds that
// come meanwhile wait, each in place of the last: so the picture keeps up with a slider, and never mixes two worlds.

#include "map/map_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <drumlin/tileset.hpp>

#include "map/legend.hpp"
#include "map/page_painter.hpp"
#include "scene/background.hpp"

namespace drumlin::viewer {
namespace {

using Clock = std::chrono::steady_clock;

/// How long a new sheet that covers the picture may sharpen before it is shown.
constexpr auto kHold = std::chrono::milliseconds(25);
/// A sheet that takes longer than this to cover the picture gives way to a newer world.
constexpr auto kPatience = std::chrono::milliseconds(1200);
/// A texel may be this many pixels wide.
constexpr double kWidestTexel = 1.27;
constexpr int kMostPreviews = 4;
constexpr std::size_t kUploadsPerFrame = 64;
/// An endless world opens with its view distance about this many pixels from the middle.
constexpr double kPixelsToDistance = 512;
constexpr double kUsualDistance = 2048;
constexpr double kWidestOpeningTile = 64;

bool only_params_differ(const World& a, const World& b) {
    return a.seed().text() == b.seed().text() &&
           std::ranges::equal(a.recipe().sources(), b.recipe().sources(), {}, &Source::text, &Source::text) &&
           !std::ranges::equal(a.params(), b.params(), {}, &Param::value, &Param::value);
}

Place middle_of(const World& world) {
    const Area bounds = world.bounds().value_or(Area{});
    return {bounds.x + bounds.width / 2, bounds.z + bounds.depth / 2};
}

/// The squares of one level that `area` meets.
std::vector<PieceKey> squares_in(const Quadtree& quadtree, int level, const Area& area) {
    const auto index = [&](double position) {
        return static_cast<std::int64_t>(std::floor(position / quadtree.side(level)));
    };
    std::vector<PieceKey> keys;
    for (std::int64_t z = index(area.z); z <= index(area.z + area.depth); ++z) {
        for (std::int64_t x = index(area.x); x <= index(area.x + area.width); ++x) {
            if (quadtree.has({x, z, level})) keys.push_back({x, z, level});
        }
    }
    return keys;
}

class MapScene final : public Scene {
  public:
    MapScene(Host host, PagePainter painter) : host_(std::move(host)), painter_(std::move(painter)) {}

    void set_world(const World& world) override {
        const bool tuned = world_ && only_params_differ(*world_, world);
        tuned_from_ = tuned ? (styles_ ? styles_ : tuned_from_) : nullptr;
        styles_ = nullptr;
        if (world_) follow_framing(*world_, world);
        world_ = world;
        layer_ = choose_layer(world, settings_.layer);
        outdated_ = true;
    }

    void set_settings(const Settings& settings) override {
        const bool same_layer = std::exchange(settings_, settings).layer == settings.layer;
        if (same_layer || !world_) return;
        layer_ = choose_layer(*world_, settings.layer);
        outdated_ = true;
    }

    void go_to(const std::optional<Place>& place) override {
        const Place to = place.value_or(world_ ? middle_of(*world_) : Place{});
        camera_.go_to(to.x, to.z, to.metres_per_pixel.value_or(camera_.view().metres_per_pixel));
        needs_scale_ = !to.metres_per_pixel;
        placed_ = true;
        spawn_.forget();
        if (!place && world_ && !world_->bounds())
            spawn_.request([world = *world_, threads = host_.threads] { return world.spawn(threads); });
    }

    [[nodiscard]] Place place() const override {
        const MapView& view = camera_.view();
        return {.x = view.x,
                .z = view.z,
                .metres_per_pixel = needs_scale_ ? std::nullopt : std::optional(view.metres_per_pixel)};
    }

    void update(const Frame& frame) override {
        if (!placed_) go_to(std::nullopt);
        // A world with no ground has no spawn, and stays on its origin.
        if (const std::optional<Result<Position>> spawn = spawn_.take(); spawn && *spawn)
            camera_.go_to(std::floor((*spawn)->x), std::floor((*spawn)->z), camera_.view().metres_per_pixel);
        density_ = frame.density;
        camera_.resize(frame.width, frame.height);
        if (std::exchange(needs_scale_, false)) camera_.go_to(place().x, place().z, usual_scale(frame));
        if (spawn_.busy()) return;
        camera_.update(frame);

        if (loading_) take_pages();
        if (outdated_ && (!loading_ || loading_ == shown_ || Clock::now() - started_ > kPatience || is_finished()))
            start_sheet();
        if (shown_ && shown_->layer.kind == Layer::Kind::field) fit_heat(*shown_);
    }

    void draw() override { painter_.draw(shown_.get(), camera_.view(), settings_.show_bounds); }

    [[nodiscard]] Status status() const override {
        return {.loading = outdated_ || needs_scale_ || spawn_.busy() || !is_finished(),
                .moving = camera_.moving() || more_to_upload_,
                .current = !outdated_ && loading_ && loading_ == shown_,
                .error = error_ ? error_ : error_in_view(),
                .settings = {.layer = layer_, .show_bounds = settings_.show_bounds}};
    }

    [[nodiscard]] std::vector<Row> statistics() const override {
        if (!streamer_ || !loading_) return {};
        const StreamStats stats = streamer_->stats();
        const double finest = loading_->layer.kind == Layer::Kind::tiles ? 1 : 0;
        return {
            {"Sample spacing", fmt::format("{} m", std::max(loading_->source.quadtree.cell(sharp_level()), finest))},
            {"Pages", fmt::format("{} held, {} waiting", stats.pieces, stats.waiting)},
            {"Page memory", fmt::format("{:.1f} MB", static_cast<double>(stats.bytes) / 1e6)}};
    }

    [[nodiscard]] std::vector<Row> help() const override {
        return {{"Drag, W A S D, arrows", "Pan; faster with Shift"}, {"Wheel, + and -", "Zoom"}};
    }

    [[nodiscard]] std::optional<Legend> legend() const override {
        if (!shown_ || shown_->layer.kind == Layer::Kind::relief) return {};
        const Sheet& sheet = *shown_;
        if (sheet.layer.kind == Layer::Kind::field) {
            return Legend{
                sheet.layer.field, {}, kHeatRamp, sheet.heat.value_or(Range{0, 1}), sheet.source.depends_on_y};
        }
        const bool tiles = sheet.layer.kind == Layer::Kind::tiles;
        const std::span<const Swatch> swatches = tiles ? sheet.world.tiles() : sheet.world.biomes();
        return Legend{tiles ? "Tiles" : "Biomes", {swatches.begin(), swatches.end()}};
    }

  private:
    /// A recipe's bounds and its size of tile may be params.
    void follow_framing(const World& before, const World& after) {
        const MapView view = camera_.view();
        const bool centred = view.x == middle_of(before).x && view.z == middle_of(before).z;
        const Place to = centred ? middle_of(after) : Place{view.x, view.z};
        const std::optional<double> tile_pixels = after.view().tile_pixels;
        const bool resized = tile_pixels && tile_pixels != before.view().tile_pixels;
        if (resized || to.x != view.x || to.z != view.z)
            camera_.go_to(to.x, to.z, resized ? 1 / (*tile_pixels * density_) : view.metres_per_pixel);
    }

    [[nodiscard]] double usual_scale(const Frame& frame) const {
        const std::optional<double> tile_pixels = world_ ? world_->view().tile_pixels : std::nullopt;
        if (world_ && world_->view().tileset && !tile_pixels) {
            const double own = world_->view().tileset->tile_width;
            return 1 / (std::min(own, kWidestOpeningTile) * frame.density);
        }
        const std::optional<Area> bounds = world_ ? world_->bounds() : std::nullopt;
        const double distance = (world_ ? world_->view().distance : std::nullopt).value_or(kUsualDistance);
        const double to_distance = std::exp2(std::round(std::log2(distance / kPixelsToDistance / frame.density)));
        if (!bounds) return tile_pixels ? 1 / (*tile_pixels * frame.density) : to_distance;
        const double whole = std::max(bounds->width / frame.width, bounds->depth / frame.height);
        if (tile_pixels && 1 / (*tile_pixels * frame.density) >= whole) return 1 / (*tile_pixels * frame.density);
        return whole < 0.5 ? 1 / std::floor(1 / whole) : whole;  // Tiles are then all the same number of pixels.
    }

    [[nodiscard]] bool is_finished() const { return !loading_ || !streamer_ || waiting_ == 0; }

    [[nodiscard]] Focus focus() const {
        const MapView& view = camera_.view();
        return {.at = {.x = view.x, .z = view.z},
                .radius = std::hypot(view.width + 4, view.height + 4) / 2 * view.metres_per_pixel,
                .cell = kWidestTexel * view.metres_per_pixel,
                .width = (view.width + 4) * view.metres_per_pixel,
                .depth = (view.height + 4) * view.metres_per_pixel};
    }

    [[nodiscard]] int sharp_level() const {
        return std::max(std::ilogb(focus().cell / loading_->source.quadtree.cell(0)), 0);
    }

    void start_sheet() {
        outdated_ = false;
        if (!world_) return;
        if (!styles_) styles_ = std::make_shared<ReliefStyles>(*world_, focus().at, tuned_from_.get());
        loading_ = nullptr;
        failed_.clear();
        error_.reset();
        started_ = Clock::now();
        const Result<void> started = page_source_of(*world_, layer_, styles_).and_then([&](const PageSource& source) {
            return stream(source.stream).map([&] {
                loading_ = std::make_shared<Sheet>(Sheet{*world_, layer_, source});
            });
        });
        if (started) return take_pages();
        error_ = started.error();
        if (streamer_) streamer_->cancel();
    }

    Result<void> stream(const StreamSource<Page>& source) {
        if (streamer_) {
            streamer_->cancel();  // The last focus may be too wide for these pages.
            return streamer_->replace(source);
        }
        const unsigned workers = thread_count(host_.threads);
        return Streamer<Page>::create(source, {.workers = workers, .notify = host_.wake}).map([&](Streamer<Page> made) {
            streamer_.emplace(std::move(made));
        });
    }

    void take_pages() {
        if (!streamer_) return;
        if (const Result<void> focused = streamer_->focus(focus()); !focused) error_ = focused.error();
        const Update<Page> update = streamer_->poll(kUploadsPerFrame);
        waiting_ = streamer_->stats().waiting;
        more_to_upload_ = update.added.size() == kUploadsPerFrame;
        for (const PieceKey& key : update.removed) loading_->pages.erase(key);
        for (const auto& [key, page] : update.added) loading_->add(key, *page);
        for (const auto& [key, error] : update.failed) failed_.insert_or_assign(key, error);
        loading_->drawn.clear();
        for (const Visible& page : streamer_->visible()) loading_->drawn.push_back(page.key);
        if (loading_ != shown_) show_if_ready();
    }

    void show_if_ready() {
        if (loading_->pages.empty() && !failed_.empty()) return;  // The last good world stays.
        const std::optional<int> level = covering_level();
        const bool holding = shown_ && level != sharp_level() && Clock::now() - started_ < kHold;
        if (!is_finished() && (!level || holding)) return;
        // It will get no sharper, and sharp patches would flicker from one world to the next.
        if (outdated_ && level) loading_->drawn = held(*level);
        if (shown_ && shown_->layer.field == loading_->layer.field) loading_->heat = shown_->heat;
        shown_ = loading_;
    }

    [[nodiscard]] std::vector<PieceKey> held(int level) const {
        std::vector<PieceKey> keys = squares_in(loading_->source.quadtree, level, camera_.view().area());
        std::erase_if(keys, [&](const PieceKey& key) { return !loading_->pages.contains(key); });
        return keys;
    }

    /// The finest that has all of its pages for the picture.
    [[nodiscard]] std::optional<int> covering_level() const {
        const auto settled = [&](const PieceKey& key) {
            return loading_->pages.contains(key) || failed_.contains(key);
        };
        for (int level = sharp_level(); level <= sharp_level() + kMostPreviews && level < Quadtree::kLevels; ++level) {
            if (std::ranges::all_of(squares_in(loading_->source.quadtree, level, camera_.view().area()), settled))
                return level;
        }
        return {};
    }

    [[nodiscard]] std::optional<Error> error_in_view() const {
        if (!loading_ || failed_.empty()) return {};
        for (const PieceKey& key : squares_in(loading_->source.quadtree, sharp_level(), camera_.view().area())) {
            if (const auto failure = failed_.find(key); failure != failed_.end()) return failure->second;
        }
        return {};
    }

    static void fit_heat(Sheet& sheet) {
        std::optional<Range> values;
        for (const PieceKey& key : sheet.drawn) {
            const std::optional<Range>& range = sheet.pages.at(key).range;
            if (!range) continue;
            const Range all = values.value_or(*range);
            values = Range{std::min(all.low, range->low), std::max(all.high, range->high)};
        }
        if (values) sheet.heat = heat_range(*values, sheet.heat);
    }

    Host host_;
    PagePainter painter_;
    MapCamera camera_;
    double density_ = 1;
    bool placed_ = false;
    bool needs_scale_ = true;  ///< Which depends on the picture's size.

    Settings settings_;
    std::optional<World> world_;
    Layer layer_;
    bool outdated_ = false;  ///< No sheet has been started for `world_` and `layer_`.
    std::shared_ptr<ReliefStyles> styles_;
    std::shared_ptr<ReliefStyles> tuned_from_;

    std::shared_ptr<Sheet> shown_;
    std::shared_ptr<Sheet> loading_;  ///< The streamer's, which in time is `shown_` too.
    Clock::time_point started_;
    std::size_t waiting_ = 0;
    bool more_to_upload_ = false;
    std::map<PieceKey, Error> failed_;
    std::optional<Error> error_;  ///< Of the whole sheet.
    std::optional<Streamer<Page>> streamer_;
    Background<Position> spawn_{host_.wake};  ///< Where an endless world opens.
};

}  // namespace

Result<std::unique_ptr<Scene>> make_map_scene(const Host& host) {
    return PagePainter::create().map([&](PagePainter painter) -> std::unique_ptr<Scene> {
        return std::make_unique<MapScene>(host, std::move(painter));
    });
}

}  // namespace drumlin::viewer
