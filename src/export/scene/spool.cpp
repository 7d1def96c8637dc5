#include "export/scene/spool.hpp"

#include <cerrno>
#include <system_error>

#include "base/failure.hpp"

namespace drumlin::exporting::scene {
namespace {

void check_spool(bool worked) {
    if (worked) return;
    refuse("cannot keep the scene in a temporary file: " + std::generic_category().message(errno),
           "the system's temporary folder needs as much room as the export");
}

}  // namespace

Spool::Spool() : file_(std::tmpfile(), [](std::FILE* file) { return std::fclose(file); }) {
    check_spool(file_ != nullptr);
}

Spool::Run Spool::add_run() {
    runs_.emplace_back();
    return runs_.size() - 1;
}

void Spool::append(Run run, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    Part part{{}, bytes.size()};
    check_spool(std::fseek(file_.get(), 0, SEEK_END) == 0 && std::fgetpos(file_.get(), &part.place) == 0 &&
                std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
    runs_[run].list.push_back(part);
    runs_[run].size += bytes.size();
    total_ += bytes.size();
}

void Spool::replay(Run run, const std::function<void(std::span<const std::byte>)>& take) {
    std::vector<std::byte> bytes;
    for (const Part& part : runs_[run].list) {
        bytes.resize(part.size);
        check_spool(std::fsetpos(file_.get(), &part.place) == 0 &&
                    std::fread(bytes.data(), bytes.size(), 1, file_.get()) == 1);
        take(bytes);
    }
}

}  // namespace drumlin::exporting::scene
