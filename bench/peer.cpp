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

int Peer::number_of(const Node& node, const std::string& sort, const std::string& name) const {
    const int id = find<int(const void*)>("fnGetMetadataID")(node.get());
    const std::string prefix = "fnGetMetadata" + sort;
    for (int i = 0; i < find<int(int)>((prefix + "Count").c_str())(id); ++i) {
        if (name == find<const char*(int, int)>((prefix + "Name").c_str())(id, i)) return i;
    }
    return -1;
}

bool Peer::set(const Node& node, const Setting& setting) const {
    // A hybrid takes a number or an input.
    const int hybrid = number_of(node, "Hybrid", setting.name);
    const Node* input = std::get_if<Node>(&setting.value);
    const int number = hybrid >= 0 ? hybrid + setting.axis
                                   : number_of(node, input != nullptr ? "NodeLookup" : "Variable", setting.name);
    if (number < 0) return false;
    if (input != nullptr) {
        const char* setter = hybrid >= 0 ? "fnSetHybridNodeLookup" : "fnSetNodeLookup";
        return find<bool(void*, int, const void*)>(setter)(node.get(), number, input->get());
    }
    if (const int* whole = std::get_if<int>(&setting.value))
        return hybrid < 0 && find<bool(void*, int, int)>("fnSetVariableIntEnum")(node.get(), number, *whole);
    const char* setter = hybrid >= 0 ? "fnSetHybridFloat" : "fnSetVariableFloat";
    return find<bool(void*, int, float)>(setter)(node.get(), number,
                                                 static_cast<float>(std::get<double>(setting.value)));
}

Peer::Node Peer::node(const std::string& name, const std::vector<Setting>& settings) const {
    Node made = make(name);
    for (const Setting& setting : settings) {
        if (!set(made, setting)) throw std::runtime_error("the peer's " + name + " refused its " + setting.name);
    }
    return made;
}

Peer::Node Peer::fractal(const std::string& generator, double period, int octaves, double lacunarity) const {
    const Node source = node(generator, {{"Feature Scale", period}});
    return node("FractalFBm", {{"Source", source}, {"Octaves", octaves}, {"Lacunarity", lacunarity}});
}

}  // namespace drumlin::bench
