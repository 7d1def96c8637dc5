#pragma once

#include <drumlin/model.hpp>
#include <vector>

#include "recipe/library.hpp"
#include "recipe/reader.hpp"

namespace drumlin::recipe {

struct PlacedProp {
    Prop prop;
    bool on_ground = false;  ///< Its y is yet to be found.
};

// These throw a `Failure`.

/// A built-in model's name, or a file's.
[[nodiscard]] std::shared_ptr<const Model> read_model(const Toml& value, Library& library);
[[nodiscard]] std::vector<PlacedProp> read_props(const std::vector<Toml>& entries, bool has_ground, Library& library,
                                                 const Reader& reader);

}  // namespace drumlin::recipe
