#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "field/program.hpp"

namespace drumlin::world {

/// The programs that requests have needed from one graph, so that a small request does not pay for compiling.
class ProgramCache {
  public:
    [[nodiscard]] std::shared_ptr<const field::Program> get(const field::Graph& graph,
                                                            const std::vector<field::NodeId>& roots,
                                                            double detail) const {
        constexpr std::size_t kMostKept = 256;
        const std::lock_guard lock(mutex_);
        if (programs_.size() > kMostKept) programs_.clear();
        std::shared_ptr<const field::Program>& program = programs_[{roots, detail}];
        if (!program) program = std::make_shared<const field::Program>(graph, roots, detail);
        return program;
    }

  private:
    mutable std::mutex mutex_;
    mutable std::map<std::pair<std::vector<field::NodeId>, double>, std::shared_ptr<const field::Program>> programs_;
};

}  // namespace drumlin::world
