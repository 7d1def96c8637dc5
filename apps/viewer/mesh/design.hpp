#pragma once

#include <drumlin/sources.hpp>
#include <vector>

#include "outdoors/geometry.hpp"
#include "outdoors/profile.hpp"

namespace drumlin::viewer::mesh {

/// How one world is cut into patches at one quality. Immutable, and shared with the threads that make them.
struct Design {
    World world;
    Profile profile;
    HeightMesher mesher;
    RingOptions rings;
    /// For each scatter rule, the coarsest level that shows its instances. It may be below 0.
    std::vector<int> plant_levels;
    int outer_level = 0;  ///< Loaded first, and afterwards seen only in the last of the haze.
    /// For a camera that never moves. Patches outside it only cast shadows, and need no maps.
    std::optional<Frustum> only_view = {};

    /// `distance` is how far the view reaches.
    [[nodiscard]] static Result<Design> create(const World& world, const Profile& profile, double distance);

    [[nodiscard]] const Quadtree& quadtree() const { return mesher.quadtree(); }
    /// Whether every cell is the same size, as in the classic flyover.
    [[nodiscard]] bool is_even() const { return rings.levels == 1; }
    /// Whether anything within `margin` of the box may ever be in view.
    [[nodiscard]] bool may_show(const Box& box, double margin) const {
        return !only_view || only_view->may_see(Bounds::of(box), margin);
    }
    /// The distance by which a rule's instances must have gone, since a coarser level may take over.
    [[nodiscard]] double plant_reach(std::size_t rule) const;
    /// For the maps of a level.
    [[nodiscard]] Detail detail(int level) const;
    /// The depth of water, in metres, that a patch's maps store as half their range.
    [[nodiscard]] double depth_unit(int level) const;
};

/// Whether `Design::create` would give every cell the recipe's own size.
[[nodiscard]] bool wants_even_cells(const World& world, double distance);

}  // namespace drumlin::viewer::mesh
