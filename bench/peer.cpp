#include "peer.hpp"

#include <drumlin/simd.hpp>
#include <stdexcept>

namespace drumlin::bench {

Peer::Peer(const std::string& path) : library_(path) {
    const auto bind = [&]<class Function>(Function*& pointer, const char* name) {
        pointer = library_.find<Function>(name);
    };
    bind(grid2, "fnGenUniformGrid2D");
    bind(grid3, "fnGenUniformGrid3D");
    bind(points2, "fnGenPositionArray2D");
    bind(points3, "fnGenPositionArray3D");
    bind(single2, "fnGenSingle2D");
}

Peer::Node Peer::make(const std::string& name) const {
    // Where DRUMLIN_SIMD holds us to SSE4 or AVX2, the peer is held to it too. These are its sets of feature bits.
    constexpr unsigned kUpToSse4 = 0xFE;
    constexpr unsigned kUpToAvx2 = 0x3FE;
    const Simd ours = default_simd().value();
    const unsigned instructions = ours == Simd::sse4 ? kUpToSse4 : ours == Simd::avx2 ? kUpToAvx2 : ~0U;
    for (int id = 0; id < library_.find<int()>("fnGetMetadataCount")(); ++id) {
        if (name != library_.find<const char*(int)>("fnGetMetadataName")(id)) continue;
        return {library_.find<void*(int, unsigned)>("fnNewFromMetadata")(id, instructions),
                library_.find<void(void*)>("fnDeleteNodeRef")};
    }
    throw std::runtime_error("the peer has no node named " + name);
}

int Peer::number_of(const Node& node, const std::string& sort, const std::string& name) const {
    const int id = library_.find<int(const void*)>("fnGetMetadataID")(node.get());
    const std::string prefix = "fnGetMetadata" + sort;
    for (int i = 0; i < library_.find<int(int)>(prefix + "Count")(id); ++i) {
        if (name == library_.find<const char*(int, int)>(prefix + "Name")(id, i)) return i;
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
        return library_.find<bool(void*, int, const void*)>(setter)(node.get(), number, input->get());
    }
    if (const int* whole = std::get_if<int>(&setting.value))
        return hybrid < 0 && library_.find<bool(void*, int, int)>("fnSetVariableIntEnum")(node.get(), number, *whole);
    const char* setter = hybrid >= 0 ? "fnSetHybridFloat" : "fnSetVariableFloat";
    return library_.find<bool(void*, int, float)>(setter)(node.get(), number,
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
