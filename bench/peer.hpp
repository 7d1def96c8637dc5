#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "shared_library.hpp"

namespace drumlin::bench {

/// FastNoise2, called through the C interface of a shared library that is loaded at run time.
class Peer {
  public:
    using Node = std::shared_ptr<void>;

    /// A number, a count or choice, or an input, under the peer's own name for it.
    struct Setting {
        std::string name;
        std::variant<double, int, Node> value;
        int axis = 0;  ///< For a hybrid that each axis has.
    };

    /// Throws if `path` is not that library.
    explicit Peer(const std::string& path);

    /// Other settings keep the peer's defaults. Throws if it has no such node or setting.
    [[nodiscard]] Node node(const std::string& name, const std::vector<Setting>& settings) const;

    /// `generator` is the peer's own name for it, such as "Perlin". Other settings keep its defaults.
    [[nodiscard]] Node fractal(const std::string& generator, double period, int octaves, double lacunarity) const;

    void (*grid2)(const void*, float*, float, float, int, int, float, float, int, float*) = nullptr;
    void (*grid3)(const void*, float*, float, float, float, int, int, int, float, float, float, int, float*) = nullptr;
    void (*points2)(const void*, float*, int, const float*, const float*, float, float, int, float*) = nullptr;
    void (*points3)(const void*, float*, int, const float*, const float*, const float*, float, float, float, int,
                    float*) = nullptr;
    float (*single2)(const void*, float, float, int) = nullptr;

  private:
    [[nodiscard]] Node make(const std::string& name) const;
    /// The number of a setting among those of one `sort`: "Variable", "NodeLookup" or "Hybrid". -1 if it is not there.
    [[nodiscard]] int number_of(const Node& node, const std::string& sort, const std::string& name) const;
    [[nodiscard]] bool set(const Node& node, const Setting& setting) const;

    SharedLibrary library_;
};

}  // namespace drumlin::bench
