#include "ui/app.hpp"

#include <fmt/core.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "gl/context.hpp"
#include "gl/objects.hpp"
#include "outdoors/patterns.hpp"
#include "platform/process.hpp"
#include "platform/stop.hpp"
#include "scene/background.hpp"
#include "session/player.hpp"
#include "ui/controls.hpp"
#include "ui/export_dialog.hpp"
#include "ui/guides.hpp"
#include "ui/map_overlays.hpp"
#include "ui/panel.hpp"
#include "ui/play_overlays.hpp"
#include "ui/save_dialog.hpp"
#include "ui/saves_panel.hpp"
#include "ui/screenshots.hpp"

namespace drumlin::viewer {
namespace {

/// Dear ImGui fits a window to its contents over this many frames after they change.
constexpr int kSettlingFrames = 2;
/// Seconds from one frame to the next at least: in motion without a display's own pace, and for arriving pieces.
constexpr double kMovingFrame = 1.0 / 250;
constexpr Range kLoadingFrame = {0.02, 0.2};
/// A longer gap between frames is a stall, which should not throw the camera.
constexpr double kLongestStep = 0.25;
/// Seconds of drawing between one release of freed memory and the next.
constexpr double kReleaseEvery = 3;
/// How long Ctrl-C waits for a frame to end.
constexpr std::chrono::milliseconds kLastFrame{500};

class App {
  public:
    App(Window& window, const OpenedRecipe& opened, const World& world, const ViewOptions& options)
        : window_(window),
          session_(opened, world, wake_),
          stage_(session_.world(), {options.threads, wake_}, options.settings) {
        probe_.set_world(world);
        stage_.set_voxels(session_.voxels());
    }

    Result<std::string> run(const ViewOptions& options) {
        const platform::BeforeStop before_stop([&] { options.on_stop(stop_and_save()); });
        const std::optional<View::Form> form =
            options.form || !session_.is_of_save() ? options.form : View::Form::voxel;
        const Result<void> shown = stage_.show(choose_scene(form, session_.world()));
        if (!shown) return tl::unexpected(shown.error());
        stage_.scene().go_to(options.place);
        if (!options.place) go_to_player();
        if (options.look) stage_.scene().turn_to(*options.look);
        while (!stopping_ && !quits()) {
            if (const Pixel size = window_.size(); size.x > 0 && size.y > 0) frame(size);
            await_next_frame();
            window_.wait_while_hidden();
        }
        const std::string again = view_command(session_.world(), session_.named_save());
        last_command_.set_value(again);
        return again;
    }

  private:
    /// On another thread. Nothing waits for the loaders or an export, which may have minutes to go.
    Result<std::string> stop_and_save() {
        stopping_ = true;
        window_.close();
        const bool answered = answer_.wait_for(kLastFrame) == std::future_status::ready;
        return session_.keeper().flush_anywhere().map([&] { return answered ? answer_.get() : ""; });
    }

    bool quits() {
        warned_of_export_ = warned_of_export_ && export_dialog_.is_writing();
        if (!window_.closed()) return false;
        if (export_dialog_.is_writing() && !std::exchange(warned_of_export_, true)) {
            messages_.tell("An export is still running. Quit again to abandon it.");
        } else if (edits_dialog_.allows_quitting(bench_)) {
            return true;
        }
        window_.stay_open();
        return false;
    }

    void await_next_frame() {
        // A changed world is wanted at once, but a frame for each of its pieces would only slow them.
        const double unhurried = frame_start_ + std::clamp(3 * drawing_time_, kLoadingFrame.low, kLoadingFrame.high);
        if (moving_ || !changed_at_) window_.rest(moving_ ? frame_start_ + kMovingFrame : unhurried);
        const std::optional<double> next = since_news_ < kSettlingFrames ? unhurried : messages_.expiry();
        since_news_ = window_.wait(moving_ ? 0 : next) ? 0 : std::min(since_news_ + 1, kSettlingFrames);
    }

