#pragma once

// What the engines' formats share: layers, trees, props and water.

#include <drumlin/picture.hpp>
#include <functional>
#include <string>
#include <vector>

#include "export/engines/frame.hpp"
#include "export/format.hpp"

namespace drumlin::exporting {

/// A safe name for each of the world's materials.
[[nodiscard]] std::vector<std::string> layer_names(const World& world);

/// Samples a window of the job's grid into a plane of weights for each material.
[[nodiscard]] Result<void> sample_weights(const Job& job, const Window& window, std::vector<float>& weights);

/// Adds a mottled texture of about that colour, which repeats without a seam.
[[nodiscard]] Result<void> add_ground_texture(FileSet& files, const std::string& name, Color color);

/// Appends one line of a list of trees. `square` and `index` together tell it from every other.
using TreePrinter = std::function<void(const Instance&, std::int64_t square, std::size_t index, std::string& text)>;

/// Adds a list of what stands on the job's grid, short of its east and south edges. What is in a cave, or on an
/// overhang, is left out. Returns how many there are.
[[nodiscard]] Result<std::uint64_t> add_tree_list(const Job& job, const std::string& name, std::string_view header,
                                                  const TreePrinter& print, Range share);

/// Adds the models of the scatter rules, of the props on the job's grid, and of the water. Returns the manifest's keys
/// for those, for the layers and for the frame, as the inside of a JSON object.
[[nodiscard]] Result<std::string> add_scenery(const Job& job, const EngineFrame& frame, Range share);

/// Adds a note of how to import the export, and returns it.
[[nodiscard]] Result<std::string> add_advice(FileSet& files, std::string text);

/// The scripts that go with an export.
extern const std::string_view kGodotScript;
extern const std::string_view kUnityScript;
extern const std::string_view kUnrealScript;

}  // namespace drumlin::exporting
