#pragma once

#include <span>
#include <utility>
#include <vector>

#include "world/scatter_sites.hpp"

namespace drumlin::world {

/// The room that some sites keep around them, looked up by place.
class Clearings {
  public:
    /// There must be a site, and they must outlive it. Only places within `window` may be asked about.
    Clearings(std::span<const Site> sites, double clearance, const Patch& window)
        : window_(window), squared_(clearance * kTicks * clearance * kTicks) {
        const std::int64_t reach = ticks_in(clearance);
        const auto cells = [&] { return (cell_x(window.east) + 1) * (cell_z(window.south) + 1); };
        // The first test keeps `cells` from overflowing.
        while ((window.east - window.west + window.south - window.north) >> shift_ > 1 << 20 ||
               std::int64_t{1} << shift_ < reach || cells() > 32 * std::ssize(sites))
            ++shift_;
        across_ = cell_x(window.east) + 1;
        firsts_.assign(cells(), kEnd);
        for (const Site& site : sites) {
            const Patch room = Patch::of(site).grown(reach).within(window);
            if (room.empty()) continue;
            for (std::int64_t z = cell_z(room.north); z <= cell_z(room.south - 1); ++z) {
                for (std::int64_t x = cell_x(room.west); x <= cell_x(room.east - 1); ++x)
                    links_.push_back({&site, std::exchange(firsts_[z * across_ + x], links_.size())});
            }
        }
    }

    [[nodiscard]] bool cover(const Site& site, bool counts_height) const {
        for (std::size_t i = firsts_[cell_z(site.z) * across_ + cell_x(site.x)]; i != kEnd; i = links_[i].next) {
            const Site& other = *links_[i].site;
            const auto x = static_cast<double>(site.x - other.x);
            const auto z = static_cast<double>(site.z - other.z);
            const double y = counts_height ? (static_cast<double>(site.surface) - other.surface) * kTicks : 0;
            if (x * x + z * z + y * y < squared_) return true;
        }
        return false;
    }

  private:
    struct Link {
        const Site* site;
        std::size_t next;
    };
    static constexpr std::size_t kEnd = SIZE_MAX;

    [[nodiscard]] std::int64_t cell_x(std::int64_t x) const { return (x - window_.west) >> shift_; }
    [[nodiscard]] std::int64_t cell_z(std::int64_t z) const { return (z - window_.north) >> shift_; }

    Patch window_;
    double squared_;
    int shift_ = 0;
    std::int64_t across_ = 0;
    std::vector<std::size_t> firsts_;
    std::vector<Link> links_;
};

}  // namespace drumlin::world
