#pragma once

// The model formats, and what they share. All throw a `Failure`.

#include <array>
#include <drumlin/model.hpp>
#include <drumlin/recipe.hpp>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace drumlin::assets {

/// Collects triangles, welds their corners and sorts them by texture.
class ModelBuilder {
  public:
    explicit ModelBuilder(const std::string& path) : path_(path) {}

    /// Refuses a model that would have too many triangles with these.
    void expect(std::size_t triangles) const;
    /// A normal of any length will do. One of 0 becomes the triangle's.
    void add(std::array<Model::Vertex, 3> corners, const std::shared_ptr<const Bitmap>& texture);
    /// Refuses a model whose textures have too many pixels with this one.
    [[nodiscard]] std::shared_ptr<Bitmap> texture(const std::string& name, std::string_view bytes);

    [[nodiscard]] Model finish() &&;

  private:
    struct Group {
        std::shared_ptr<const Bitmap> texture;
        std::vector<Model::Vertex> corners;
    };

    const std::string& path_;
    std::vector<Group> groups_;
    std::map<const Bitmap*, std::size_t> group_of_;
    std::size_t triangles_ = 0;
    std::size_t texels_ = 0;
};

/// From linear light, with 1 as white.
[[nodiscard]] Color srgb_of(const std::array<double, 3>& light);

[[nodiscard]] Model decode_obj(const std::string& path, std::string_view bytes, const Assets& files);
[[nodiscard]] Model decode_gltf(const std::string& path, std::string_view bytes, const Assets& files);

}  // namespace drumlin::assets
