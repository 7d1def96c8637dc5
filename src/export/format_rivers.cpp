// The river network as GeoJSON. Map tools take the second coordinate as north, which is -z.

#include <fmt/format.h>

#include <array>

#include "export/format.hpp"
#include "export/sequence.hpp"

namespace drumlin::exporting {
namespace {

// In the order of `River::End`.
constexpr std::array<std::string_view, 4> kEnds{"sea", "lake", "river", "edge"};
constexpr double kTracingShare = 0.95;

void append(const River& river, std::string& text) {
    const auto out = std::back_inserter(text);
    const auto list = [&](std::string_view name, const auto& add) {
        fmt::format_to(out, R"("{}":[)", name);
        for (const RiverPoint& point : river.points) {
            add(point);
            text += &point == &river.points.back() ? ']' : ',';
        }
    };
    const RiverPoint& mouth = river.points.back();
    fmt::format_to(out, R"({{"type":"Feature","properties":{{"end":"{}","width":{:.2f},"catchment":{:.6g},)",
                   kEnds.at(static_cast<std::size_t>(river.end)), mouth.width, mouth.catchment);
    list("widths", [&](const RiverPoint& point) { fmt::format_to(out, "{:.2f}", point.width); });
    text += ',';
    list("catchments", [&](const RiverPoint& point) { fmt::format_to(out, "{:.6g}", point.catchment); });
    text += R"(},"geometry":{"type":"LineString",)";
    list("coordinates", [&](const RiverPoint& point) {
        fmt::format_to(out, "[{:.2f},{:.2f},{:.2f}]", point.x, 0 - point.z, point.surface);
    });
    text += "}}";
}

Result<Written> write_rivers(const Job& job, const std::vector<River>& rivers) {
    const auto make = [&](std::int64_t index, std::string& text) {
        text = index == 0 ? "\n" : ",\n";
        append(rivers[static_cast<std::size_t>(index)], text);
        return Result<void>();
    };
    const auto take = [&](const std::string& text) { return job.output.write(text); };
    constexpr std::size_t kBytesForEach = std::size_t{1} << 16;
    return job.output.write(R"({"type":"FeatureCollection","features":[)")
        .and_then([&] {
            return Sequence(job, std::ssize(rivers), kBytesForEach, {kTracingShare, 1}).run<std::string>(make, take);
        })
        .and_then([&] { return job.output.write("\n]}\n"); })
        .map([] { return Written{}; });
}

Result<Written> export_rivers(const Job& job) {
    if (!job.world.has_rivers()) {
        return fail(fmt::format("'{}' has no rivers", job.world.recipe().sources()[0].name),
                    "they come from erode(), as in height = \"erode(...)\"");
    }
    const auto [x, z, y] = ground_in_bounds(job.world, job.grid);
    const Area area{x.low, z.low, std::max(x.high - x.low, 0.0), std::max(z.high - z.low, 0.0)};
    bool going_on = true;
    const auto rivers = job.world.rivers(area, job.detail, job.options.threads, [&](double done) {
        return going_on = !job.options.progress || job.options.progress(kTracingShare * done);
    });
    if (!going_on) return cancelled();
    return rivers.and_then([&](const std::vector<River>& all) { return write_rivers(job, all); });
}

}  // namespace

constinit const Format kRiversFormat{
    .about = {.name = "rivers",
              .extension = ".geojson",
              .summary = "rivers as GeoJSON lines, with height, width and catchment",
              .is_text = true},
    .takes = {.detail = true},
    .write = export_rivers,
};

}  // namespace drumlin::exporting
