#pragma once

#include <optional>
#include <vector>

#include "recipe/reader.hpp"

namespace drumlin::recipe {

/// The biomes of a recipe that has ground but lists none.
[[nodiscard]] const std::vector<Toml>& plain_biomes(bool has_ground);

/// Turns `[[biomes]]` into the values `biome` and `biome_height`. Mistakes throw a `Failure`.
class Biomes {
  public:
    /// The entries must outlive it.
    explicit Biomes(const std::vector<Toml>& entries);

    [[nodiscard]] const std::vector<Toml>& entries() const { return entries_; }
    [[nodiscard]] bool have_heights() const { return !shaping_.empty(); }

    /// What must be defined before `index` and `height`.
    [[nodiscard]] std::vector<const field::Expression*> index_needs() const;
    [[nodiscard]] std::vector<const field::Expression*> height_needs() const;

    [[nodiscard]] field::Value index(const Reader& reader);
    [[nodiscard]] field::NodeId height(const Reader& reader);

  private:
    /// Gives `label(i)` for the first biome of `order` whose condition holds, and otherwise for the last.
    template <class Label>
    field::NodeId first_of(const std::vector<std::size_t>& order, const Reader& reader, const Label& label);

    const std::vector<Toml>& entries_;
    std::vector<std::size_t> tried_;    ///< All, in the order in which they are tried.
    std::vector<std::size_t> shaping_;  ///< Those with a height.
    std::vector<std::optional<field::NodeId>> conditions_;
};

/// Names the streams of the noises in a list's entry.
[[nodiscard]] std::string owner_of(std::string_view list, const Toml& entry);

}  // namespace drumlin::recipe
