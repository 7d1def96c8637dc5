#pragma once

#include <memory>

namespace drumlin {

/// Lends one of this thread's scratch objects, which keep their buffers from one use to the next.
/// There are several because work can nest: a sampler may run a program of its own.
template <class Scratch>
class Lease {
  public:
    Lease() {
        thread_local std::unique_ptr<Link> outermost;
        std::unique_ptr<Link>* link = &outermost;
        while (*link && (*link)->busy) link = &(*link)->inner;
        if (!*link) *link = std::make_unique<Link>();
        link_ = link->get();
        link_->busy = true;
    }
    ~Lease() { link_->busy = false; }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    [[nodiscard]] Scratch& get() const { return link_->scratch; }

  private:
    struct Link {
        Scratch scratch;
        std::unique_ptr<Link> inner;
        bool busy = false;
    };

    Link* link_;
};

}  // namespace drumlin
