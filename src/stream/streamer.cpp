#include <fmt/format.h>

#include <cmath>
#include <condition_variable>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>

#include "base/failure.hpp"
#include "base/float_mode.hpp"
#include "base/position.hpp"
#include "stream/ledger.hpp"

namespace drumlin {
namespace {

using streaming::Ledger;
using Scope = Ledger::Scope;

constexpr unsigned kMostWorkers = 1024;

Result<void> check(const Focus& focus) {
    if (Result<void> inside = check_in_world(focus.at.x, focus.at.y, focus.at.z); !inside) return inside;
    for (const auto& [name, length] : {std::pair{"radius", focus.radius},
                                       {"altitude", focus.altitude},
                                       {"cell", focus.cell},
                                       {"width", focus.width},
                                       {"depth", focus.depth}}) {
        if (!(length >= 0 && std::isfinite(length)))
            return fail(fmt::format("the {} of a focus must be finite and not negative, but it is {}", name, length));
    }
    return {};
}

// An exception that left a worker would end the program.
Result<streaming::Made> make(const streaming::Form& form, const PieceKey& key) try {
    try {
        const StandardFloatMode mode;
        return form.make(key);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return fail(fmt::format("making a piece failed: {}", error.what()));
    } catch (...) {
        return fail("making a piece failed");
    }
} catch (const std::bad_alloc&) {
    return no_memory();
}

}  // namespace

/// The lock and the threads around a ledger. A job reports to the ledger that gave it, so a new world, which has a
/// new ledger, never meets an old piece.
class StreamerBase::State {
  public:
    explicit State(StreamOptions options) : options_(std::move(options)) {}

