#pragma once

// Wavefront OBJ, which all three engines import as they come.

#include <drumlin/model.hpp>
#include <string>

#include "export/engines/frame.hpp"
#include "export/file_set.hpp"

namespace drumlin::exporting {

inline constexpr std::string_view kModelFolder = "models/";

/// These append a line, in the axes and units that the engine's importer expects.
void append_obj_position(Engine engine, double x, double y, double z, std::string& text);
void append_obj_normal(Engine engine, double x, double y, double z, std::string& text);

/// Adds `name`.obj to the model folder, with its materials and textures. `name` must be safe, and have no dot.
[[nodiscard]] Result<void> add_model(FileSet& files, Engine engine, const std::string& name, const Model& model);

}  // namespace drumlin::exporting
