#include "recipe/image_function.hpp"

#include <fmt/format.h>

#include <cmath>

namespace drumlin::recipe {
namespace {

using field::Argument;
using field::Call;
using field::Op;
using field::Pair;
using field::Term;
using field::Value;

bool says(const Argument& argument, std::string_view word) {
    return argument.value.text && *argument.value.text == word;
}

/// Absent if it is left at 'auto'. With `one_will_do`, one number stands for both.
std::optional<Pair> two_numbers(const Call& call, std::string_view name, bool one_will_do, std::string_view example) {
    const Argument& given = call.get(name);
    if (says(given, "auto")) return {};
    const bool single = one_will_do && given.value.kind == Value::Kind::number;
    if (!single && (!given.value.items || given.value.items->size() != 2))
        given.refuse(fmt::format("'{}' must be two numbers", name),
                     fmt::format("write it like {} = {}", name, example));
    Pair pair{};
    for (std::size_t i = 0; i < 2; ++i) {
        const Argument part{single ? given.value : (*given.value.items)[i], given.script, given.span};
        pair[i] = part.constant(call.graph(), fmt::format("'{}'", name));
        if (std::abs(pair[i]) > 1e15 || (one_will_do && pair[i] < 1e-9)) {
            given.refuse(
                fmt::format("'{}' must be from {} to 1e15, but is {}", name, one_will_do ? "1e-9" : "-1e15", pair[i]));
        }
    }
    return pair;
}

RasterRequest request_of(const Call& call) {
    RasterRequest request;
    request.channel =
        static_cast<RasterRequest::Channel>(call.choice("channel", {"grey", "red", "green", "blue", "alpha"}));
    const std::size_t type = call.choice("type", {"auto", "u8", "u16", "i16", "f32", "u16_big", "i16_big", "f32_big"});
    if (type > 0) request.type = static_cast<RasterRequest::Type>(type - 1);
    if (const auto samples = two_numbers(call, "samples", true, "[1024, 512]")) {
        const auto [across, down] = *samples;
        if (std::floor(across) != across || std::floor(down) != down)
            call.get("samples").refuse("'samples' must be whole numbers");
        request.samples = {static_cast<std::int64_t>(across), static_cast<std::int64_t>(down)};
    }
    return request;
}

std::shared_ptr<const field::Pyramid> open_image(const Call& call, Library& library) {
    const Argument& file = call.get("file");
    const std::string& name = file.text("'file'");
    const RasterRequest request = request_of(call);
    // Files are read only once, so those that a param could choose later are read now.
    for (const std::string& choice : file.value.choices ? *file.value.choices : std::vector<std::string>())
        static_cast<void>(library.raster({choice, *file.script, file.span}, request));
    return library.raster({name, *file.script, file.span}, request);
}

[[noreturn]] void refuse_doubt(const Call& call, const std::string& doubt, const std::string& help) {
    const Argument& file = call.get("file");
    file.refuse(fmt::format("'{}' {}", file.text("'file'"), doubt), help);
}

/// The column and the row.
std::array<Term, 2> place_in(const Raster& raster, const Call& call) {
    const Pair count{static_cast<double>(raster.width), static_cast<double>(raster.height)};
    const auto size = two_numbers(call, "size", true, "[4096, 2048]");
    const auto given_step = two_numbers(call, "step", true, "[30, 30]");
    if (size && given_step) call.get("size").refuse("give 'size' or 'step', not both");
    if (!size && !given_step && !raster.step_doubt.empty())
        refuse_doubt(call, raster.step_doubt, "give the metres between its samples, as in step = 30");
    const Pair step = size ? Pair{(*size)[0] / count[0], (*size)[1] / count[1]}
                           : given_step.value_or(raster.step.value_or(Pair{1, 1}));

    Pair origin{-std::floor(count[0] / 2) * step[0], -std::floor(count[1] / 2) * step[1]};
    if (says(call.get("origin"), "file")) {
        if (!raster.origin)
            call.get("origin").refuse("this file does not say where it lies, in metres", "give origin = [X, Z]");
        origin = *raster.origin;
    } else {
        const bool as_exported = raster.is_export && raster.origin && step == raster.step;
        origin = two_numbers(call, "origin", false, "[-512, -512]").value_or(as_exported ? *raster.origin : origin);
    }
    return {(field::term(call, "x") - origin[0]) / step[0], (field::term(call, "z") - origin[1]) / step[1]};
}

Term in_range(const Term& value, const field::Pyramid& pyramid, const Call& call) {
    const Raster& raster = pyramid.raster();
    const auto given = two_numbers(call, "range", false, "[0, 400]");
    if (const std::size_t unit = call.choice("unit", {"auto", "metres", "feet", "us_feet"}); unit > 0) {
        if (given || raster.is_fraction)
            call.get("unit").refuse("'unit' is for a file of heights with no 'range'", "give 'range' alone");
        return value * (std::array{1.0, 0.3048, 1200.0 / 3937}[unit - 1] / raster.unit);
    }
    if (!given && !raster.is_fraction && !raster.unit_doubt.empty())
        refuse_doubt(call, raster.unit_doubt, "add unit = 'metres', 'feet' or 'us_feet'");
    if (!given && !raster.range) return value;
    const Range to = given ? Range{(*given)[0], (*given)[1]} : *raster.range;
    const Range from = raster.is_fraction ? Range{0, 1} : pyramid.whole();
    const double scale = from.high > from.low ? (to.high - to.low) / (from.high - from.low) : 0;
    return (raster.is_fraction ? value : value - from.low) * scale + to.low;
}

}  // namespace

field::Function image_function() {
    return {{"image",
             {{"file"},
              {"x", "x"},
              {"z", "z"},
              {"origin", "'auto'"},
              {"step", "'auto'"},
              {"size", "'auto'"},
              {"range", "'auto'"},
              {"edge", "'clamp'"},
              {"filter", "'cubic'"},
              {"channel", "'grey'"},
              {"type", "'auto'"},
              {"samples", "'auto'"},
              {"unit", "'auto'"}}},
            "Files",
            "A painted mask or an elevation model, from a PNG, JPEG, TIFF or RAW file beside the recipe.",
            nullptr};
}

Value image(const Call& call, Library& library) {
    const std::shared_ptr<const field::Pyramid> pyramid = open_image(call, library);
    const Raster& raster = pyramid->raster();
    const bool has_outside = call.get("edge").value.kind != Value::Kind::text;
    const auto edge =
        static_cast<field::ImageEdge>(has_outside ? 0 : call.choice("edge", {"clamp", "repeat", "mirror"}));
    const std::size_t filter = call.choice("filter", {"cubic", "linear", "nearest"});

    field::Graph& graph = call.graph();
    const auto [column, row] = place_in(raster, call);
    const auto snapped = [&](const Term& place) { return filter == 2 ? (place + 0.5).apply(Op::floor).id : place.id; };
    const field::Sampler& sampler =
        graph.keep(fmt::format("image {} {} {}", fmt::ptr(pyramid.get()), static_cast<int>(edge), filter), 0,
                   [&] { return make_image(pyramid, edge, filter == 0, graph.simd()); });
    const Term value = in_range(
        {&graph, graph.sample(sampler, field::Type::f64, std::array{snapped(column), snapped(row)})}, *pyramid, call);
    if (!has_outside) return value.value();

    // A sample covers the half step to each side of it.
    const auto within = [&](const Term& place, std::int64_t count) {
        const Term past_start = Term{&graph, graph.constant(-0.5)}.apply(Op::less_equal, place);
        return past_start.apply(Op::min, place.apply(Op::less, static_cast<double>(count) - 0.5));
    };
    const Term inside = within(column, raster.width).apply(Op::min, within(row, raster.height));
    return inside.apply(Op::select, value, field::term(call, "edge")).value();
}

}  // namespace drumlin::recipe
