#include "models/versions.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <optional>
#include <span>

namespace drumlin::viewer::models {
namespace {

using Version = Versions::Version;

constexpr std::size_t kFewestTriangles = 12;

glm::vec3 vec_of(const std::array<float, 3>& array) { return glm::make_vec3(array.data()); }
std::array<float, 3> array_of(const glm::vec3& vec) { return {vec.x, vec.y, vec.z}; }
glm::vec3 vec_of(Color color) { return glm::vec3(color.red, color.green, color.blue) / 255.0F; }
std::size_t triangles_of(const Model& model) { return model.indices.size() / 3; }
const float* positions_of(const Model& model) { return model.vertices.front().position.data(); }
float extent_of(const Model& model) {
    return meshopt_simplifyScale(positions_of(model), model.vertices.size(), sizeof(Model::Vertex));
}

float area_of(const Model& model, std::size_t first) {
    const auto corner = [&](std::size_t i) { return vec_of(model.vertices[model.indices[first + i]].position); };
    return glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
}

double area_of(const Model& model) {
    double area = 0;
    for (std::size_t first = 0; first < model.indices.size(); first += 3) area += area_of(model, first);
    return area;
}

/// Drops unused vertices, and orders the rest for the graphics card.
Model tidied(Model model) {
    for (const Model::Part& part : model.parts) {
        std::uint32_t* indices = model.indices.data() + part.first;
        meshopt_optimizeVertexCacheFifo(indices, indices, part.count, model.vertices.size(), 16);
    }
    model.vertices.resize(meshopt_optimizeVertexFetch(model.vertices.data(), model.indices.data(), model.indices.size(),
                                                      model.vertices.data(), model.vertices.size(),
                                                      sizeof(Model::Vertex)));
    return model;
}

Model with_black_holes(Model model) {
    std::map<std::shared_ptr<const Bitmap>, std::shared_ptr<const Bitmap>> done;
    for (Model::Part& part : model.parts) {
        if (!part.texture) continue;
        const auto [entry, is_new] = done.emplace(part.texture, part.texture);
        if (is_new && std::ranges::any_of(part.texture->texels, [](auto texel) { return texel.alpha < 255; })) {
            Bitmap cut = *part.texture;
            for (auto& texel : cut.texels)
                texel = texel.alpha < 128 ? Bitmap::Texel{{}, 0} : Bitmap::Texel{texel.color};
            entry->second = std::make_shared<const Bitmap>(std::move(cut));
        }
        part.texture = entry->second;
    }
    return model;
}

/// The colour about a triangle's corner, times the share that is not a hole, and that share.
glm::vec4 paint_near(const Model& model, const Bitmap* texture, std::size_t first, std::size_t corner) {
    const auto vertex = [&](std::size_t i) { return model.vertices[model.indices[first + (corner + i) % 3]]; };
    const glm::vec4 own(vec_of(vertex(0).color), 1);
    if (texture == nullptr) return own;
    glm::vec4 sum(0);
    for (const glm::vec3 mix : {glm::vec3(0.7, 0.15, 0.15), {0.45, 0.4, 0.15}, {0.45, 0.15, 0.4}, {0.4, 0.3, 0.3}}) {
        glm::vec2 uv(0);
        for (int i = 0; i < 3; ++i) uv += mix[i] * glm::make_vec2(vertex(i).uv.data());
        const glm::ivec2 size(texture->width, texture->height);
        const glm::ivec2 at = glm::clamp(glm::ivec2(glm::fract(uv) * glm::vec2(size)), glm::ivec2(0), size - 1);
        const Bitmap::Texel texel = texture->texels[static_cast<std::size_t>(at.y) * size.x + at.x];
        sum += glm::vec4(vec_of(texel.color), texel.alpha / 255) / 4.0F;
    }
    return own * sum;
}

/// One part, with the textures' colours in its vertices, and one vertex at each place.
Model untextured(const Model& model) {
    Model plain = model;
    meshopt_generateShadowIndexBuffer(plain.indices.data(), model.indices.data(), model.indices.size(),
                                      positions_of(model), model.vertices.size(), sizeof(Model::Vertex::position),
                                      sizeof(Model::Vertex));
    std::vector<glm::vec4> paints(model.vertices.size(), glm::vec4(0));
    std::vector<glm::vec3> normals(model.vertices.size(), glm::vec3(0));
    glm::vec4 usual(1e-20F);
    for (const Model::Part& part : model.parts) {
        for (std::size_t i = part.first; i < part.first + part.count; ++i) {
            const float area = area_of(model, i - i % 3);
            const glm::vec4 paint = area * paint_near(model, part.texture.get(), i - i % 3, i % 3);
            paints[plain.indices[i]] += paint;
            usual += paint;
            normals[plain.indices[i]] += area * vec_of(model.vertices[model.indices[i]].normal);
        }
    }
    for (std::size_t i = 0; i < plain.vertices.size(); ++i) {
        const glm::vec4 paint = paints[i].a > 0 ? paints[i] : usual;
        const glm::u8vec3 color(255.0F * glm::vec3(paint) / paint.a + 0.5F);
        plain.vertices[i].color = {color.r, color.g, color.b};
        if (glm::length(normals[i]) > 0) plain.vertices[i].normal = array_of(glm::normalize(normals[i]));
    }
    plain.parts = {{0, static_cast<std::uint32_t>(plain.indices.size())}};
    return tidied(std::move(plain));
}

/// By collapsing edges, which keeps textures. Absent if seams stop that, or if it would strip a tree of its leaves.
std::optional<Version> collapsed(const Version& finer, double whole_area) {
    const Model& from = finer.model;
    Model model{from.name, from.vertices, {}, {}, from.bounds};
    float worst = 0;
    for (const Model::Part& part : from.parts) {
        const std::size_t first = model.indices.size();
        model.indices.resize(first + part.count);
        float error = 0;
        const std::size_t kept =
            meshopt_simplify(model.indices.data() + first, from.indices.data() + part.first, part.count,
                             positions_of(from), from.vertices.size(), sizeof(Model::Vertex), part.count / 9 * 3, 0.1F,
                             from.parts.size() > 1 ? meshopt_SimplifyLockBorder : 0, &error);
        model.indices.resize(first + kept);
        model.parts.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(kept), part.texture});
        worst = std::max(worst, error);
    }
    if (model.indices.empty() || 2 * triangles_of(model) > triangles_of(from) || area_of(model) < 0.7 * whole_area)
        return {};
    return Version{tidied(std::move(model)), finer.error + worst * extent_of(from)};
}

