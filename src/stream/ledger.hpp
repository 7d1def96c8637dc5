#pragma once

#include <optional>
#include <queue>
#include <unordered_map>

#include "stream/layout.hpp"

namespace drumlin::streaming {

/// The state of every piece of one world: what to make next, what to deliver and what to drop. It has no threads
/// and no lock of its own.
///
/// Running out of memory can tear it: its entries stay true, but not the lists of them. It then has no job until
/// `mend`, which must come before anything but a job's calls or `focus`.
class Ledger {
  public:
    enum class Scope : std::uint8_t { edits, all };

    /// The first update removes `inherited`, which the host has from another ledger.
    Ledger(std::unique_ptr<Layout> layout, std::size_t budget, std::vector<PieceKey> inherited);
    Ledger(const Ledger&) = delete;
    Ledger& operator=(const Ledger&) = delete;

    /// True if it made a new plan.
    [[nodiscard]] Result<bool> focus(const Focus& focus);
    /// True if it was torn.
    bool mend();
    /// True if there were any.
    bool notice_edits();

    [[nodiscard]] bool has_job(Scope scope);
    [[nodiscard]] bool is_working(Scope scope) const;
    /// Needs `has_job`. These two throw nothing: they tear the ledger instead, and the job is left for later.
    [[nodiscard]] std::optional<PieceKey> start_job();
    void finish_job(const PieceKey& key, Result<Made> made);

    [[nodiscard]] bool has_news() const {
        return torn_ || !undelivered_.empty() || !news_.removed.empty() || !news_.failed.empty();
    }
    /// Sets `visible` if that may have changed.
    [[nodiscard]] Update<void> poll(std::size_t most, std::vector<Visible>& visible);
    [[nodiscard]] bool ready(const Position& place, double radius) const;
    [[nodiscard]] StreamStats stats() const;
    [[nodiscard]] bool is_idle();
    /// What the host has, including what it has yet to be told to remove.
    [[nodiscard]] std::vector<PieceKey> with_host() const;

  private:
    struct Entry {
        Rank rank;                          ///< Holds the key.
        std::shared_ptr<const void> piece;  ///< Until it is delivered.
        std::shared_ptr<const void> notes;
        std::size_t bytes = 0;  ///< Remembered when the budget drops it.
        bool wanted = false;
        bool was_wanted = false;  ///< By the plan before.
        bool made = false;
        bool failed = false;
        bool working = false;
        bool stale = false;   ///< An edit came after its last job began.
        bool edited = false;  ///< Its last job began because of an edit.
        bool undelivered = false;
        bool with_host = false;

        [[nodiscard]] bool needs_job() const { return wanted && !working && !failed && (stale || !made); }
    };

    /// A place in a heap. It is passed over if the entry has changed since.
    using Ticket = std::pair<Rank, Entry*>;
    using NearestFirst = std::priority_queue<Ticket, std::vector<Ticket>, std::greater<>>;

    void plan();
    [[nodiscard]] Find finder() const;
    void want(const PieceKey& key);
    /// Lists an entry wherever its state calls for.
    void file(Entry& entry);
    void sweep();
    void set_horizon();
    void record(Entry& entry, Result<Made> made);
    void accept(Entry& entry, Made made);
    void drop(Entry& entry);
    void fit_budget();
    void deliver(std::size_t most, Update<void>& update);
    [[nodiscard]] bool is_awaited(const Entry& entry) const;
    [[nodiscard]] Holdings holdings() const;

    std::unique_ptr<Layout> layout_;
    std::size_t budget_;
    std::size_t bytes_ = 0;
    std::optional<Focus> focus_;  ///< That of the plan.
    bool torn_ = false;
    bool reselect_ = true;
    /// The budget has no room for this piece, so nothing from it on is made.
    std::optional<Rank> horizon_;

    // Only `sweep` erases entries, and it rebuilds the lists that point to them.
    std::unordered_map<PieceKey, Entry, PieceKey::Hash> entries_;
    std::vector<const Entry*> working_;
    NearestFirst loads_;
    NearestFirst reloads_;
    std::vector<Entry*> undelivered_;
    std::priority_queue<Ticket> victims_;  ///< Built when the budget first needs it.
    Update<void> news_;
};

}  // namespace drumlin::streaming
