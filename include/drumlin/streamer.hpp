#pragma once

// Keeps the pieces of a world loaded around a moving focus. `sources.hpp` has a source for each form.

#include <cstddef>
#include <cstdint>
#include <drumlin/height_mesh.hpp>
#include <drumlin/quadtree.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace drumlin {

namespace streaming {
struct Form;
}

/// What a streamer loads, and how. Immutable and cheap to copy.
template <class Piece>
struct StreamSource {
    std::shared_ptr<const streaming::Form> form;
};

struct Focus {
    Position at;          ///< Only voxels read its y.
    double radius = 0;    ///< Along the ground.
    double altitude = 0;  ///< For height meshes: the eye's height above the ground. Higher needs less detail.
    double cell = 0;      ///< For pages: the widest cell that is sharp enough, such as the metres in a pixel.
    /// For pages: unless 0, these cut the circle down to a rectangle about its centre, such as a screen.
    double width = 0;
    double depth = 0;
};

struct StreamOptions {
    /// The most that the pieces' `bytes()` may sum to, counting those delivered and not yet removed.
    std::size_t budget_bytes = std::size_t{256} << 20U;
    /// Threads of its own: at most 1024, and by default one for each core but one. With 0, call `work` or `wait`.
    std::optional<unsigned> workers = {};
    /// Called when there is news for `poll`, on the thread that made it: for waking an event loop. Must not throw.
    std::function<void()> notify = {};
};

/// What a host must do to keep in step: first forget `removed`, then take `added`.
template <class Piece>
struct Update {
    struct Added {
        PieceKey key;  ///< If the host has this one already, an edit has changed it.
        std::shared_ptr<const Piece> piece;
    };
    struct Failed {
        PieceKey key;
        Error error;
    };

    std::vector<PieceKey> removed;
    std::vector<Added> added;
    std::vector<Failed> failed;  ///< Each is told once, and not tried again while it stays wanted and unedited.
    bool redraw = false;         ///< Whether `visible()` or a piece in it may have changed.
};

/// A piece to draw. The host has been given it.
struct Visible {
    PieceKey key;
    // For height meshes.
    Borders borders = {};
    /// A vertex's morph rises from 0 to 1 between these distances. Its distance is hypot(dx, dz, altitude).
    Range morph = {};

    friend bool operator==(const Visible& a, const Visible& b) { return a.key == b.key && a.borders == b.borders; }
};

struct StreamStats {
    std::size_t pieces = 0;    ///< Made and not removed.
    std::size_t bytes = 0;     ///< Of those.
    std::size_t waiting = 0;   ///< Jobs to do or under way, and pieces to deliver. At 0, loading is complete.
    std::uint64_t jobs = 0;    ///< Finished since the streamer was made.
    bool over_budget = false;  ///< Whether the budget leaves out pieces that the focus wants.
};

/// What all streamers share. Any thread may call any method at any time, but `poll` and `visible` belong to one.
/// Destroying it waits for the jobs under way on its own threads; no other call may be running.
class StreamerBase {
  public:
    StreamerBase(StreamerBase&&) noexcept;
    StreamerBase& operator=(StreamerBase&&) noexcept;
    ~StreamerBase();

    /// Starts loading, and drops work that is no longer wanted. Fails, changing nothing, for a place outside the
    /// world, or a radius that takes in more than 2^18 squares of one level.
    [[nodiscard]] Result<void> focus(const Focus& focus);
    /// Drops the focus, all work and every piece.
    void cancel();
    /// While paused it starts no job, except to show an edit.
    void pause(bool paused = true);

    /// Does one job on the calling thread. False if there was none to start.
    bool work();
    /// Works and waits until no job is left, so that one unlimited `poll` completes the picture.
    void wait();
    /// The same for only the pieces that edits have changed: the next `poll` shows the edits.
    void wait_for_edits();

    /// Whether all that is within `radius` of `place`, along the ground, is wanted, delivered and up to date.
    [[nodiscard]] bool ready(const Position& place, double radius = 0) const;
    /// As of the last `poll`, and valid until the next.
    [[nodiscard]] std::span<const Visible> visible() const;
    [[nodiscard]] StreamStats stats() const;
    /// Whether `stats().waiting` is 0, without the cost of counting.
    [[nodiscard]] bool is_idle() const;

  protected:
    using FormPointer = std::shared_ptr<const streaming::Form>;
    [[nodiscard]] static Result<StreamerBase> start(const FormPointer& form, const StreamOptions& options);
    [[nodiscard]] Result<void> replace_form(const FormPointer& form);
    [[nodiscard]] Update<void> poll_any(std::size_t most);

  private:
    class State;
    explicit StreamerBase(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

template <class Piece>
class Streamer : public StreamerBase {
  public:
    /// Loads nothing until it has a focus.
    [[nodiscard]] static Result<Streamer> create(const StreamSource<Piece>& source, const StreamOptions& options = {}) {
        return start(source.form, options).map([](StreamerBase base) { return Streamer(std::move(base)); });
    }

    /// Changes world at once, keeping the focus. The next update removes every old piece, and none is added later.
    [[nodiscard]] Result<void> replace(const StreamSource<Piece>& source) { return replace_form(source.form); }

    /// Hands over at most `most` pieces, edited ones first and then the nearest. Never waits for a job.
    [[nodiscard]] Update<Piece> poll(std::size_t most = SIZE_MAX) {
        Update<void> any = poll_any(most);
        Update<Piece> update{std::move(any.removed), {}, {}, any.redraw};
        for (auto& [key, piece] : any.added)
            update.added.push_back({key, std::static_pointer_cast<const Piece>(piece)});
        for (auto& [key, error] : any.failed) update.failed.push_back({key, std::move(error)});
        return update;
    }

  private:
    explicit Streamer(StreamerBase base) : StreamerBase(std::move(base)) {}
};

}  // namespace drumlin
