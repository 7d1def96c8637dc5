#pragma once

#include <drumlin/export.hpp>
#include <optional>

#include "export/output.hpp"

namespace drumlin::exporting {

/// One export, already checked against what its format can take.
struct Job {
    const World& world;
    const Field& field;
    const Grid& grid;
    const ExportOptions& options;
    Output& output;
};

/// What only the format knows about the file that it wrote.
struct Written {
    std::optional<Range> range = {};
};

/// To add a format, define one of these in a file of its own and list it in export.cpp.
struct Format {
    ExportFormat about;
    bool takes_y = false;
    bool takes_range = false;
    Result<Written> (*write)(const Job& job) = nullptr;
};

extern const Format kF32Format;
extern const Format kMapFormat;
extern const Format kNpyFormat;
extern const Format kPngFormat;

/// Writes `header`, then every sample as a little-endian float.
[[nodiscard]] Result<Written> write_floats(const Job& job, std::string_view header);

}  // namespace drumlin::exporting
