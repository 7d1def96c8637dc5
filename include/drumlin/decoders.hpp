#pragma once

// The core reads no file format but its own recipes. A program hands it these.

#include <drumlin/recipe.hpp>
#include <drumlin/result.hpp>
#include <memory>
#include <string>

namespace drumlin {

struct Bitmap;
struct Model;
struct Tileset;

/// Each reads the file at `path`, and any that it names, through `files`. Errors name the file.
struct Decoders {
    template <class Thing>
    using Decoder = Result<std::shared_ptr<const Thing>> (*)(const std::string& path, const Assets& files);

    Decoder<Bitmap> bitmap = nullptr;
    Decoder<Model> model = nullptr;
    Decoder<Tileset> tileset = nullptr;
};

}  // namespace drumlin
