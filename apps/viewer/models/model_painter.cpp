#include "models/model_painter.hpp"

#include <fmt/core.h>

#include "outdoors/programs.hpp"

namespace drumlin::viewer::models {
namespace {

constexpr int kSkinUnit = kCoverUnit;

}  // namespace

ModelPainter::Loaded::Loaded(const Model& model) {
    using Vertex = Model::Vertex;
    vertices.upload(model.vertices);
    indices.upload(model.indices);
    constexpr GLsizei kStride = sizeof(Vertex);
    array.set_attribute(vertices, {.location = 0, .components = 3, .stride = kStride});
    array.set_attribute(vertices,
                        {.location = 1, .components = 3, .stride = kStride, .offset = offsetof(Vertex, normal)});
    array.set_attribute(vertices, {.location = 2, .components = 2, .stride = kStride, .offset = offsetof(Vertex, uv)});
    array.set_attribute(vertices, {.location = 3,
                                   .components = 3,
                                   .type = GL_UNSIGNED_BYTE,
                                   .as = gl::Attribute::As::fraction,
                                   .stride = kStride,
                                   .offset = offsetof(Vertex, color)});
    array.set_indices(indices);
}

void ModelPainter::set_wardrobe(std::shared_ptr<const Wardrobe> wardrobe) {
    if (!wardrobe_ || wardrobe->versions != wardrobe_->versions) {
        models_.clear();
        textures_.clear();
    }
    wardrobe_ = std::move(wardrobe);
}

Result<const gl::Program*> ModelPainter::program_for(Pass pass, bool rich, bool textured) {
    const std::string defines = fmt::format("#define CASTER {:d}\n#define RICH {:d}\n#define TEXTURED {:d}\n",
                                            pass == Pass::caster, rich, textured);
    if (const auto found = programs_.find(defines); found != programs_.end()) return &found->second;
    return gl::Program::load("model.vert", "model.frag", defines).map([&](gl::Program program) -> const gl::Program* {
        program.use();
        program.set("skin", kSkinUnit);
        program.set("shadow_map", kShadowUnit);
        return &programs_.emplace(defines, std::move(program)).first->second;
    });
}

void ModelPainter::bind_texture(const Bitmap& bitmap) {
    static_assert(sizeof(Bitmap::Texel) == 4);
    // So small a picture is pixel art, or a palette.
    constexpr int kLargestBlocky = 64;
    const GLenum magnify = std::min(bitmap.width, bitmap.height) <= kLargestBlocky ? GL_NEAREST : GL_LINEAR;
    glActiveTexture(GL_TEXTURE0 + kSkinUnit);
    textures_
        .try_emplace(&bitmap, glm::ivec2(bitmap.width, bitmap.height), gl::kRgba8, bitmap.texels.data(),
                     gl::Sampling{GL_LINEAR_MIPMAP_LINEAR, magnify, GL_REPEAT})
        .first->second.bind(kSkinUnit);
}

void ModelPainter::bind_batch(const Batch& batch) {
    const Model& model = batch.version->model;
    gl::VertexArray& array = models_.try_emplace(&model, model).first->second.array;
    gl::Attribute attribute{.location = 4, .components = 4, .stride = sizeof(Placed), .per_instance = true};
    attribute.offset = batch.first * sizeof(Placed);
    array.set_attribute(placed_, attribute);
    attribute.location = 5;
    attribute.components = 1;
    attribute.offset += offsetof(Placed, turn);
    array.set_attribute(placed_, attribute);
}

Result<void> ModelPainter::paint(const Flock& flock, Pass pass, bool rich, const glm::mat4& projection,
                                 std::span<const ShadowMap> maps) {
    if (flock.batches().empty()) return {};
    placed_.upload(flock.placed(), GL_STREAM_DRAW);
    for (const Batch& batch : flock.batches()) {
        bind_batch(batch);
        const bool has_map = batch.map < maps.size();
        if (has_map) maps[batch.map].depth->bind(kShadowUnit);
        for (const Model::Part& part : batch.version->model.parts) {
            const auto found = program_for(pass, rich, part.texture != nullptr);
            if (!found) return tl::unexpected(found.error());
            const gl::Program& program = **found;
            program.use();
            program.set("projection", projection);
            program.set("to_shadow", has_map ? maps[batch.map].from_eye : glm::mat4(0));
            program.set("roughness", batch.version->error);
            if (part.texture) bind_texture(*part.texture);
            glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(part.count), GL_UNSIGNED_INT,
                                    gl::at_offset(part.first * sizeof(std::uint32_t)),
                                    static_cast<GLsizei>(batch.count));
        }
    }
    glActiveTexture(GL_TEXTURE0);
    return {};
}

}  // namespace drumlin::viewer::models
