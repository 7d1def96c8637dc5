#pragma once

#include <drumlin/decoders.hpp>
#include <drumlin/model.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "field/image.hpp"
#include "field/script.hpp"

namespace drumlin::recipe {

/// A file's name, and where a recipe gives it.
struct FileName {
    std::string_view text;
    const field::Script& script;
    field::Span span;

    /// All of a value in the recipe.
    [[nodiscard]] static FileName of(const field::Script& value) { return {value.text, value, value.all()}; }

    /// Relative to that recipe's own folder. Throws a `Failure` if it is empty or holds a control character.
    [[nodiscard]] std::string path() const;
};

/// The files that a recipe names, and what was decoded from them. Every world of the recipe shares them.
/// It reads only while the recipe is first checked, so no later change on disk reaches a world.
class Library {
  public:
    /// `assets` may be null, and is used until `seal`.
    Library(std::vector<Source> recipes, const Assets* assets);
    void seal() { assets_ = nullptr; }

    /// The recipes, and then the other files.
    [[nodiscard]] std::span<const Source> inputs() const { return inputs_; }
    /// Whether a file decides heights or blocks, and is not only seen.
    [[nodiscard]] bool shapes_terrain(const std::string& path) const { return shaping_.contains(path); }

    // These throw a `Failure` that points at the name. Any thread may call them.
    [[nodiscard]] std::shared_ptr<const field::Pyramid> raster(const FileName& name, const RasterRequest& request);
    [[nodiscard]] std::shared_ptr<const Voxels> voxels(const FileName& name);
    [[nodiscard]] std::shared_ptr<const Bitmap> bitmap(const FileName& name);
    [[nodiscard]] std::shared_ptr<const Model> model(const FileName& name);
    [[nodiscard]] std::shared_ptr<const Tileset> tileset(const FileName& name);

  private:
    class Recorder;

    template <class Decode>
    auto decoded(const FileName& name, const std::string& kind, bool shapes, const Decode& decode);

    const Assets* assets_;
    std::optional<Decoders> decoders_;
    std::vector<Source> inputs_;
    std::map<std::string, std::size_t> places_;  ///< Of the files that are not recipes, in `inputs_`.
    std::set<std::string> shaping_;
    std::size_t bytes_ = 0;
    std::mutex mutex_;
    std::map<std::pair<std::string, std::string>, std::shared_ptr<const void>> decoded_;  ///< By kind and path.
};

}  // namespace drumlin::recipe
