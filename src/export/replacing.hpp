#pragma once

// Keeps an export of one file from replacing what someone has edited since, or never exported.

#include "export/sidecar.hpp"

namespace drumlin::exporting {

/// Fails if `file` has changed since its sidecar was sealed, or if `sidecar` is some other program's file.
/// `earlier` is the record in that sidecar.
[[nodiscard]] Result<void> check_own_export(const std::filesystem::path& file, const std::filesystem::path& sidecar,
                                            const std::optional<SidecarRecord>& earlier);

/// What a closed file's sidecar is sealed with, if people edit that format in place.
[[nodiscard]] std::optional<Fingerprint> seal_of(const Format& format, const Output& output);

}  // namespace drumlin::exporting
