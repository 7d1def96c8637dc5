#pragma once

#include <map>

#include "interpreter.hpp"

namespace drumlin::python {

/// A seed as text, or none for the recipe's own.
using SeedText = std::optional<std::string>;
/// Names and values as they are typed after `--set`.
using SettingTexts = std::vector<std::pair<std::string, std::string>>;

/// A world with its compiled fields. Guarded by the GIL, so calls work on copies of what it gives.
class Engine {
  public:
    [[nodiscard]] static Engine open(const std::string& file_or_name, const SeedText& seed, const SettingTexts& set);
    /// The files that it names come from the disk.
    [[nodiscard]] static Engine parse(const std::string& name, const std::string& text, const SeedText& seed,
                                      const SettingTexts& set);
    /// From what `inputs` gave, and never from the disk.
    [[nodiscard]] static Engine restore(const py::sequence& inputs, const SeedText& seed, const SettingTexts& set);
    /// Another world of the same recipe.
    [[nodiscard]] Engine derive(const SeedText& seed, const SettingTexts& set);

    [[nodiscard]] World world();
    [[nodiscard]] Field field(const std::string& name, double detail);

    /// Each file of the recipe as (name, bytes, whether it is built in). Without `contents` the bytes are empty.
    [[nodiscard]] py::list inputs(bool contents) const;
    /// The arguments of `Facts` in drumlin/_records.py.
    [[nodiscard]] py::dict facts() const;

  private:
    explicit Engine(World world) : world_(std::move(world)) {}

    World world_;
    unsigned made_after_forks_ = torn_forks();
    std::map<std::pair<std::string, std::uint64_t>, Field> fields_;  ///< By name and the bits of the detail.
};

}  // namespace drumlin::python
