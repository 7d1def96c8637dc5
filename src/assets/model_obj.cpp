#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "assets/decode.hpp"
#include "assets/model.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace drumlin::assets {
namespace {

/// Exporters often write the paths of the artist's own machine, so the bare name beside `owner` will also do.
Source read_named(const std::string& owner, std::string name, const Assets& files) {
    std::ranges::replace(name, '\\', '/');
    const std::string as_given = beside(owner, name);
    Result<std::string> bytes = files.read(as_given, kMaxMediaBytes);
    if (bytes) return {as_given, std::move(*bytes)};
    const std::string nearby = beside(owner, name.substr(name.rfind('/') + 1));
    if (Result<std::string> other = files.read(nearby, kMaxMediaBytes)) return {nearby, std::move(*other)};
    refuse(bytes.error().message, "'" + owner + "' names it: put it beside that file, or remove the line");
}

/// The library would split a name at its spaces, which is not what exporters mean by them.
std::vector<std::string> material_files(std::string_view text) {
    constexpr std::string_view kWord = "mtllib ";
    std::vector<std::string> names;
    for (std::size_t at = 0; (at = text.find(kWord, at)) != std::string_view::npos;) {
        const std::size_t before = at == 0 ? at : text.find_last_not_of(" \t", at - 1);
        const bool starts_line =
            at == 0 || before == std::string_view::npos || text[before] == '\n' || text[before] == '\r';
        at += kWord.size();
        if (!starts_line) continue;
        std::string_view name = text.substr(at, text.find_first_of("\r\n", at) - at);
        name = name.substr(0, name.find_last_not_of(" \t\"") + 1);
        name.remove_prefix(std::min(name.find_first_not_of(" \t\""), name.size()));
        if (!name.empty() && std::ranges::find(names, name) == names.end()) names.emplace_back(name);
    }
    return names;
}

class ObjMaterials final : public tinyobj::MaterialReader {
  public:
    ObjMaterials(const std::string& path, std::string_view text, const Assets& files) {
        for (const std::string& name : material_files(text)) {
            const Source file = read_named(path, name, files);
            std::istringstream stream{std::string(without_byte_order_mark(file.text))};
            std::string ignored;
            tinyobj::LoadMtl(&ids_, &all, &stream, &ignored, &ignored);
            owners.resize(all.size(), file.name);
        }
    }

    bool operator()(const std::string& /*name*/, std::vector<tinyobj::material_t>* /*materials*/,
                    std::map<std::string, int>* ids, std::string* /*warning*/, std::string* /*error*/) override {
        if (ids->empty()) *ids = ids_;
        return true;
    }

    std::vector<tinyobj::material_t> all;
    std::vector<std::string> owners;  ///< The file of each.

  private:
    std::map<std::string, int> ids_;
};

Model::Vertex obj_vertex(const std::string& path, const tinyobj::attrib_t& lists, const tinyobj::index_t& corner,
                         Color paint) {
    const auto item = [&](const std::vector<float>& list, int index, std::size_t size) {
        if (index < 0 || (index + 1) * size > list.size())
            refuse_file(path, "has a face with a corner that it does not define");
        return &list[index * size];
    };
    Model::Vertex vertex;
    std::copy_n(item(lists.vertices, corner.vertex_index, 3), 3, vertex.position.begin());
    if (corner.normal_index != -1) std::copy_n(item(lists.normals, corner.normal_index, 3), 3, vertex.normal.begin());
    if (corner.texcoord_index != -1) {
        const float* uv = item(lists.texcoords, corner.texcoord_index, 2);
        vertex.uv = {uv[0], 1 - uv[1]};
    }
    const float* own = item(lists.colors, corner.vertex_index, 3);
    const auto shade = [](std::uint8_t channel, float share) {
        return static_cast<std::uint8_t>(share > 0 ? std::round(channel * std::min(share, 1.0F)) : 0);
    };
    vertex.color = {shade(paint.red, own[0]), shade(paint.green, own[1]), shade(paint.blue, own[2])};
    return vertex;
}

}  // namespace

Model decode_obj(const std::string& path, std::string_view bytes, const Assets& files) {
    ObjMaterials materials(path, bytes, files);
    tinyobj::attrib_t lists;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> unused;
    std::string warning;
    std::string error;
    std::istringstream stream{std::string(bytes)};
    if (!tinyobj::LoadObj(&lists, &shapes, &unused, &warning, &error, &stream, &materials))
        refuse_file(path, "is an OBJ that cannot be read: " + error.substr(0, error.find('\n')));
    // Such a face of four or more corners is dropped, with only this warning.
    if (warning.find("out of bounds") != std::string::npos)
        refuse_file(path, "has a face with a corner that it does not define");

    ModelBuilder builder(path);
    std::map<std::string, std::shared_ptr<const Bitmap>> textures{{"", nullptr}};
    const auto texture_of = [&](int material) {
        const std::string& name = materials.all[material].diffuse_texname;
        if (!textures.contains(name)) {
            const Source file = read_named(materials.owners[material], name, files);
            textures[name] = builder.texture(file.name, file.text);
        }
        return textures[name];
    };
    for (const tinyobj::shape_t& shape : shapes) {
        for (std::size_t face = 0; face < shape.mesh.material_ids.size(); ++face) {
            const int material = shape.mesh.material_ids[face];
            const std::shared_ptr<const Bitmap> texture = material < 0 ? nullptr : texture_of(material);
            const float* diffuse = material < 0 || texture ? nullptr : materials.all[material].diffuse;
            const Color paint =
                diffuse == nullptr ? Color{255, 255, 255} : srgb_of({diffuse[0], diffuse[1], diffuse[2]});
            const auto corner = [&](std::size_t i) {
                return obj_vertex(path, lists, shape.mesh.indices.at(3 * face + i), paint);
            };
            builder.add({corner(0), corner(1), corner(2)}, texture);
        }
    }
    return std::move(builder).finish();
}

}  // namespace drumlin::assets
