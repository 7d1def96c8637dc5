// Maps: one zoom over the whole radius, with coarser pages to show until it is there.

#include <algorithm>
#include <cmath>

#include "stream/layout.hpp"

namespace drumlin::streaming {
namespace {

class Pages final : public Layout {
  public:
    using Layout::Layout;

    [[nodiscard]] Rank rank(const PieceKey& key, bool favoured) const override {
        return {-key.level, distance(key) - (favoured ? quadtree().side(key.level) / 2 : 0), key};
    }

    [[nodiscard]] bool keeps(const PieceKey& key) const override {
        return key.level >= finest_ - 2 && key.level <= finest_ + kPreviews + 2 &&
               in_view(key, quadtree().side(key.level));
    }

    [[nodiscard]] bool covers(const Position& place, double radius, const Find& find) const override {
        return Layout::covers(place, radius, find) &&
               in_rectangle(std::abs(place.x - focus().at.x) + radius, std::abs(place.z - focus().at.z) + radius);
    }

    // Spare pages fill in after a change of zoom.
    [[nodiscard]] std::vector<Visible> select(const Holdings& holdings) override {
        std::vector<PieceKey> held;
        std::ranges::merge(holdings.wanted, holdings.spare, std::back_inserter(held));
        std::erase_if(held, [&](const PieceKey& key) { return !in_view(key); });
        std::vector<Visible> visible;
        for (const PieceKey& key : held) {
            if (key.level < finest_ ? !is_outdone(key, held) : !is_hidden(key, held)) visible.push_back({key});
        }
        std::ranges::stable_sort(visible, std::greater(), [](const Visible& page) { return page.key.level; });
        return visible;
    }

  private:
    static constexpr int kPreviews = 3;

    // Whether a place this far east or west, and north or south, of the focus is in its rectangle.
    [[nodiscard]] bool in_rectangle(double dx, double dz) const {
        const auto within = [&](double offset, double size) {
            return size == 0 || offset <= size / 2 + slack(focus());
        };
        return within(dx, focus().width) && within(dz, focus().depth);
    }

    [[nodiscard]] bool in_view(const PieceKey& key, double margin = 0) const {
        const Area area = quadtree().area(key);
        const double half = area.width / 2;
        return distance(key) <= range() + margin &&
               in_rectangle(std::abs(area.x + half - focus().at.x) - half - margin,
                            std::abs(area.z + half - focus().at.z) - half - margin);
    }

    [[nodiscard]] int widest_level(const Focus& focus) const override {
        int level = 0;
        while (level + 1 < Quadtree::kLevels && quadtree().cell(level + 1) <= focus.cell) ++level;
        return level;
    }

    [[nodiscard]] double slack(const Focus& focus) const override { return quadtree().side(widest_level(focus)) / 8; }

    void want_all(const Want& want, const Find& /*find*/) override {
        finest_ = widest_level(focus());
        for (int level = finest_; level <= finest_ + kPreviews && level < Quadtree::kLevels; ++level) {
            for (const PieceKey& key : squares_in_range(level)) {
                if (in_view(key)) want(key);
            }
        }
    }

    // Whether the page of the wanted zoom has come for the place of this finer one.
    [[nodiscard]] bool is_outdone(PieceKey key, const std::vector<PieceKey>& held) const {
        while (key.level < finest_) key = key.parent();
        return std::ranges::binary_search(held, key);
    }

    // Whether finer pages cover all of it that is in range.
    [[nodiscard]] bool is_hidden(const PieceKey& key, const std::vector<PieceKey>& held) const {
        if (key.level == finest_) return false;
        return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int index) {
            const PieceKey child = key.child(index);
            return !quadtree().has(child) || !in_view(child) || std::ranges::binary_search(held, child) ||
                   is_hidden(child, held);
        });
    }

    int finest_ = 0;
};

}  // namespace

std::shared_ptr<const Form> pages_of(const Quadtree& quadtree, Maker make) {
    const auto layout = [quadtree]() -> Result<std::unique_ptr<Layout>> { return std::make_unique<Pages>(quadtree); };
    return std::make_shared<const Form>(Form{layout, std::move(make)});
}

}  // namespace drumlin::streaming

namespace drumlin {

StreamSource<TilePage> source_of(const TileMap& map) {
    return page_source<TilePage>(map.quadtree(), [map](const PieceKey& key) { return map.page(key); });
}

}  // namespace drumlin
