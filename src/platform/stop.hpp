#pragma once

// Ending the process at Ctrl-C without waiting for its work, and without leaving half of anything on disk.
// None of this acts unless a program has called `stop_at_signals`.

#include <functional>
#include <list>
#include <optional>

namespace drumlin::platform {

/// `stop` waits for those that are alive, and once it has begun, making one never returns. They can nest.
/// Keep them brief, and take no lock before one that is also taken within one.
class Uninterrupted {
  public:
    Uninterrupted();
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
    ~Uninterrupted();
};

/// Undoes something when it goes or when the process is stopped, whichever is first.
class Cleanup {
  public:
    Cleanup() = default;
    Cleanup(const Cleanup&) = delete;
    Cleanup& operator=(const Cleanup&) = delete;
    ~Cleanup();

    /// Do the thing and call this within one `Uninterrupted`. `undo` may run on any thread, and must not throw.
    void set(std::function<void()> undo);
    void dismiss();

  private:
    std::optional<std::list<std::function<void()>>::iterator> entry_;
};

/// While it lives, `stop` first calls `finish`, on another thread, and the rest of the program goes on meanwhile.
/// There can be one at a time. If `finish` has begun, the destructor never returns.
class BeforeStop {
  public:
    explicit BeforeStop(std::function<void()> finish);
    BeforeStop(const BeforeStop&) = delete;
    BeforeStop& operator=(const BeforeStop&) = delete;
    ~BeforeStop();
};

/// Runs every cleanup, the newest first. The caller must then end the process.
void stop();

}  // namespace drumlin::platform
