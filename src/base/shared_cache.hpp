#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "base/float_mode.hpp"
#include "base/hash.hpp"

namespace drumlin {

/// A square of some lattice.
struct TileKey {
    std::int64_t x = 0;
    std::int64_t z = 0;
    std::int64_t level = 0;

    friend bool operator==(const TileKey&, const TileKey&) = default;

    struct Hash {
        std::size_t operator()(const TileKey& key) const {
            return hash_with(static_cast<std::uint64_t>(key.x * 64 + key.level), static_cast<std::uint64_t>(key.z));
        }
    };
};

/// Keeps the results of a pure function for many threads, and drops the least recently used past a budget.
/// It uses a quarter of the budget until values that it dropped are asked for again: a journey needs no more.
/// `Value` has a `bytes()`. A value lives for as long as someone holds it, dropped or not.
template <class Value>
class SharedCache {
  public:
    explicit SharedCache(std::size_t budget_bytes) : budget_(budget_bytes), allowed_(budget_bytes / 4) {}

    /// When several threads ask at once, one calls `make` and the others wait. It may use this cache for other
    /// keys, and other threads only through `share_out_within`. If it throws, nothing is kept.
    template <class Make>
    [[nodiscard]] std::shared_ptr<const Value> get(const TileKey& key, const Make& make) const {
        return finish(touch(key), make);
    }

    /// Null, without waiting, if another thread has begun to make it and not finished.
    template <class Make>
    [[nodiscard]] std::shared_ptr<const Value> get_unless_begun(const TileKey& key, const Make& make) const {
        const std::shared_ptr<Entry> entry = touch(key);
        return entry->begun.exchange(true) && !entry->ready ? nullptr : finish(entry, make);
    }

    /// Null unless it is kept and finished.
    [[nodiscard]] std::shared_ptr<const Value> find(const TileKey& key) const {
        const std::lock_guard lock(mutex_);
        const auto place = places_.find(key);
        if (place == places_.end() || !(*place->second)->ready) return nullptr;
        newest_first_.splice(newest_first_.begin(), newest_first_, place->second);
        return {newest_first_.front(), &*newest_first_.front()->value};
    }

  private:
    struct Entry {
        TileKey key;
        std::size_t bytes = 0;
        bool kept = true;
        std::atomic<bool> begun = false;
        std::atomic<bool> ready = false;
        std::mutex making;
        std::optional<Value> value;
    };
    using Order = std::list<std::shared_ptr<Entry>>;

    template <class Make>
    std::shared_ptr<const Value> finish(const std::shared_ptr<Entry>& entry, const Make& make) const {
        const std::lock_guard lock(entry->making);
        if (!entry->ready) {
            const StandardFloatMode mode;
            entry->begun = true;
            entry->value.emplace(make());
            entry->ready = true;
            charge(*entry, entry->value->bytes());
        }
        return {entry, &*entry->value};
    }

    std::shared_ptr<Entry> touch(const TileKey& key) const {
        const std::lock_guard lock(mutex_);
        if (const auto place = places_.find(key); place != places_.end()) {
            newest_first_.splice(newest_first_.begin(), newest_first_, place->second);
            return newest_first_.front();
        }
        // Made apart, so that running out of memory leaves the two containers in step.
        Order added{std::make_shared<Entry>()};
        added.front()->key = key;
        places_.emplace(key, added.begin());
        newest_first_.splice(newest_first_.begin(), added);
        return newest_first_.front();
    }

    void charge(Entry& entry, std::size_t bytes) const {
        constexpr std::size_t kBookkeeping = sizeof(Entry) + 128;
        Order dropped;  // Freed once the lock is released.
        const std::lock_guard lock(mutex_);
        if (!entry.kept) return;
        entry.bytes = bytes + kBookkeeping;
        used_ += entry.bytes;
        constexpr std::size_t kGrowth = 16;
        if (forgotten_.erase(entry.key) > 0) allowed_ = std::min(allowed_ + kGrowth * entry.bytes, budget_);
        if (forgotten_.size() > 8 * places_.size()) forgotten_.clear();
        while (used_ > allowed_) {
            dropped.splice(dropped.begin(), newest_first_, std::prev(newest_first_.end()));
            Entry& oldest = *dropped.front();
            oldest.kept = false;
            used_ -= oldest.bytes;
            places_.erase(oldest.key);
            forgotten_.insert(oldest.key);
        }
    }

    std::size_t budget_;
    mutable std::size_t allowed_;
    mutable std::unordered_set<TileKey, TileKey::Hash> forgotten_;
    mutable std::mutex mutex_;
    mutable std::size_t used_ = 0;
    mutable Order newest_first_;
    mutable std::unordered_map<TileKey, typename Order::iterator, TileKey::Hash> places_;
};

}  // namespace drumlin
