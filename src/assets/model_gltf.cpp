#include <fmt/core.h>
#include <tiny_gltf.h>

#include <cstring>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <optional>

#include "assets/decode.hpp"
#include "assets/model.hpp"
#include "base/json_depth.hpp"
#include "base/path.hpp"

namespace drumlin::assets {
namespace {

/// The files beside a model, as the library asks for them.
struct GltfFiles {
    const std::string& path;
    const Assets& files;
    std::optional<Error> failure = {};

    static bool read(std::vector<unsigned char>* out, std::string* /*error*/, const std::string& name, void* self) {
        auto& nearby = *static_cast<GltfFiles*>(self);
        const Result<std::string> bytes = nearby.files.read(beside(nearby.path, name), kMaxMediaBytes);
        if (bytes) out->assign(bytes->begin(), bytes->end());
        if (!bytes) nearby.failure = bytes.error();
        return bytes.has_value();
    }

    /// Later versions of the library also ask for sizes, and go to the disk themselves unless every callback is set.
    template <class Callbacks = tinygltf::FsCallbacks>
    Callbacks callbacks() {
        Callbacks all{};
        all.FileExists = [](const std::string&, void*) { return true; };
        all.ExpandFilePath = [](const std::string& name, void*) { return name; };
        all.ReadWholeFile = read;
        all.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
            return false;
        };
        if constexpr (requires { all.GetFileSizeInBytes; }) {
            all.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
                *size = 0;  // `read` has its own limit.
                return true;
            };
        }
        all.user_data = this;
        return all;
    }
};

/// The library would read a plus in a file's name as a space.
std::string with_plus_escaped(std::string_view json) {
    constexpr std::string_view kKey = "\"uri\"";
    std::string escaped;
    for (std::size_t at = 0; (at = json.find(kKey)) != std::string_view::npos;) {
        at = std::min(json.find_first_not_of(": \t\r\n\"", at + kKey.size()), json.size());
        escaped += json.substr(0, at);
        json.remove_prefix(at);
        if (json.starts_with("data:")) continue;
        const std::string_view name = json.substr(0, json.find('"'));
        for (const char& letter : name) escaped += letter == '+' ? "%2B" : std::string_view(&letter, 1);
        json.remove_prefix(name.size());
    }
    return escaped.append(json);
}

/// The file, with JSON that the library can be trusted with.
std::string prepared_gltf(const std::string& path, std::string_view bytes) {
    // In a GLB, the whole file's length is at byte 8, the JSON's at 12, and the JSON at 20.
    const bool is_binary = bytes.starts_with("glTF");
    std::array<std::uint32_t, 5> header{};
    if (is_binary) bytes.copy(reinterpret_cast<char*>(header.data()), sizeof header);
    if (is_binary && sizeof header + header[3] > bytes.size()) refuse_file(path, "is a glTF that is cut short");
    const std::string_view json = is_binary ? bytes.substr(sizeof header, header[3]) : bytes;
    if (nests_too_deep(json)) refuse_file(path, fmt::format("is nested more than {} deep", kMaxJsonDepth));
    std::string text = with_plus_escaped(json);
    if (!is_binary) return text;
    text.append((text.size() - json.size()) % 4, ' ');
    header[2] += static_cast<std::uint32_t>(text.size() - json.size());
    header[3] = static_cast<std::uint32_t>(text.size());
    text.insert(0, reinterpret_cast<const char*>(header.data()), sizeof header);
    text += bytes.substr(sizeof header + json.size());
    return text;
}

tinygltf::Model parse_gltf(const std::string& path, std::string_view bytes, const Assets& files) {
    GltfFiles nearby{path, files};
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(nearby.callbacks());
    // Only those that colour something are decoded, later.
    loader.SetImageLoader(
        [](tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* data, int size,
           void*) {
            if (image->bufferView < 0) image->image.assign(data, data + size);
            return true;
        },
        nullptr);
    tinygltf::Model gltf;
    std::string error;
    std::string warning;
    const auto size = static_cast<unsigned>(bytes.size());
    const bool parsed = bytes.starts_with("glTF")
                            ? loader.LoadBinaryFromMemory(&gltf, &error, &warning,
                                                          reinterpret_cast<const unsigned char*>(bytes.data()), size)
                            : loader.LoadASCIIFromString(&gltf, &error, &warning, bytes.data(), size, "");
    // An image that cannot be read is no error to the library, and is one to us only if it colours something.
    if (nearby.failure && error.find("File read error") != std::string::npos)
        refuse(nearby.failure->message, "'" + path + "' names it");
    for (const std::string& extension : gltf.extensionsRequired) {
        if (extension != "KHR_mesh_quantization" && extension != "KHR_texture_transform" &&
            !extension.starts_with("KHR_materials_"))
            refuse_file(path, "needs the extension " + extension,
                        "export it without compression or instancing, with PNG or JPEG textures");
    }
    if (!parsed) refuse_file(path, "is a glTF that cannot be read: " + error.substr(0, error.find('\n')));
    return gltf;
}

