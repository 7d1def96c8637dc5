#include "export/scene/spool.hpp"

#include <cerrno>
#include <system_error>

#include "base/failure.hpp"

namespace drumlin::exporting::scene {

void Spool::check(bool worked) const {
    if (worked) return;
    const std::error_code cause(errno != 0 ? errno : EIO, std::generic_category());
    refuse(purpose_.explain(cause).error().message, "the system's temporary folder needs as much room as the scene");
}

Spool::Spool(const Output& purpose)
    : purpose_(purpose), file_(std::tmpfile(), [](std::FILE* file) { return std::fclose(file); }) {
    check(file_ != nullptr);
}

Spool::Run Spool::add_run() {
    runs_.emplace_back();
    return runs_.size() - 1;
}

void Spool::append(Run run, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    Part part{{}, bytes.size()};
    check(std::fseek(file_.get(), 0, SEEK_END) == 0 && std::fgetpos(file_.get(), &part.place) == 0 &&
          std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
    runs_[run].list.push_back(part);
    runs_[run].size += bytes.size();
    total_ += bytes.size();
}

void Spool::replay(Run run, const std::function<void(std::span<const std::byte>)>& take) {
    std::vector<std::byte> bytes;
    for (const Part& part : runs_[run].list) {
        bytes.resize(part.size);
        check(std::fsetpos(file_.get(), &part.place) == 0 &&
              std::fread(bytes.data(), bytes.size(), 1, file_.get()) == 1);
        take(bytes);
    }
}

}  // namespace drumlin::exporting::scene