    void frame(Pixel size) {
        const double seconds = moving_ ? std::min(Window::now() - frame_start_, kLongestStep) : 1.0 / 60;
        frame_start_ = Window::now();
        theme_.apply(window_.density());
        Actions actions = controls_.begin_frame(drawing_time_);
        if (actions.any) since_news_ = 0;
        since_input_ = actions.any ? 0 : std::min(since_input_ + 1, kSettlingFrames);
        clicks_ += ImGui::IsMouseReleased(ImGuiMouseButton_Left) ? 1 : 0;

        if (panel_open_) panel_.draw(bench_, actions.commands, edits_dialog_);
        for (const Command command : actions.commands) obey(command, actions.input);
        if (actions.dropped_file) session_.open(*actions.dropped_file);
        if (session_.busy() && !changed_at_) changed_at_ = frame_start_;
        take_world();

        Input& input = actions.input;
        play_overlays_.take_input(bench_, input);
        if (edits_dialog_.is_open()) controls_.capture_pointer(false);
        export_dialog_.take_drag(bench_, input);
        if (actions.double_click && input.pointer) go_into(*input.pointer);
        const double panel = panel_open_ ? widgets_.length(Panel::kWidth) : 0;
        const glm::ivec2 picture(std::max(size.x - panel, 1.0), size.y);
        stage_.update({picture.x, picture.y, theme_.density, seconds, input});
        if (const auto player = player_at(stage_.scene().place())) session_.keeper().save().set_player(*player);
        const Status status = stage_.scene().status();
        moving_ = status.moving;
        draw_overlays(status, input.pointer);
        ImGui::Render();

        // Until a changed world shows, drawing the last one again would take a software renderer's cores from it.
        const bool settled = !session_.busy() && (status.current || !status.loading);
        const bool awaiting = changed_at_ && !settled && frame_start_ < drawn_at_ + kLoadingFrame.high;
        if (!awaiting || actions.any || moving_) draw(picture);
        if (changed_at_ && settled) response_time_ = Window::now() - *std::exchange(changed_at_, std::nullopt);
        if (!status.loading) prepare_patterns();  // For the next view.
        if (report_.wanted()) report(status, settled);
        if (frame_start_ > released_at_ + kReleaseEvery) release_memory();
    }

    /// Each thread's heap would otherwise stay as large as it has ever been, and every world brings new threads.
    void release_memory() {
        released_at_ = frame_start_;
        releaser_.request([] {
            platform::release_free_memory();
            return Result<void>{};
        });
    }

    void draw(glm::ivec2 picture) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, picture.x, picture.y);
        stage_.scene().draw();
        if (std::exchange(screenshot_due_, false)) screenshots_.take(session_.world(), picture);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        window_.set_title(title());
        window_.show_frame();
        drawn_at_ = Window::now();
        drawing_time_ = drawn_at_ - frame_start_;
        ++frames_;
    }

    void take_world() {
        const Session::Change change = session_.poll();
        if (change == Session::Change::none) return;
        ++worlds_;
        const bool afresh = change == Session::Change::recipe;
        afresh ? warn_unless(stage_.start_afresh(session_.world())) : stage_.set_world(session_.world());
        stage_.set_voxels(session_.voxels(), change == Session::Change::looks);
        if (afresh && session_.is_of_save())
            warn_unless(stage_.show(choose_scene(View::Form::voxel, session_.world())));
        if (afresh || (change == Session::Change::world && stage_.kind().form == View::Form::voxel)) go_to_player();
    }

    void go_to_player() {
        if (const std::optional<Player> player = session_.keeper().player()) stage_.go_to_player(place_of(*player));
    }