    ~State() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
        }
        changed_.notify_all();
        for (std::thread& worker : workers_) worker.join();
    }

    // They sleep in the operating system, not in oneTBB's pool, which a host's own parallel loops would find taken.
    Result<void> start_workers() try {
        const unsigned count = options_.workers.value_or(std::max(std::thread::hardware_concurrency(), 2U) - 1);
        if (count > kMostWorkers)
            return fail(fmt::format("there can be at most {} workers, not {}", kMostWorkers, count));
        while (workers_.size() < count) workers_.emplace_back([this] { serve(); });
        return {};
    } catch (const std::system_error& error) {
        return fail(fmt::format("could not start a worker: {}", error.what()));
    }

    Result<void> replace(const FormPointer& form) {
        if (!form) return fail("the source is empty");
        const std::lock_guard lock(mutex_);
        return restart(form);
    }

    void cancel() {
        const std::lock_guard lock(mutex_);
        focus_.reset();
        static_cast<void>(restart(form_));  // This form has been taken once already.
    }

    Result<void> focus(const Focus& focus) {
        const std::lock_guard lock(mutex_);
        return ledger_->focus(focus).map([&](bool planned) {
            focus_ = focus;
            if (planned) changed_.notify_all();
        });
    }

    void pause(bool paused) {
        const std::lock_guard lock(mutex_);
        if (std::exchange(paused_, paused) != paused) changed_.notify_all();
    }

    bool work() {
        Lock lock = lock_with_edits();
        return do_job(lock, Scope::all);
    }

    void wait(Scope scope) {
        Lock lock = lock_with_edits();
        while (true) {
            if (do_job(lock, scope) || mend()) continue;
            if (!ledger_->is_working(scope)) return;
            changed_.wait(lock);
        }
    }

    Update<void> poll(std::size_t most) {
        const Lock lock = lock_with_edits();
        return ledger_->poll(most, visible_);
    }

    bool ready(const Position& place, double radius) {
        const Lock lock = lock_with_edits();
        return ledger_->ready(place, radius);
    }

    StreamStats stats() {
        const Lock lock = lock_with_edits();
        StreamStats stats = ledger_->stats();
        stats.jobs = jobs_;
        return stats;
    }

    bool is_idle() {
        const Lock lock = lock_with_edits();
        return ledger_->is_idle();
    }

    [[nodiscard]] const std::vector<Visible>& visible() const { return visible_; }

  private:
    using Lock = std::unique_lock<std::mutex>;

    // Only the host's threads mend, since it may throw.
    bool mend() {
        if (!ledger_->mend()) return false;
        changed_.notify_all();
        return true;
    }

    Lock lock_with_edits() {
        Lock lock(mutex_);
        mend();
        if (ledger_->notice_edits()) changed_.notify_all();
        return lock;
    }

    Result<void> restart(const FormPointer& form) {
        auto layout = form->layout();
        if (!layout) return tl::unexpected(std::move(layout.error()));
        auto ledger = std::make_shared<Ledger>(std::move(*layout), options_.budget_bytes,
                                               ledger_ ? ledger_->with_host() : std::vector<PieceKey>());
        return (focus_ ? ledger->focus(*focus_) : Result<bool>()).map([&](bool /*planned*/) {
            ledger_ = std::move(ledger);
            form_ = form;
            changed_.notify_all();
        });
    }

    bool do_job(Lock& lock, Scope scope) {
        if (!ledger_->has_job(paused_ ? Scope::edits : scope)) return false;
        const std::shared_ptr<Ledger> ledger = ledger_;
        const FormPointer form = form_;
        if (const std::optional<PieceKey> key = ledger->start_job()) {
            lock.unlock();
            Result<streaming::Made> made = make(*form, *key);
            lock.lock();
            ledger->finish_job(*key, std::move(made));
            ++jobs_;
        }
        changed_.notify_all();
        if (options_.notify && ledger == ledger_ && ledger->has_news()) {
            lock.unlock();
            options_.notify();
            lock.lock();
        }
        return true;
    }

    void serve() {
        Lock lock(mutex_);
        while (!stopping_) {
            if (!do_job(lock, Scope::all)) changed_.wait(lock);
        }
    }

    const StreamOptions options_;
    std::mutex mutex_;
    std::condition_variable changed_;
    FormPointer form_;
    std::shared_ptr<Ledger> ledger_;
    std::optional<Focus> focus_;
    bool paused_ = false;
    bool stopping_ = false;
    std::uint64_t jobs_ = 0;
    std::vector<Visible> visible_;
    std::vector<std::thread> workers_;
};

StreamerBase::StreamerBase(std::unique_ptr<State> state) : state_(std::move(state)) {}
StreamerBase::StreamerBase(StreamerBase&&) noexcept = default;
StreamerBase& StreamerBase::operator=(StreamerBase&&) noexcept = default;
StreamerBase::~StreamerBase() = default;

Result<StreamerBase> StreamerBase::start(const FormPointer& form, const StreamOptions& options) {
    auto state = std::make_unique<State>(options);
    return state->replace(form).and_then([&] { return state->start_workers(); }).map([&] {
        return StreamerBase(std::move(state));
    });
}

Result<void> StreamerBase::focus(const Focus& focus) {
    return check(focus).and_then([&] { return state_->focus(focus); });
}

Result<void> StreamerBase::replace_form(const FormPointer& form) { return state_->replace(form); }
Update<void> StreamerBase::poll_any(std::size_t most) { return state_->poll(most); }
void StreamerBase::cancel() { state_->cancel(); }
void StreamerBase::pause(bool paused) { state_->pause(paused); }
bool StreamerBase::work() { return state_->work(); }
void StreamerBase::wait() { state_->wait(Scope::all); }
void StreamerBase::wait_for_edits() { state_->wait(Scope::edits); }
bool StreamerBase::ready(const Position& place, double radius) const { return state_->ready(place, radius); }
std::span<const Visible> StreamerBase::visible() const { return state_->visible(); }
StreamStats StreamerBase::stats() const { return state_->stats(); }
bool StreamerBase::is_idle() const { return state_->is_idle(); }

}  // namespace drumlin
