#include "peer.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace drumlin::bench {

template <class Function>
Function* Peer::find(const char* name) const {
    void* symbol = dlsym(library_, name);
    if (symbol == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(symbol);
}

Peer::Peer(const std::string& path) : library_(dlopen(path.c_str(), RTLD_NOW)) {
    if (library_ == nullptr) throw std::runtime_error(dlerror());
    const auto bind = [&]<class Function>(Function*& pointer, const char* name) { pointer = find<Function>(name); };
    bind(grid2, "fnGenUniformGrid2D");
    bind(grid3, "fnGenUniformGrid3D");
    bind(points2, "fnGenPositionArray2D");
    bind(points3, "fnGenPositionArray3D");
    bind(single2, "fnGenSingle2D");
}

Peer::Node Peer::make(const std::string& name) const {
    constexpr unsigned kFastestInstructions = ~0U;
    for (int id = 0; id < find<int()>("fnGetMetadataCount")(); ++id) {
        if (name != find<const char*(int)>("fnGetMetadataName")(id)) continue;
        return {find<void*(int, unsigned)>("fnNewFromMetadata")(id, kFastestInstructions),
                find<void(void*)>("fnDeleteNodeRef")};
    }
    throw std::runtime_error("the peer has no node named " + name);
}

int Peer::variable(const Node& node, const std::string& name) const {
    const int id = find<int(const void*)>("fnGetMetadataID")(node.get());
    for (int i = 0; i < find<int(int)>("fnGetMetadataVariableCount")(id); ++i) {
        if (name == find<const char*(int, int)>("fnGetMetadataVariableName")(id, i)) return i;
    }
    throw std::runtime_error("the peer has no setting named " + name);
}

Peer::Node Peer::fractal(const std::string& generator, double period, int octaves, double lacunarity) const {
    auto* set_float = find<bool(void*, int, float)>("fnSetVariableFloat");
    const Node source = make(generator);
    Node sum = make("FractalFBm");
    const bool accepted =
        set_float(source.get(), variable(source, "Feature Scale"), static_cast<float>(period)) &&
        set_float(sum.get(), variable(sum, "Lacunarity"), static_cast<float>(lacunarity)) &&
        find<bool(void*, int, int)>("fnSetVariableIntEnum")(sum.get(), variable(sum, "Octaves"), octaves) &&
        find<bool(void*, int, const void*)>("fnSetNodeLookup")(sum.get(), 0, source.get());
    if (!accepted) throw std::runtime_error("the peer refused a setting");
    return sum;
}

}  // namespace drumlin::bench
