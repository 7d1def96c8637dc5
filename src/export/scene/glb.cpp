#include "export/scene/glb.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "base/failure.hpp"
#include "export/png_writer.hpp"
#include "export/sidecar.hpp"

namespace drumlin::exporting::scene {
namespace {

static_assert(std::endian::native == std::endian::little);

std::size_t add_to(std::vector<std::string>& list, std::string json) {
    list.push_back(std::move(json));
    return list.size() - 1;
}

/// glTF allows no empty list.
template <class Items>
std::string list_member(std::string_view key, const Items& items) {
    return items.empty() ? "" : fmt::format(R"(,"{}":[{}])", key, fmt::join(items, ","));
}

std::uint64_t in_whole_words(std::uint64_t bytes) { return (bytes + 3) / 4 * 4; }

void write_words(Output& output, std::initializer_list<std::uint64_t> numbers) {
    const std::vector<std::uint32_t> words(numbers.begin(), numbers.end());
    or_throw(output.write(std::as_bytes(std::span(words))));
}

}  // namespace

void check_glb_size(double bytes) {
    constexpr double kGibibyte = 0x1p30;
    if (bytes < 4 * kGibibyte) return;
    refuse(fmt::format("a glb holds at most 4 GiB, and this one would need {:.1f} GiB or more", bytes / kGibibyte),
           "use a smaller --size, or fewer --triangles or --instances");
}

void Glb::append_to(Spool::Run run, std::span<const std::byte> bytes) {
    check_glb_size(static_cast<double>(spool_.total_size() + bytes.size()));
    spool_.append(run, bytes);
}

Glb::View Glb::add_view(Holds holds) {
    views_.push_back({spool_.add_run(), holds});
    return views_.size() - 1;
}

std::size_t Glb::add_accessor(View view, Item item, std::string_view more) {
    constexpr std::array<std::pair<std::size_t, std::string_view>, 5> kItems{
        {{4, R"("componentType":5125,"type":"SCALAR")"},
         {8, R"("componentType":5126,"type":"VEC2")"},
         {12, R"("componentType":5126,"type":"VEC3")"},
         {16, R"("componentType":5126,"type":"VEC4")"},
         {8, R"("componentType":5123,"normalized":true,"type":"VEC4")"}}};
    const auto [bytes, type] = kItems.at(static_cast<std::size_t>(item));
    return add_to(accessors_, fmt::format(R"({{"bufferView":{},"count":{},{}{}}})", view,
                                          spool_.size(views_[view].run) / bytes, type, more));
}

std::size_t Glb::add_texture(std::string_view name, View png, Sampler sampler) {
    const std::size_t image =
        add_to(images_, fmt::format(R"({{"name":{},"mimeType":"image/png","bufferView":{}}})", json_string(name), png));
    return add_to(textures_, fmt::format(R"({{"source":{},"sampler":{}}})", image, static_cast<int>(sampler)));
}

std::size_t Glb::add_texture(std::string_view name, const Bitmap& bitmap, Sampler sampler) {
    std::vector<std::byte> png;
    Output output;
    output.open_memory(png);
    or_throw(write_png(output, bitmap));
    const View view = add_view();
    append(view, png);
    return add_texture(name, view, sampler);
}

std::size_t Glb::add_material(const Material& material) {
    constexpr std::array<std::string_view, 3> kAlphas{"OPAQUE", "MASK", "BLEND"};
    const auto texture = [](std::string_view key, std::optional<std::size_t> index) {
        return index ? fmt::format(R"(,"{}":{{"index":{}}})", key, *index) : "";
    };
    return add_to(
        materials_,
        fmt::format(R"({{"name":{},"pbrMetallicRoughness":{{"baseColorFactor":[{}],"metallicFactor":0,)"
                    R"("roughnessFactor":{}{}}}{},"alphaMode":"{}","doubleSided":{}}})",
                    json_string(material.name), fmt::join(material.color, ","), material.roughness,
                    texture("baseColorTexture", material.texture), texture("normalTexture", material.normal_map),
                    kAlphas.at(static_cast<std::size_t>(material.alpha)), material.two_sided));
}

std::size_t Glb::add_mesh(std::string_view name, std::span<const std::string> primitives) {
    return add_to(meshes_, fmt::format(R"({{"name":{}{}}})", json_string(name), list_member("primitives", primitives)));
}

void Glb::add_node_text(std::string_view text, bool flush) {
    constexpr std::size_t kMostHeld = 1 << 20;
    node_text_ += text;
    if (!flush && node_text_.size() < kMostHeld) return;
    append_to(node_run_, std::as_bytes(std::span(node_text_)));
    node_text_.clear();
}

void Glb::add_node(std::string_view name, std::string_view more) {
    add_node_text(fmt::format(R"({}{{"name":{}{}}})", nodes_ == 0 ? R"(,"nodes":[)" : ",", json_string(name), more));
    if (!group_start_) roots_.push_back(nodes_);
    ++nodes_;
}

void Glb::end_group(std::string_view name) {
    const std::size_t first = std::exchange(group_start_, {}).value_or(nodes_);
    if (first == nodes_) return;
    add_node_text(fmt::format(R"(,{{"name":{},"children":[{})", json_string(name), first));
    for (std::size_t child = first + 1; child < nodes_; ++child) add_node_text(fmt::format(",{}", child));
    add_node_text("]}");
    roots_.push_back(nodes_++);
}

void Glb::add_object(std::string_view name, std::span<const std::string> primitives) {
    if (!primitives.empty()) add_node(name, fmt::format(R"(,"mesh":{})", add_mesh(name, primitives)));
}

std::string Glb::opening(std::string_view extras, std::uint64_t& buffer_bytes) const {
    constexpr std::array<std::string_view, 3> kTargets{"", R"(,"target":34962)", R"(,"target":34963)"};
    std::vector<std::string> views;
    for (const auto& [run, holds] : views_) {
        views.push_back(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", buffer_bytes,
                                    spool_.size(run), kTargets.at(static_cast<std::size_t>(holds))));
        buffer_bytes += in_whole_words(spool_.size(run));
    }
    std::string json = fmt::format(R"({{"asset":{{"version":"2.0","generator":"Drumlin {}"}},)"
                                   R"("scene":0,"scenes":[{{"extras":{}{}}}],"buffers":[{{"byteLength":{}}}])",
                                   DRUMLIN_VERSION, extras, list_member("nodes", roots_), buffer_bytes);
    if (!extension_.empty())
        json += fmt::format(R"(,"extensionsUsed":["{0}"],"extensionsRequired":["{0}"])", extension_);
    if (!textures_.empty()) {
        // In the order of `Sampler`.
        json += R"(,"samplers":[{"magFilter":9729,"minFilter":9987,"wrapS":33071,"wrapT":33071},)"
                R"({"magFilter":9729,"minFilter":9987},{"magFilter":9728,"minFilter":9986}])";
    }
    return json + list_member("bufferViews", views) + list_member("accessors", accessors_) +
           list_member("images", images_) + list_member("textures", textures_) + list_member("materials", materials_) +
           list_member("meshes", meshes_);
}

