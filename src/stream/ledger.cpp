#include "stream/ledger.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace drumlin::streaming {

Ledger::Ledger(std::unique_ptr<Layout> layout, std::size_t budget, std::vector<PieceKey> inherited)
    : layout_(std::move(layout)), budget_(budget) {
    news_.removed = std::move(inherited);
}

Result<bool> Ledger::focus(const Focus& focus) {
    if (layout_->serves(focus)) return false;
    if (Result<void> checked = layout_->check(focus); !checked) return tl::unexpected(std::move(checked.error()));
    focus_ = focus;
    plan();
    return true;
}

bool Ledger::mend() {
    if (!torn_) return false;
    plan();
    return true;
}

void Ledger::plan() {
    // It stays torn if anything here throws.
    if (std::exchange(torn_, true)) reselect_ = true;
    for (auto& [key, entry] : entries_) entry.was_wanted = std::exchange(entry.wanted, false);
    layout_->plan(
        *focus_, [this](const PieceKey& key) { entries_[key].wanted = true; }, finder());
    sweep();
    set_horizon();
    fit_budget();
    torn_ = false;
}

Find Ledger::finder() const {
    return [this](const PieceKey& key) {
        const auto found = entries_.find(key);
        return found == entries_.end() ? nullptr : found->second.notes.get();
    };
}

// Adds to the present plan.
void Ledger::want(const PieceKey& key) {
    Entry& entry = entries_[key];
    if (!std::exchange(entry.wanted, true)) {
        entry.rank = layout_->rank(key, false);
        reselect_ = reselect_ || entry.with_host;
        file(entry);
    }
}

void Ledger::file(Entry& entry) {
    const Ticket ticket{entry.rank, &entry};
    if (entry.needs_job()) (entry.stale ? reloads_ : loads_).push(ticket);
    if (entry.undelivered) undelivered_.push_back(&entry);
    if (entry.made && entry.bytes > 0 && !victims_.empty()) victims_.push(ticket);
}

void Ledger::sweep() {
    loads_ = {};
    reloads_ = {};
    victims_ = {};
    undelivered_.clear();
    for (auto place = entries_.begin(); place != entries_.end();) {
        auto& [key, entry] = *place;
        entry.rank = layout_->rank(key, false);
        // Which spare pages show depends on the focus itself.
        reselect_ =
            reselect_ || (entry.with_host && !(entry.wanted && entry.was_wanted)) || entry.wanted != entry.was_wanted;
        if (!entry.wanted && (entry.stale || !layout_->keeps(key))) drop(entry);
        if (entry.wanted || entry.made || entry.working) {
            file(entry);
            ++place;
        } else {
            place = entries_.erase(place);
        }
    }
}

// Sizes are known only for pieces that have been made. The others may push the horizon in as they arrive.
void Ledger::set_horizon() {
    horizon_.reset();
    std::size_t total = 0;
    for (const auto& [key, entry] : entries_) total += entry.bytes;
    if (total <= budget_) return;
    std::vector<std::pair<Rank, std::size_t>> sizes;
    for (const auto& [key, entry] : entries_) {
        if (entry.bytes > 0) sizes.emplace_back(layout_->rank(key, entry.made), entry.bytes);
    }
    std::ranges::sort(sizes);
    for (; total > budget_; sizes.pop_back()) {
        total -= sizes.back().second;
        horizon_ = sizes.back().first;
    }
}

bool Ledger::notice_edits() {
    if (!focus_) return false;
    const std::vector<PieceKey> stale = layout_->take_stale([this](const PieceKey& key) { want(key); });
    for (const PieceKey& key : stale) {
        const auto found = entries_.find(key);
        if (found == entries_.end()) continue;
        Entry& entry = found->second;
        entry.stale = true;
        entry.failed = false;
        if (!entry.wanted) drop(entry);
        file(entry);
    }
    return !stale.empty();
}

bool Ledger::has_job(Scope scope) {
    if (torn_) return false;
    for (NearestFirst* jobs : {&reloads_, &loads_}) {
        while (!jobs->empty() && !jobs->top().second->needs_job()) jobs->pop();
    }
    return !reloads_.empty() ||
           (scope == Scope::all && !loads_.empty() && (!horizon_ || loads_.top().first < *horizon_));
}

bool Ledger::is_working(Scope scope) const {
    return std::ranges::any_of(
        working_, [&](const Entry* entry) { return scope == Scope::all || entry->edited || entry->stale; });
}

std::optional<PieceKey> Ledger::start_job() try {
    NearestFirst& jobs = reloads_.empty() ? loads_ : reloads_;
    Entry& entry = *jobs.top().second;
    working_.push_back(&entry);
    jobs.pop();
    entry.working = true;
    entry.edited = std::exchange(entry.stale, false);
    return entry.rank.key;
} catch (const std::bad_alloc&) {
    torn_ = true;
    return {};
}

void Ledger::finish_job(const PieceKey& key, Result<Made> made) {
    Entry& entry = entries_.at(key);
    entry.working = false;
    std::erase(working_, &entry);
    try {
        if (!torn_) record(entry, std::move(made));
    } catch (const std::bad_alloc&) {
        torn_ = true;
    }
    if (torn_ && entry.edited) entry.stale = true;
}

