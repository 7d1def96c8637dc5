#pragma once

// One way of seeing a world. A scene needs a current OpenGL 3.3 context, but no window.

#include <algorithm>
#include <cstdint>
#include <drumlin/voxel_world.hpp>
#include <drumlin/world.hpp>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "scene/input.hpp"

namespace drumlin::viewer {

/// In degrees: clockwise from north, and above the horizon.
struct Look {
    double yaw = 0;
    double pitch = 0;
};

/// What there is to the voxel view's player besides a position.
struct Stance {
    bool flying = false;
    bool building = false;
    std::string block = {};                ///< The name of the one in hand. One that the world lacks is ignored.
    std::vector<std::string> hotbar = {};  ///< Empty unless the user has changed the recipe's.

    friend bool operator==(const Stance&, const Stance&) = default;
};

/// Where the user is. A scene ignores what it has no use for, and chooses what is absent.
struct Place {
    double x = 0;
    double z = 0;
    std::optional<double> y = {};  ///< Of the eye.
    std::optional<Look> look = {};
    std::optional<double> metres_per_pixel = {};
    std::optional<Stance> stance = {};  ///< The voxel view gives one once its player has a place to stand.
};

enum class Quality : std::uint8_t { low, medium, high };

/// What a map shows.
struct Layer {
    enum class Kind : std::uint8_t { relief, biomes, tiles, field };

    Kind kind = Kind::relief;
    std::string field = {};
    double y = 0;  ///< Where a field that depends on y is cut.

    friend bool operator==(const Layer&, const Layer&) = default;
};

/// What is absent is the scene's to choose, from the recipe and the renderer.
struct Settings {
    std::optional<double> distance = {};  ///< How far to draw, in metres.
    std::optional<Quality> quality = {};
    std::optional<bool> wireframe = {};
    std::optional<Layer> layer = {};
    std::optional<double> radius = {};  ///< How far to draw blocks, in metres.
    std::optional<double> chunks_per_frame = {};
    bool show_bounds = false;  ///< Outlines pages, tiles or chunks.

    friend bool operator==(const Settings&, const Settings&) = default;
};

struct Frame {
    int width = 0;  ///< Of the picture, in pixels. Both are above 0.
    int height = 0;
    double density = 1;  ///< 2 on a screen where everything should be twice as many pixels across.
    double seconds = 0;  ///< Since the last frame. With 0 and no input, the camera stays where it is.
    Input input = {};
    bool is_still = false;  ///< The camera will never move, so a scene may skimp on what is out of view.
};

struct Status {
    bool loading = false;             ///< The picture is not yet final.
    bool moving = false;              ///< Wants the next frame at once. If not, it waits for input or `Host::wake`.
    bool current = false;             ///< The picture is of the world that was set last, if only coarsely.
    std::optional<Error> error = {};  ///< Why some of that world cannot be drawn. Does not count as loading.
    Settings settings = {};           ///< Those in force. One that the scene has no use for is absent.
};

/// A line of the statistics or of the help.
struct Row {
    std::string label;
    std::string text;
};

/// What a picture's colours mean: named ones, or a ramp of evenly spaced ones over a range.
struct Legend {
    std::string title;
    std::vector<Swatch> swatches = {};
    std::span<const Color> ramp = {};
    Range range = {};
    bool has_y = false;  ///< The picture is a cut at the layer's y.
};

/// What a window shows of a player, over the picture.
struct Play {
    enum class Gait : std::uint8_t { standing, falling, swimming, flying };

    World world;  ///< The one that these blocks are of.
    std::vector<BlockId> hotbar = {};
    std::size_t slot = 0;
    bool building = false;
    std::optional<BlockPos> aim = {};
    BlockId aimed_block = kAir;
    Gait gait = Gait::standing;
    bool paused = false;  ///< Generation is.
    bool is_ground_drawn = false;
};

/// Whether one is a copy of the other. Copies share their seed.
[[nodiscard]] inline bool is_same_world(const World& a, const World& b) { return &a.seed() == &b.seed(); }

/// How many to run: those allowed, but no more than there are cores.
[[nodiscard]] inline unsigned thread_count(Threads threads) {
    const unsigned cores = std::max(std::thread::hardware_concurrency(), 1U);
    return threads.count == 0 ? cores : std::min(threads.count, cores);
}

/// What a scene is made with.
struct Host {
    Threads threads = {};
    /// Asks for a frame. Any thread may call it, for as long as the scene lives.
    std::function<void()> wake = [] {};
};

/// All calls come from the context's thread, and none waits for generation. `set_world` is the first.
class Scene {
  public:
    Scene() = default;
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    virtual ~Scene() = default;

    /// Keeps the place. Comes as often as every frame while a slider is dragged, and the picture must keep up.
    /// The last world may stay in view until the new one can replace it; the two are never drawn together.
    virtual void set_world(const World& world) = 0;
    /// May follow `set_world`, with that world's blocks and edits, for a scene that shows them to edit in turn.
    /// Without it, such a scene has blocks of its own. Edits that others make show in its next frame.
    /// With `has_same_edits`, only the world's looks differ from the last one's, and what was done can still be undone.
    virtual void set_voxels(const VoxelWorld& /*voxels*/, bool /*has_same_edits*/) {}
    virtual void set_settings(const Settings& settings) = 0;

    /// Without a place, goes to where a visitor to the world starts, as a new scene does.
    virtual void go_to(const std::optional<Place>& place) = 0;
    /// Keeps the place, even one that `go_to` has yet to choose.
    virtual void turn_to(const Look& /*look*/) {}
    [[nodiscard]] virtual Place place() const = 0;

    /// Moves the camera, asks for what is missing and takes in what has arrived.
    virtual void update(const Frame& frame) = 0;
    /// Fills the last frame's size of the bound framebuffer, which has depth. Sets all the state that it relies on.
    virtual void draw() = 0;

    [[nodiscard]] virtual Status status() const = 0;
    [[nodiscard]] virtual std::vector<Row> statistics() const = 0;
    /// Its keys, and what each does.
    [[nodiscard]] virtual std::vector<Row> help() const = 0;
    [[nodiscard]] virtual std::optional<Legend> legend() const { return {}; }

    /// Present in a scene with a player, who looks around by `Input::turn`.
    [[nodiscard]] virtual std::optional<Play> play() const { return {}; }
    /// Puts a block of `Play::world` in the player's hand.
    virtual void hold(BlockId /*block*/) {}
    /// What the user should be told, once: why something that they asked for went another way.
    [[nodiscard]] virtual std::optional<Error> take_remark() { return {}; }
};

}  // namespace drumlin::viewer
