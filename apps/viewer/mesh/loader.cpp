#include "mesh/loader.hpp"

namespace drumlin::viewer::mesh {
namespace {

using namespace std::chrono_literals;

/// Only a cap: patches are dropped as they go out of range.
constexpr std::size_t kBudgetBytes = std::size_t{1} << 30U;
constexpr std::size_t kTexelsPerFrame = std::size_t{1} << 18U;

}  // namespace

void Loader::set_design(Result<Design> design) { next_ = std::move(design); }

void Loader::update(const glm::dvec3& eye, double altitude, double radius) {
    if (next_ && !hidden_) {
        error_.reset();
        const auto begun = std::exchange(next_, {})->and_then([&](Design design) { return begin(std::move(design)); });
        if (!begun) {
            error_ = begun.error();
            if (streamer_) streamer_->cancel();
            is_idle_ = true;
            reveal();
        }
    }
    if (!streamer_ || !(hidden_ || shown_)) return;
    streamer_->pause(is_paused_ && !hidden_);
    const Clock::time_point start = Clock::now();
    const auto focused = streamer_->focus({.at = {eye.x, eye.y, eye.z}, .radius = radius, .altitude = altitude});
    if (!focused) error_ = focused.error();
    // A new plan and new patches are each dear, so they take turns.
    deferred_ = !deferred_ && !hidden_ && Clock::now() - start > 150us;
    if (deferred_) return;
    take_patches();
    if (hidden_ && (is_idle_ || (Clock::now() >= due_ && !hidden_->shown().empty()))) reveal();
}

Result<void> Loader::begin(Design design) {
    const auto shared = std::make_shared<const Design>(std::move(design));
    const auto source = ring_source<Patch>(shared->quadtree(), shared->rings,
                                           [shared](const PieceKey& key) { return make_patch(*shared, key); });
    if (streamer_) {
        if (auto replaced = streamer_->replace(source); !replaced) return replaced;
    } else {
        const auto workers = host_.threads.count == 0 ? std::nullopt : std::optional(thread_count(host_.threads));
        auto made =
            Streamer<Patch>::create(source, {.budget_bytes = kBudgetBytes, .workers = workers, .notify = host_.wake});
        if (!made) return tl::unexpected(made.error());
        streamer_ = std::move(*made);
    }
    hidden_ = std::make_unique<Land>(shared);
    // A change shows at once. Those that follow it closely get longer, or a dragged slider would show only a blur.
    const bool follows_closely = Clock::now() - revealed_ < 300ms;
    const std::chrono::duration<double> patience(follows_closely ? shared->profile.patience : 0.015);
    begun_ = Clock::now();
    due_ = begun_ + std::chrono::duration_cast<Clock::duration>(patience);
    return {};
}

void Loader::take_patches() {
    Land& land = hidden_ ? *hidden_ : *shown_;
    const int texels = land.design().profile.texels;
    const std::size_t most = kTexelsPerFrame / static_cast<std::size_t>(texels * texels);
    const Update<Patch> update = streamer_->poll(most);
    land.apply(update, streamer_->visible());
    if (!update.failed.empty() && !error_) error_ = update.failed.front().error;
    if (update.redraw && !hidden_) ++revision_;
    backlog_ = update.added.size() == most;
    is_idle_ = streamer_->is_idle();
}

void Loader::reveal() {
    shown_ = std::move(hidden_);
    revealed_ = Clock::now();
    ++edition_;
    ++revision_;
}

}  // namespace drumlin::viewer::mesh
