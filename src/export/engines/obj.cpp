// The engines' usual materials ignore the colours of vertices, so each triangle takes its colour from a small texture.

#include "export/engines/obj.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "export/png_writer.hpp"

namespace drumlin::exporting {
namespace {

/// OBJ is right-handed. Unity's importer turns x round; Unreal's turns y round, and takes z as up.
Triple in_obj(Engine engine, double x, double y, double z) {
    Triple triple = in_engine(engine, x, y, z);
    if (engine == Engine::unity) triple[0] = 0 - triple[0];
    if (engine == Engine::unreal) triple[1] = 0 - triple[1];
    return triple;
}

/// A square of swatches, each as large as a block of a compressed texture.
class TrianglePalette {
  public:
    /// The index of the mean colour of three vertices.
    std::size_t add(const Model& model, const std::uint32_t* corners) {
        const auto mean = [&](std::uint8_t Color::*channel) {
            int sum = 0;
            for (int i = 0; i < 3; ++i) sum += model.vertices[corners[i]].color.*channel;
            return static_cast<std::uint8_t>((sum / 3 & ~3) + 2);  // At most 64 levels, so at most 512 swatches a side.
        };
        return indexes_.try_emplace({mean(&Color::red), mean(&Color::green), mean(&Color::blue)}, indexes_.size())
            .first->second;
    }

    [[nodiscard]] bool empty() const { return indexes_.empty(); }

    void append_uvs(std::string& text) const {
        const std::size_t side = swatches_a_side();
        const auto middle = [&](std::size_t index) {
            return (static_cast<float>(index) + 0.5F) / static_cast<float>(side);
        };
        for (std::size_t i = 0; i < indexes_.size(); ++i)
            fmt::format_to(std::back_inserter(text), "vt {} {}\n", middle(i % side), 1 - middle(i / side));
    }

    [[nodiscard]] Result<void> write(Output& output) const {
        const std::size_t side = swatches_a_side();
        const std::size_t width = side * kSwatch;
        std::vector<std::uint8_t> pixels(3 * width * width);
        for (const auto& [color, index] : indexes_) {
            const std::size_t corner = kSwatch * (index / side * width + index % side);
            for (std::size_t i = 0; i < kSwatch * kSwatch; ++i)
                std::ranges::copy(color, &pixels[3 * (corner + i / kSwatch * width + i % kSwatch)]);
        }
        return write_png(output, {static_cast<std::int64_t>(width), static_cast<std::int64_t>(width)}, pixels);
    }

  private:
    static constexpr std::size_t kSwatch = 4;

    [[nodiscard]] std::size_t swatches_a_side() const {
        std::size_t side = 4;
        while (side * side < indexes_.size()) side *= 2;
        return side;
    }

    std::map<std::array<std::uint8_t, 3>, std::size_t> indexes_;
};

std::string material_text(const std::string& name, Color tint) {
    return fmt::format("newmtl {0}\nKd {1:.4f} {2:.4f} {3:.4f}\nKs 0 0 0\nNs 0\nmap_Kd {0}.png\n", name,
                       tint.red / 255.0, tint.green / 255.0, tint.blue / 255.0);
}

/// The palette's coordinates come after those of the vertices.
void append_faces(const Model& model, const Model::Part& part, TrianglePalette& palette, std::string& text) {
    for (std::uint32_t i = part.first; i < part.first + part.count; i += 3) {
        const std::size_t swatch = part.texture ? 0 : model.vertices.size() + palette.add(model, &model.indices[i]);
        text += 'f';
        for (const std::uint32_t index : std::span(model.indices).subspan(i, 3))
            fmt::format_to(std::back_inserter(text), " {0}/{1}/{0}", index + 1, (part.texture ? index : swatch) + 1);
        text += '\n';
    }
}

}  // namespace

void append_obj_position(Engine engine, double x, double y, double z, std::string& text) {
    const auto [first, second, third] = in_obj(engine, x, y, z);
    fmt::format_to(std::back_inserter(text), "v {} {} {}\n", static_cast<float>(first), static_cast<float>(second),
                   static_cast<float>(third));
}

void append_obj_normal(Engine engine, double x, double y, double z, std::string& text) {
    const double unit = in_engine(engine, 1, 0, 0)[0];
    fmt::format_to(std::back_inserter(text), "vn {:.4f}\n",
                   fmt::join(in_obj(engine, x / unit, y / unit, z / unit), " "));
}

Result<void> add_model(FileSet& files, Engine engine, const std::string& name, const Model& model) {
    const std::string folder(kModelFolder);
    std::string text = fmt::format("mtllib {0}.mtl\no {0}\n", name);
    for (const auto& [position, normal, uv, color] : model.vertices) {
        append_obj_position(engine, position[0], position[1], position[2], text);
        append_obj_normal(engine, normal[0], normal[1], normal[2], text);
        fmt::format_to(std::back_inserter(text), "vt {} {}\n", uv[0], 1 - uv[1]);
    }
    TrianglePalette palette;
    std::string faces;
    std::string materials;
    for (const Model::Part& part : model.parts) {
        if (part.count == 0) continue;
        const std::string material = part.texture ? fmt::format("{}.{}", name, &part - model.parts.data()) : name;
        faces += fmt::format("usemtl {}\n", material);
        append_faces(model, part, palette, faces);
        if (!part.texture) continue;
        materials += material_text(material, model.vertices[model.indices[part.first]].color);
        auto added = files.add(folder + material + ".png", [&](Output& out) { return write_png(out, *part.texture); });
        if (!added) return added;
    }
    if (!palette.empty()) {
        palette.append_uvs(text);
        materials += material_text(name, {255, 255, 255});
        auto added = files.add(folder + name + ".png", [&](Output& out) { return palette.write(out); });
        if (!added) return added;
    }
    return files.add(folder + name + ".obj", text + faces).and_then([&] {
        return files.add(folder + name + ".mtl", materials);
    });
}

}  // namespace drumlin::exporting