void Glb::write(std::string_view extras) {
    constexpr std::uint32_t kMagic = 0x46546C67;
    constexpr std::uint32_t kJsonChunk = 0x4E4F534A;
    constexpr std::uint32_t kBinaryChunk = 0x004E4942;
    constexpr std::uint64_t kHeaderBytes = 12 + 8 + 8;

    add_node_text(nodes_ > 0 ? "]}" : "}", true);
    std::uint64_t buffer_bytes = 0;
    const std::string start = opening(extras, buffer_bytes);
    const std::uint64_t json_bytes = start.size() + spool_.size(node_run_);
    const std::uint64_t total = kHeaderBytes + in_whole_words(json_bytes) + buffer_bytes;
    check_glb_size(static_cast<double>(total));
    or_throw(output_.reserve(total));

    const auto copy = [&](Spool::Run run, std::uint64_t bytes, char padding) {
        spool_.replay(run, [&](std::span<const std::byte> part) { or_throw(output_.write(part)); });
        or_throw(output_.write(std::string(in_whole_words(bytes) - bytes, padding)));
    };
    write_words(output_, {kMagic, 2, total, in_whole_words(json_bytes), kJsonChunk});
    or_throw(output_.write(start));
    copy(node_run_, json_bytes, ' ');
    write_words(output_, {buffer_bytes, kBinaryChunk});
    for (const ViewEntry& view : views_) copy(view.run, spool_.size(view.run), '\0');
}

}  // namespace drumlin::exporting::scene
