#pragma once

#include <memory>
#include <string>

namespace drumlin::bench {

/// FastNoise2, called through the C interface of a shared library that is loaded at run time.
class Peer {
  public:
    using Node = std::shared_ptr<void>;

    /// Throws if `path` is not that library.
    explicit Peer(const std::string& path);

    /// `generator` is the peer's own name for it, such as "Perlin". Other settings keep its defaults.
    [[nodiscard]] Node fractal(const std::string& generator, double period, int octaves, double lacunarity) const;

    void (*grid2)(const void*, float*, float, float, int, int, float, float, int, float*) = nullptr;
    void (*grid3)(const void*, float*, float, float, float, int, int, int, float, float, float, int, float*) = nullptr;
    void (*points2)(const void*, float*, int, const float*, const float*, float, float, int, float*) = nullptr;
    void (*points3)(const void*, float*, int, const float*, const float*, const float*, float, float, float, int,
                    float*) = nullptr;
    float (*single2)(const void*, float, float, int) = nullptr;

  private:
    template <class Function>
    Function* find(const char* name) const;
    [[nodiscard]] Node make(const std::string& name) const;
    [[nodiscard]] int variable(const Node& node, const std::string& name) const;

    void* library_;
};

}  // namespace drumlin::bench
