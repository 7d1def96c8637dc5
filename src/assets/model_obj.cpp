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

std::string_view without_blanks(std::string_view text, std::string_view blanks = " \t") {
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

/// An OBJ or an MTL, put in the terms that the library reads rightly.
class TidyText {
  public:
    /// Stands for a space in a material's name, at which the library would cut it short.
    static constexpr char kJoiner = '\x1f';

    TidyText(const std::string& path, std::string_view rest) : path_(path) {
        text.reserve(rest.size() + 16);
        bool runs_on = false;
        while (!rest.empty()) {
            const auto length = static_cast<std::size_t>(
                std::ranges::find_if(rest, [](char byte) { return byte == '\r' || byte == '\n'; }) - rest.begin());
            const std::string_view line = without_blanks(rest.substr(0, length));
            rest.remove_prefix(std::min(length + 1, rest.size()));
            if (line.empty()) continue;
            const std::string_view word = line.substr(0, line.find_first_of(" \t"));
            if (runs_on || word == "v" || word == "vt" || word == "vn" || word == "f" || word == "Kd") {
                runs_on = line.ends_with('\\');
                add_numbers(line.substr(0, runs_on ? line.size() - 1 : line.find('#')));
            } else {
                add_other(word, without_blanks(line.substr(word.size())));
            }
            text += runs_on ? ' ' : '\n';
        }
    }

    /// Its one `mtllib` line makes the library ask for the materials before any is used.
    std::string text = "mtllib all\n";
    std::vector<std::string> material_files;

  private:
    /// Some exporters write the decimal comma of their user's language.
    void add_numbers(std::string_view line) {
        const std::size_t start = text.size();
        text += line;
        for (std::size_t at = 0; (at = line.find(',', at + 1)) != std::string_view::npos;) {
            if (at + 1 == line.size() || line[at + 1] == ' ' || line[at + 1] == '\t') continue;
            const std::size_t first = line.find_last_of(" \t", at) + 1;
            const std::string_view number = line.substr(first, line.find_first_of(" \t", at) - first);
            if (number.find_first_of(".,") != number.find_last_of(".,"))
                refuse_file(path_, "has numbers with commas and no spaces between them");
            text[start + at] = '.';
        }
    }

    void add_other(std::string_view word, std::string_view rest) {
        if (word == "mtllib") return add_files(rest);
        const bool names_material = word == "usemtl" || word == "newmtl";
        text.append(word) += ' ';
        for (const char byte : rest) text += names_material && (byte == ' ' || byte == '\t') ? kJoiner : byte;
    }

    /// Exporters leave spaces in a name, so only one after ".mtl" ends it.
    void add_files(std::string_view names) {
        const std::string lower = lower_case(std::string(names));
        for (std::size_t start = 0, at = 0; at <= names.size(); ++at) {
            const bool after_name = at >= start + 4 && lower.compare(at - 4, 4, ".mtl") == 0;
            if (at < names.size() && !(after_name && (names[at] == ' ' || names[at] == '\t' || names[at] == '"')))
                continue;
            const std::string name(without_blanks(names.substr(start, at - start), " \t\""));
            if (!name.empty() && std::ranges::find(material_files, name) == material_files.end())
                material_files.push_back(name);
            start = at;
        }
    }

    const std::string& path_;
};

/// The library only warns of these, and leaves their faces white.
void refuse_unknown_materials(const std::string& path, std::string_view warnings) {
    constexpr std::string_view kStart = "material [ '";
    for (std::size_t at = 0; (at = warnings.find(kStart, at)) != std::string_view::npos;) {
        at += kStart.size();
        std::string name(warnings.substr(at, warnings.find("' ] not found", at) - at));
        // What exporters write for faces that have none.
        if (name.empty() || name == "(null)" || name == "None" || lower_case(name) == "default") continue;
        std::ranges::replace(name, TidyText::kJoiner, ' ');
        refuse_file(path, "uses the material '" + name + "', which its .mtl files do not have",
                    "add it there, or remove the 'mtllib' line to leave the model white");
    }
}

class ObjMaterials final : public tinyobj::MaterialReader {
  public:
    ObjMaterials(const std::string& path, const std::vector<std::string>& names, const Assets& files) {
        for (const std::string& name : names) {
            const Source file = read_named(path, name, files);
            std::istringstream stream(TidyText(file.name, without_byte_order_mark(file.text)).text);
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
    TidyText tidy(path, bytes);
    ObjMaterials materials(path, tidy.material_files, files);
    tinyobj::attrib_t lists;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> unused;
    std::string warning;
    std::string error;
    std::istringstream stream(std::move(tidy.text));
    if (!tinyobj::LoadObj(&lists, &shapes, &unused, &warning, &error, &stream, &materials))
        refuse_file(path, "is an OBJ that cannot be read: " + error.substr(0, error.find('\n')));
    // Such a face of four or more corners is dropped, with only this warning.
    if (warning.find("out of bounds") != std::string::npos)
        refuse_file(path, "has a face with a corner that it does not define");
    if (!tidy.material_files.empty()) refuse_unknown_materials(path, warning);
    // Scanners often write colours from 0 to 255.
    if (std::ranges::any_of(lists.colors, [](float share) { return share >= 2; })) {
        for (float& share : lists.colors) share /= 255;
    }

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