    void obey(Command command, Input& input) {
        const bool opens_dialog = (command == Command::help && !help_open_) || command == Command::export_region ||
                                  (command == Command::save && !session_.has_file());
        if (opens_dialog) controls_.capture_pointer(false);
        switch (command) {
            case Command::undo: return input.pressed.set(Key::undo);
            case Command::redo: return input.pressed.set(Key::redo);
            case Command::help: help_open_ = !help_open_; break;
            case Command::screenshot: screenshot_due_ = true; break;
            case Command::panel: panel_open_ = !panel_open_; break;
            case Command::regenerate: return session_.regenerate();
            case Command::next_view: return warn_unless(stage_.show(stage_.next_kind()));
            case Command::home: return stage_.scene().go_to({});
            case Command::new_seed: return session_.draw_seed();
            case Command::save: return save_dialog_.save(bench_);
            case Command::export_region: return export_dialog_.open(bench_);
            case Command::quit: return window_.close();
            case Command::statistics: {
                Settings settings = stage_.settings();
                settings.show_bounds = statistics_open_ = !statistics_open_;
                return stage_.set_settings(settings);
            }
            case Command::dismiss:
                if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) break;  // The list closes itself.
                if (play_overlays_.dismiss()) break;
                if (!std::exchange(help_open_, false) && !edits_dialog_.close() && !save_dialog_.close())
                    export_dialog_.close();
                break;
        }
    }

    void warn_unless(const Result<void>& done) {
        if (!done) messages_.warn(done.error());
    }

    void go_into(Pixel pixel) {
        const std::optional<MapView> view = stage_.map_view();
        if (!view) return;
        const Position ground = view->ground_at(pixel);
        stage_.scene().go_to(Place{.x = ground.x, .z = ground.z, .metres_per_pixel = view->metres_per_pixel});
        warn_unless(stage_.show(stage_.next_kind()));
    }

    void draw_overlays(const Status& status, const std::optional<Pixel>& pointer) {
        std::optional<Error> error = session_.keeper().trouble();
        if (!error) error = session_.error() ? session_.error() : status.error;
        const std::optional<MapView> view = stage_.map_view();
        // Readings are of the world in the picture, which is the last one until the next can be drawn.
        if ((status.current || !view) && std::exchange(probed_world_, worlds_) != worlds_)
            probe_.set_world(session_.world());
        const bool on_map = view && pointer && pointer->x < view->width;
        const std::optional<Reading>& reading =
            probe_.read(on_map ? std::optional(spot_at(stage_, *view, *pointer)) : std::nullopt);
        if (reading) draw_readout(bench_, *reading, panel_.shows_field_values());
        if (const std::optional<Legend> legend = stage_.scene().legend()) draw_legend(bench_, *legend);
        // A camera in motion always has something to load.
        draw_whereabouts(bench_, changed_at_ || (status.loading && !status.moving));
        if (statistics_open_ && !export_dialog_.is_open()) draw_statistics(bench_, statistics());
        play_overlays_.draw(bench_);

        for (const Result<std::filesystem::path>& saved : screenshots_.finished())
            saved ? messages_.tell(fmt::format("Saved {}.", saved->string())) : messages_.warn(saved.error());
        export_dialog_.draw(bench_);
        save_dialog_.draw(bench_);
        if (edits_dialog_.draw(bench_)) window_.close();
        tell_of_saves(bench_);
        if (help_open_) help_open_ = draw_help(bench_);
        messages_.draw(widgets_, report_, stage_.size(), error);
    }

    [[nodiscard]] std::vector<Row> statistics() const {
        const Pixel size = stage_.size();
        return {{"Renderer", gl::renderer_name()},
                {"Picture", fmt::format("{} × {}", size.x, size.y)},
                {"Frame", fmt::format("{:.1f} ms", 1000 * drawing_time_)},
                {"Last change shown in", fmt::format("{:.0f} ms", 1000 * response_time_)}};
    }

    [[nodiscard]] std::string title() const {
        return fmt::format("{}{} - seed {} - Drumlin", session_.tuned() ? "*" : "",
                           std::filesystem::path(session_.name()).filename().string(), session_.seed().text());
    }

    void report(const Status& status, bool settled) {
        const World& world = session_.world();
        const Place place = stage_.scene().place();
        report_.add("recipe", world.recipe().sources().front().name);
        report_.add("seed", world.seed().text());
        for (const Param& param : world.params()) report_.add("param." + param.name, to_text(param.value));
        report_.add("view", stage_.kind().name);
        report_.add("place", fmt::format("{} {} {}", place.x, place.z, place.metres_per_pixel.value_or(0)));
        report_.add("picture", fmt::format("{} {}", stage_.size().x, stage_.size().y));
        report_.add("state", !settled ? "waiting" : status.loading ? "coarse" : "sharp");
        const bool steady = since_input_ == kSettlingFrames && window_.events().empty();
        report_.add("steady", steady ? "yes" : "no");
        report_.add("moving", status.moving ? "yes" : "no");
        report_.add("clicks", std::to_string(clicks_));
        report_.add("worlds", std::to_string(worlds_));
        report_.add("frames", std::to_string(frames_));
        report_.add("response", to_text(response_time_));
        report_.publish();
    }

    Window& window_;
    Wake wake_ = [this] { window_.wake(); };
    Controls controls_{window_};
    Theme theme_;
    Report report_;
    Widgets widgets_{theme_, report_};
    Messages messages_;
    Session session_;
    Stage stage_;
    Probe probe_{wake_};
    Workbench bench_{session_, stage_, messages_, widgets_, report_};

    Panel panel_;
    PlayOverlays play_overlays_{controls_};
    ExportDialog export_dialog_{wake_};
    SaveDialog save_dialog_;
    EditsDialog edits_dialog_;
    Screenshots screenshots_{wake_};
    std::atomic<bool> stopping_ = false;
    std::promise<std::string> last_command_;
    std::future<std::string> answer_ = last_command_.get_future();
    bool panel_open_ = true;
    bool help_open_ = false;
    bool statistics_open_ = false;
    bool warned_of_export_ = false;
    bool screenshot_due_ = false;

    bool moving_ = false;
    int since_news_ = 0;  ///< In frames, up to `kSettlingFrames`.
    int since_input_ = 0;
    std::uint64_t clicks_ = 0;
    double frame_start_ = 0;
    Background<void> releaser_{[] {}};
    double released_at_ = 0;
    double drawn_at_ = -1;
    double drawing_time_ = 0;
    std::optional<double> changed_at_ = 0;  ///< When the user asked for a world that is not yet in the picture.
    double response_time_ = 0;
    std::uint64_t frames_ = 0;
    std::uint64_t worlds_ = 1;
    std::uint64_t probed_world_ = 1;
};

}  // namespace

Result<std::string> run_viewer(Window& window, OpenedRecipe opened, const World& world, const ViewOptions& options) {
    App app(window, opened, world, options);
    opened.save.reset();  // The session closes it once it has moved on.
    return app.run(options);
}

}  // namespace drumlin::viewer
