#pragma once

#include <drumlin/world.hpp>
#include <filesystem>
#include <future>
#include <glm/vec2.hpp>
#include <list>
#include <thread>
#include <vector>

#include "scene/background.hpp"

namespace drumlin::viewer {

/// Saves pictures in the working folder, in the background and each under a new name. Destroying it waits for them.
class Screenshots {
  public:
    using Saved = Result<std::filesystem::path>;

    explicit Screenshots(Wake wake) : wake_(std::move(wake)) {}

    /// Of the lower left `size` pixels of the bound framebuffer.
    void take(const World& world, glm::ivec2 size);
    /// Each one once.
    [[nodiscard]] std::vector<Saved> finished();

  private:
    struct Pending {
        std::future<Saved> saved;
        std::jthread thread;
    };

    Wake wake_;
    std::list<Pending> pending_;
};

}  // namespace drumlin::viewer
