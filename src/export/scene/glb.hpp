#pragma once

// A binary glTF 2.0 file, gathered in any order and in little memory. All here throws a `Failure`.

#include <array>
#include <drumlin/model.hpp>
#include <optional>
#include <string>

#include "export/output.hpp"
#include "export/scene/spool.hpp"

namespace drumlin::exporting::scene {

/// Refuses a file of about this size if the format cannot hold it.
void check_glb_size(double bytes);

struct Material {
    enum class Alpha : std::uint8_t { opaque, mask, blend };

    std::string name;
    std::array<float, 4> color = {1, 1, 1, 1};  ///< Linear.
    float roughness = 0.9F;
    std::optional<std::size_t> texture = {};
    std::optional<std::size_t> normal_map = {};
    Alpha alpha = Alpha::opaque;
    bool two_sided = false;
};

/// What is added is referred to by the index that is returned.
class Glb {
  public:
    using View = std::size_t;

    enum class Holds : std::uint8_t { other, vertices, indices };
    enum class Sampler : std::uint8_t { clamped, repeating, blocky };
    enum class Item : std::uint8_t { index, vec2, vec3, vec4, color };  ///< A colour is four 16-bit fractions.

    explicit Glb(Output& output) : output_(output) {}

    /// It must not stay empty.
    [[nodiscard]] View add_view(Holds holds = Holds::other);
    template <class Items>
    void append(View view, const Items& items) {
        append_to(views_[view].run, std::as_bytes(std::span(items)));
    }

    /// Reads all of a finished view. `more` is members of its JSON, each after a comma.
    [[nodiscard]] std::size_t add_accessor(View view, Item item, std::string_view more = {});
    [[nodiscard]] std::size_t add_texture(std::string_view name, View png, Sampler sampler);
    [[nodiscard]] std::size_t add_texture(std::string_view name, const Bitmap& bitmap, Sampler sampler);
    [[nodiscard]] std::size_t add_material(const Material& material);
    [[nodiscard]] std::size_t add_mesh(std::string_view name, std::span<const std::string> primitives);

    /// `more` is as above. Nodes that are added between these two calls become children of one more.
    void add_node(std::string_view name, std::string_view more);
    void begin_group() { group_start_ = nodes_; }
    void end_group(std::string_view name);
    /// A node and a mesh of one name, unless there are no primitives.
    void add_object(std::string_view name, std::span<const std::string> primitives);

    void require_extension(std::string_view name) { extension_ = name; }
    /// `extras` is a JSON object for the scene.
    void write(std::string_view extras);

  private:
    struct ViewEntry {
        Spool::Run run;
        Holds holds;
    };

    void append_to(Spool::Run run, std::span<const std::byte> bytes);
    void add_node_text(std::string_view text, bool flush = false);
    [[nodiscard]] std::string opening(std::string_view extras, std::uint64_t& buffer_bytes) const;

    Output& output_;
    Spool spool_{output_};
    std::vector<ViewEntry> views_;
    std::vector<std::string> accessors_;
    std::vector<std::string> images_;
    std::vector<std::string> textures_;
    std::vector<std::string> materials_;
    std::vector<std::string> meshes_;
    Spool::Run node_run_ = spool_.add_run();
    std::string node_text_;  ///< What has yet to go to that run.
    std::size_t nodes_ = 0;
    std::optional<std::size_t> group_start_;
    std::vector<std::size_t> roots_;
    std::string extension_;
};

}  // namespace drumlin::exporting::scene