glm::dmat4 placement_of(const tinygltf::Node& node) {
    if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
    glm::dmat4 matrix(1);
    if (node.translation.size() == 3) matrix = glm::translate(matrix, glm::make_vec3(node.translation.data()));
    if (const auto& turn = node.rotation; turn.size() == 4)
        matrix *= glm::mat4_cast(glm::dquat(turn[3], turn[0], turn[1], turn[2]));
    return node.scale.size() == 3 ? glm::scale(matrix, glm::make_vec3(node.scale.data())) : matrix;
}

/// KHR_texture_transform.
glm::dmat4 placement_of(const tinygltf::TextureInfo& texture) {
    const auto found = texture.extensions.find("KHR_texture_transform");
    if (found == texture.extensions.end() || !found->second.IsObject()) return glm::dmat4(1);
    const auto pair = [&](const char* key, double usual) {
        const tinygltf::Value& list = found->second.Get(key);
        return list.ArrayLen() == 2
                   ? glm::dvec3(list.Get(0).GetNumberAsDouble(), list.Get(1).GetNumberAsDouble(), usual)
                   : glm::dvec3(usual);
    };
    const glm::dmat4 moved = glm::translate(glm::dmat4(1), pair("offset", 0));
    return glm::scale(glm::rotate(moved, -found->second.Get("rotation").GetNumberAsDouble(), {0, 0, 1}),
                      pair("scale", 1));
}

template <class Number>
double component(const char* bytes, bool normalised) {
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    const auto value = static_cast<double>(number);
    return normalised ? std::max(value / std::numeric_limits<Number>::max(), -1.0) : value;
}

/// An accessor whose items are known to lie within their buffer.
struct Items {
    const char* start = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;
    int components = 0;
    int size = 0;
    bool normalised = false;
    double (*read)(const char*, bool) = nullptr;

    [[nodiscard]] glm::dvec4 at(std::size_t index, glm::dvec4 value) const {
        for (int i = 0; i < components; ++i) value[i] = read(start + index * stride + i * size, normalised);
        return value;
    }
};

class GltfScene {
  public:
    GltfScene(const std::string& path, const tinygltf::Model& gltf) : path_(path), gltf_(gltf), builder_(path) {}

    Model flatten() && {
        if (gltf_.scenes.empty()) refuse_file(path_, "has no scene");
        std::vector<std::pair<int, glm::dmat4>> pending;
        for (const int root : item(gltf_.scenes, std::max(gltf_.defaultScene, 0)).nodes) pending.emplace_back(root, 1);
        std::vector<bool> seen(gltf_.nodes.size());
        for (std::size_t i = 0; i < pending.size(); ++i) {
            const tinygltf::Node& node = item(gltf_.nodes, pending[i].first);
            if (seen[pending[i].first]) refuse_broken("a node has two parents, or is its own");
            seen[pending[i].first] = true;
            const glm::dmat4 matrix = pending[i].second * placement_of(node);
            for (const int child : node.children) pending.emplace_back(child, matrix);
            if (node.mesh < 0) continue;
            for (const tinygltf::Primitive& primitive : item(gltf_.meshes, node.mesh).primitives)
                add(primitive, node.skin < 0 ? matrix : glm::dmat4(1));
        }
        return std::move(builder_).finish();
    }

  private:
    [[noreturn]] void refuse_broken(const std::string& fault) const {
        refuse_file(path_, "is a damaged glTF: " + fault);
    }

    template <class Item>
    [[nodiscard]] const Item& item(const std::vector<Item>& list, int index) const {
        if (index < 0 || index >= std::ssize(list)) refuse_broken("it refers to something that it lacks");
        return list[index];
    }