/// What were leaves facing every way is now a crown, which should be lit as one. `plain` has the same vertices.
void round_off(Model& model, const Model& plain) {
    const auto [x, z, y] = plain.bounds;
    const glm::vec3 middle = glm::dvec3(x.low + x.high, y.low + y.high, z.low + z.high) / 2.0;
    const auto outward = [&](std::uint32_t vertex) { return vec_of(model.vertices[vertex].position) - middle; };
    for (const std::uint32_t vertex : model.indices) {
        const glm::vec3 out = outward(vertex);
        const glm::vec3 normal = out + 0.5F * glm::length(out) * vec_of(plain.vertices[vertex].normal);
        if (glm::length(normal) > 0) model.vertices[vertex].normal = array_of(glm::normalize(normal));
    }
    for (std::size_t i = 0; i < model.indices.size(); i += 3) {
        const auto corner = [&](std::size_t n) { return outward(model.indices[i + n]); };
        if (glm::dot(corner(0), glm::cross(corner(1), corner(2))) < 0)
            std::swap(model.indices[i], model.indices[i + 1]);
    }
}

/// By merging vertices that are near each other, which works on anything.
std::optional<Version> clustered(const Model& plain, const Version& finer) {
    Model model = plain;
    float error = 0;
    model.indices.resize(meshopt_simplifySloppy(model.indices.data(), plain.indices.data(), plain.indices.size(),
                                                positions_of(plain), plain.vertices.size(), sizeof(Model::Vertex),
                                                triangles_of(finer.model) / 3 * 3, 1, &error));
    if (triangles_of(model) < kFewestTriangles / 2) return {};
    model.parts = {{0, static_cast<std::uint32_t>(model.indices.size())}};
    round_off(model, plain);
    // Losing the texture shows, even where the shape is kept.
    const float least = std::max(1.3F * finer.error, 0.01F * extent_of(plain));
    return Version{tidied(std::move(model)), std::max(error * extent_of(plain), least)};
}

}  // namespace

Versions::Versions(const Model& model) : middle(static_cast<float>(model.bounds.y.low + model.bounds.y.high) / 2) {
    radius = 0;
    for (const Model::Vertex& vertex : model.vertices)
        radius = std::max(radius, glm::length(vec_of(vertex.position) - glm::vec3(0, middle, 0)));

    list.push_back({tidied(with_black_holes(model)), 0});
    const double area = area_of(model);
    std::optional<Model> plain;
    while (triangles_of(list.back().model) >= 3 * kFewestTriangles) {
        std::optional<Version> next = plain ? std::nullopt : collapsed(list.back(), area);
        if (!next && !plain) plain = untextured(list.back().model);
        if (!next) next = clustered(*plain, list.back());
        if (!next) break;
        list.push_back(std::move(*next));
    }
}

}  // namespace drumlin::viewer::models
