#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "world/scatter_sites.hpp"

namespace drumlin::world {

/// The room that sites keep around them, looked up by place. Keeps its buffers from one use to the next.
class Clearings {
  public:
    /// Forgets every site. Only places within `window` may then be asked about, and about `count` will be.
    void start(const Patch& window, double count) {
        window_ = window;
        links_.clear();
        firsts_.clear();
        lattices_.clear();
        const auto cells = [&](int shift) { return across(shift) * (((window.south - window.north) >> shift) + 1); };
        // The first test keeps `cells` from overflowing.
        finest_ = 0;
        while ((window.east - window.west + window.south - window.north) >> finest_ > 1 << 20 ||
               static_cast<double>(cells(finest_)) > 4 * count)
            ++finest_;
    }

    /// `upright` tells that the distance to them counts height too.
    void add(std::span<const Site> sites, double clearance, bool upright) {
        if (sites.empty() || clearance == 0) return;
        const std::int64_t reach = ticks_in(clearance);
        const Lattice lattice = lattice_for(reach);
        for (const Site& site : sites) {
            const Patch room = Patch::of(site).grown(reach).within(window_);
            if (room.empty()) continue;
            const std::size_t width = cell(lattice, room.east - 1, room.north) - cell(lattice, room.west, room.north);
            const std::size_t last = cell(lattice, room.west, room.south - 1);
            for (std::size_t row = cell(lattice, room.west, room.north); row <= last; row += lattice.across) {
                for (std::size_t at = row; at <= row + width; ++at) {
                    links_.push_back({&site, clearance * kTicks * clearance * kTicks, firsts_[at], upright});
                    firsts_[at] = static_cast<std::uint32_t>(links_.size());
                }
            }
        }
    }

    /// The sites that were added must not have moved.
    [[nodiscard]] bool cover(const Site& site, bool upright) const {
        for (const Lattice& lattice : lattices_) {
            for (std::uint32_t i = firsts_[cell(lattice, site.x, site.z)]; i != 0; i = links_[i - 1].next) {
                const Link& link = links_[i - 1];
                const auto x = static_cast<double>(site.x - link.site->x);
                const auto z = static_cast<double>(site.z - link.site->z);
                const double y =
                    upright || link.upright ? (static_cast<double>(site.surface) - link.site->surface) * kTicks : 0;
                if (x * x + z * z + y * y < link.squared) return true;
            }
        }
        return false;
    }

  private:
    /// Square cells for the clearances that are a little narrower than they are.
    struct Lattice {
        int shift;
        std::size_t across;
        std::size_t first;  ///< In `firsts_`.
    };
    struct Link {
        const Site* site;
        double squared;
        std::uint32_t next;  ///< Links count from 1, and 0 is none.
        bool upright;
    };

    [[nodiscard]] std::int64_t across(int shift) const { return ((window_.east - window_.west) >> shift) + 1; }
    [[nodiscard]] std::size_t cell(const Lattice& lattice, std::int64_t x, std::int64_t z) const {
        return lattice.first + ((z - window_.north) >> lattice.shift) * lattice.across +
               ((x - window_.west) >> lattice.shift);
    }

    Lattice lattice_for(std::int64_t reach) {
        int shift = finest_;
        while (std::int64_t{1} << shift < reach) shift += 2;
        if (const auto found = std::ranges::find(lattices_, shift, &Lattice::shift); found != lattices_.end())
            return *found;
        const Lattice lattice{shift, static_cast<std::size_t>(across(shift)), firsts_.size()};
        firsts_.resize(cell(lattice, window_.east, window_.south) + 1);
        return lattices_.emplace_back(lattice);
    }

    Patch window_;
    int finest_ = 0;
    std::vector<Lattice> lattices_;
    std::vector<std::uint32_t> firsts_;
    std::vector<Link> links_;
};

}  // namespace drumlin::world