    [[nodiscard]] std::string_view view_bytes(int index) const {
        const tinygltf::BufferView& view = item(gltf_.bufferViews, index);
        const std::vector<unsigned char>& data = item(gltf_.buffers, view.buffer).data;
        if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset)
            refuse_broken("a view runs past its buffer");
        return {reinterpret_cast<const char*>(data.data()) + view.byteOffset, view.byteLength};
    }

    [[nodiscard]] Items items(int index) const {
        if (index < 0) return {};
        const tinygltf::Accessor& accessor = item(gltf_.accessors, index);
        if (accessor.sparse.isSparse) refuse_file(path_, "has sparse accessors", "export it without them");
        const std::string_view bytes = view_bytes(accessor.bufferView);
        Items list{.count = accessor.count,
                   .components = tinygltf::GetNumComponentsInType(accessor.type),
                   .size = tinygltf::GetComponentSizeInBytes(accessor.componentType),
                   .normalised = accessor.normalized};
        switch (accessor.componentType) {
            case TINYGLTF_COMPONENT_TYPE_BYTE: list.read = component<std::int8_t>; break;
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: list.read = component<std::uint8_t>; break;
            case TINYGLTF_COMPONENT_TYPE_SHORT: list.read = component<std::int16_t>; break;
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: list.read = component<std::uint16_t>; break;
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: list.read = component<std::uint32_t>; break;
            case TINYGLTF_COMPONENT_TYPE_FLOAT: list.read = component<float>; break;
            default: break;
        }
        if (list.read == nullptr || list.components < 1 || list.components > 4)
            refuse_broken("an accessor is of the wrong type");
        const auto each = static_cast<std::size_t>(list.components) * list.size;
        list.stride = std::max(gltf_.bufferViews[accessor.bufferView].byteStride, each);
        if (accessor.byteOffset > bytes.size() || list.count > bytes.size() || list.stride > 252 ||
            list.count * list.stride > bytes.size() - accessor.byteOffset + list.stride - each)
            refuse_broken("an accessor runs past its view");
        list.start = bytes.data() + accessor.byteOffset;
        return list;
    }

    std::shared_ptr<const Bitmap> texture_of(const tinygltf::Material& material) {
        const int index = material.pbrMetallicRoughness.baseColorTexture.index;
        if (index < 0) return nullptr;
        const int source = item(gltf_.textures, index).source;
        const bool opaque = material.alphaMode == "OPAQUE";
        std::shared_ptr<const Bitmap>& kept = textures_[{source, opaque}];
        if (kept) return kept;
        const tinygltf::Image& image = item(gltf_.images, source);
        if (image.bufferView < 0 && image.image.empty())
            refuse_file(path_, "is coloured by the image '" + image.uri + "', which cannot be read");
        const std::string_view own(reinterpret_cast<const char*>(image.image.data()), image.image.size());
        const std::shared_ptr<Bitmap> bitmap = builder_.texture(
            fmt::format("{}, image {}", path_, source), image.bufferView < 0 ? own : view_bytes(image.bufferView));
        for (Bitmap::Texel& texel : bitmap->texels) texel.alpha = opaque ? 255 : texel.alpha;
        return kept = bitmap;
    }

    void add(const tinygltf::Primitive& primitive, const glm::dmat4& matrix) {
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES) return;
        const tinygltf::Material& material =
            primitive.material < 0 ? plain_ : item(gltf_.materials, primitive.material);
        const tinygltf::PbrMetallicRoughness& paint = material.pbrMetallicRoughness;
        const auto attribute = [&](const std::string& name) {
            const auto found = primitive.attributes.find(name);
            return items(found == primitive.attributes.end() ? -1 : found->second);
        };
        const std::array lists{attribute("POSITION"), attribute("NORMAL"), attribute("COLOR_0"),
                               attribute(fmt::format("TEXCOORD_{}", paint.baseColorTexture.texCoord))};
        const Items indices = items(primitive.indices);
        const glm::dmat4 to_uv = placement_of(paint.baseColorTexture);
        const glm::dmat3 to_normal = glm::transpose(glm::inverse(glm::dmat3(matrix)));
        const glm::dvec4 factor =
            paint.baseColorFactor.size() == 4 ? glm::make_vec4(paint.baseColorFactor.data()) : glm::dvec4(1);
        const auto vertex = [&](std::size_t corner) {
            const double number = indices.start != nullptr ? indices.at(corner, {}).x : static_cast<double>(corner);
            for (const Items& list : lists) {
                if (list.start != nullptr && !(number >= 0 && number < static_cast<double>(list.count)))
                    refuse_broken("an index is out of range");
            }
            const auto index = static_cast<std::size_t>(number);
            const glm::vec3 position = matrix * lists[0].at(index, {0, 0, 0, 1});
            const glm::vec3 normal = to_normal * glm::dvec3(lists[1].at(index, glm::dvec4(0)));
            const glm::dvec4 light = factor * lists[2].at(index, glm::dvec4(1));
            const glm::vec2 uv = to_uv * lists[3].at(index, {0, 0, 0, 1});
            return Model::Vertex{{position.x, position.y, position.z},
                                 {normal.x, normal.y, normal.z},
                                 {uv.x, uv.y},
                                 srgb_of({light.r, light.g, light.b})};
        };
        const std::size_t corners = lists[0].start == nullptr  ? 0
                                    : indices.start != nullptr ? indices.count
                                                               : lists[0].count;
        const bool listed = primitive.mode == TINYGLTF_MODE_TRIANGLES;
        const bool fan = primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
        const std::size_t triangles = listed ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
        builder_.expect(triangles);
        const std::shared_ptr<const Bitmap> texture = texture_of(material);
        for (std::size_t i = 0; i < triangles; ++i) {
            const std::size_t first = listed ? 3 * i : i;
            std::array triangle{vertex(fan ? 0 : first), vertex(first + 1), vertex(first + 2)};
            if ((glm::determinant(matrix) < 0) != (!listed && !fan && i % 2 == 1)) std::swap(triangle[1], triangle[2]);
            builder_.add(triangle, texture);
        }
    }

    const std::string& path_;
    const tinygltf::Model& gltf_;
    const tinygltf::Material plain_;
    ModelBuilder builder_;
    std::map<std::pair<int, bool>, std::shared_ptr<const Bitmap>> textures_;
};

}  // namespace

Model decode_gltf(const std::string& path, std::string_view bytes, const Assets& files) {
    const tinygltf::Model gltf = parse_gltf(path, prepared_gltf(path, bytes), files);
    return GltfScene(path, gltf).flatten();
}

}  // namespace drumlin::assets