void Ledger::record(Entry& entry, Result<Made> made) {
    const PieceKey key = entry.rank.key;
    if (!entry.wanted && (entry.stale || !layout_->keeps(key))) return drop(entry);
    if (made) {
        accept(entry, std::move(*made));
    } else {
        news_.failed.push_back({key, std::move(made.error())});
        entry.failed = !entry.stale;
        reselect_ = true;
    }
    file(entry);
    fit_budget();
}

void Ledger::accept(Entry& entry, Made made) {
    if (made.bytes == 0) drop(entry);
    bytes_ += made.bytes - (entry.made ? entry.bytes : 0);
    entry.made = true;
    entry.bytes = made.bytes;
    entry.piece = std::move(made.piece);
    entry.notes = std::move(made.notes);
    entry.undelivered = made.bytes > 0;
    if (entry.wanted) layout_->follow(entry.rank.key, entry.notes.get(), [this](const PieceKey& key) { want(key); });
}

void Ledger::drop(Entry& entry) {
    if (entry.with_host) {
        news_.removed.push_back(entry.rank.key);  // First, since it may throw.
        entry.with_host = false;
        reselect_ = true;
    }
    if (std::exchange(entry.made, false)) bytes_ -= entry.bytes;
    entry.piece.reset();
    entry.notes.reset();
    entry.undelivered = false;
}

// Spare pieces go by rank like any other. If they went first, one at the rim would be made again whenever the
// focus wavered.
void Ledger::fit_budget() {
    if (bytes_ > budget_ && victims_.empty()) {
        for (auto& [key, entry] : entries_) {
            if (entry.made && entry.bytes > 0) victims_.push({entry.rank, &entry});
        }
    }
    while (bytes_ > budget_) {
        Entry& entry = *victims_.top().second;
        victims_.pop();
        if (!entry.made || entry.bytes == 0) continue;
        drop(entry);
        if (entry.wanted) horizon_ = std::min(horizon_.value_or(entry.rank), entry.rank);
    }
}

void Ledger::deliver(std::size_t most, Update<void>& update) {
    std::ranges::sort(undelivered_, {},
                      [](const Entry* entry) { return std::tuple(!entry->edited, !entry->wanted, entry->rank); });
    auto next = undelivered_.begin();
    for (; next != undelivered_.end() && update.added.size() < most; ++next) {
        Entry& entry = **next;
        if (!std::exchange(entry.undelivered, false)) continue;
        entry.with_host = true;
        update.added.push_back({entry.rank.key, std::move(entry.piece)});
    }
    undelivered_.erase(undelivered_.begin(), next);
}

Update<void> Ledger::poll(std::size_t most, std::vector<Visible>& visible) {
    Update<void> update = std::exchange(news_, {});
    deliver(most, update);
    if (std::exchange(reselect_, false) || !update.added.empty()) {
        std::vector<Visible> now = focus_ && layout_->selects() ? layout_->select(holdings()) : std::vector<Visible>();
        update.redraw = !update.added.empty() || now != visible;
        visible = std::move(now);
    }
    return update;
}

bool Ledger::is_awaited(const Entry& entry) const {
    if (entry.undelivered || entry.working) return true;
    return entry.needs_job() && (entry.stale || !horizon_ || entry.rank < *horizon_);
}

Holdings Ledger::holdings() const {
    Holdings holdings;
    holdings.wanted.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) {
        if (entry.with_host) (entry.wanted ? holdings.wanted : holdings.spare).push_back(key);
        if (entry.wanted && is_awaited(entry))
            holdings.coarsest_awaited = std::max(holdings.coarsest_awaited, key.level);
    }
    std::ranges::sort(holdings.wanted);
    std::ranges::sort(holdings.spare);
    return holdings;
}

bool Ledger::ready(const Position& place, double radius) const {
    return focus_ && radius >= 0 && layout_->covers(place, radius, finder()) &&
           std::ranges::none_of(entries_, [&](const auto& item) {
               const Entry& entry = item.second;
               const bool lacking = !entry.made || entry.undelivered || entry.stale || entry.working || entry.failed;
               return entry.wanted && lacking && layout_->distance(item.first, place) <= radius;
           });
}

StreamStats Ledger::stats() const {
    StreamStats stats{.bytes = bytes_};
    for (const auto& [key, entry] : entries_) {
        stats.pieces += entry.made && entry.bytes > 0 ? 1 : 0;
        stats.waiting += is_awaited(entry) ? 1 : 0;
        stats.over_budget = stats.over_budget || (entry.needs_job() && !is_awaited(entry));
    }
    return stats;
}

bool Ledger::is_idle() {
    return working_.empty() && !has_job(Scope::all) && std::ranges::none_of(undelivered_, &Entry::undelivered);
}

std::vector<PieceKey> Ledger::with_host() const {
    std::vector<PieceKey> keys = news_.removed;
    for (const auto& [key, entry] : entries_) {
        if (entry.with_host) keys.push_back(key);
    }
    return keys;
}

}  // namespace drumlin::streaming
