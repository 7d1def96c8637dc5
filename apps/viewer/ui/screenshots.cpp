#include "ui/screenshots.hpp"

#include <drumlin/image.hpp>

#include "gl/objects.hpp"
#include "session/safe_files.hpp"

namespace drumlin::viewer {

void Screenshots::take(const World& world, glm::ivec2 size) {
    const std::string stem = std::filesystem::path(world.recipe().sources().front().name).stem().string() + "-shot";
    std::packaged_task<Saved()> save([stem, size, pixels = gl::read_pixels(size)] {
        return write_new_file(stem, ".png", [&](const std::filesystem::path& path) {
            return save_png(path, {}, [&] { return Image{size.x, size.y, pixels}; });
        });
    });
    Pending& added = pending_.emplace_back(Pending{save.get_future(), {}});
    added.thread = std::jthread([this, task = std::move(save)]() mutable {
        task();
        wake_();
    });
}

std::vector<Screenshots::Saved> Screenshots::finished() {
    std::vector<Saved> done;
    while (!pending_.empty() && pending_.front().saved.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        done.push_back(pending_.front().saved.get());
        pending_.pop_front();
    }
    return done;
}

}  // namespace drumlin::viewer
