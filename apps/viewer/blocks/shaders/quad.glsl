// Reads one vertex of a quad from the arena. Must match DrawnQuad in piece.hpp.
#include "frame.glsl"

uniform usamplerBuffer quads;
uniform vec3 eye_chunk;  // Wrapped as the quads' chunks are.
uniform vec3 eye_in_chunk;
uniform float plant_reach;

struct Vertex {
    vec3 position;
    vec3 normal;
    vec3 along;  // The ways out of the quad from this corner, past its width and past its height.
    vec3 across;
    vec2 uv;     // In blocks, from the top left.
    vec2 size;   // Likewise.
    float tile;
    float tint;
    float occlusion;
    vec3 color;
    float foliage;
    float turf;
};

// Four numbers from 0 to 1.
vec4 luck_of(uint seed) {
    seed = (seed ^ (seed >> 15u)) * 0x2c1b3c6du;
    seed = (seed ^ (seed >> 12u)) * 0x297a2d39u;
    seed ^= seed >> 15u;
    return vec4((uvec4(seed) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0;
}

Vertex read_vertex() {
    uvec4 quad = texelFetch(quads, gl_VertexID >> 2);
    uint vertex = uint(gl_VertexID & 3) * 2u;
    uint face = quad.x >> 25u;
    ivec3 chunk = ((ivec3(uvec3(quad.z) >> uvec3(0u, 10u, 20u)) - ivec3(eye_chunk) + 512) & 1023) - 512;
    // Whole numbers add exactly, so quads put a shared vertex at the same bits.
    vec3 block = vec3(chunk * 32 + ivec3((uvec3(quad.x) >> uvec3(0u, 5u, 10u)) & 31u));
    vec2 corner = vec2((uvec2(quad.y) >> (uvec2(24u, 25u) + vertex)) & 1u);

    Vertex found;
    found.tile = float(quad.y & 4095u);
    found.tint = float((quad.y >> 12u) & 15u);
    found.occlusion = float((quad.y >> (16u + vertex)) & 3u);
    found.color = vec3((uvec3(quad.w) >> uvec3(0u, 8u, 16u)) & 255u) / 255.0;
    found.foliage = float((quad.w >> 24u) & 1u);
    found.turf = float(quad.w >> 25u);
#ifdef PLANT
    // A stack of plants shares its luck, and so stays in line.
    vec4 luck = luck_of((quad.x & 0x7c1fu) * 0x9e3779b9u + (quad.z & 0x3ff003ffu));
    vec3 foot = block + vec3(0.3 + 0.4 * luck.x, 0.0, 0.3 + 0.4 * luck.y) - eye_in_chunk;
    float size = clamp((0.75 + 0.25 * luck.z) * 8.0 - length(foot) * 8.0 / plant_reach, 0.0, 1.0);
    float turn = 1.5708 * float(face) + 0.3 + luck.w;
    vec3 offset = vec3(cos(turn), 0.0, sin(turn)) * (corner.x - 0.5) * 1.1;
#if RICH
    offset.xz += 0.05 * corner.y * sin(6.2831853 * (vec2(170.0, 131.0) * phase + luck.xy));
#endif
    found.position = foot + size * (offset + vec3(0.0, corner.y, 0.0));
    found.normal = vec3(0.0, 1.0, 0.0);
    found.along = found.across = vec3(0.0);
    found.uv = vec2(corner.x, 1.0 - corner.y);
    found.size = vec2(1.0);
#else
    vec2 size = vec2((uvec2(quad.x) >> uvec2(15u, 20u)) & 31u) + 1.0;
    vec3 axis = vec3(equal(uvec3(face >> 1u), uvec3(0u, 1u, 2u)));
    float far_side = float(face & 1u);
    vec3 along = vec3(1.0 - axis.x, axis.x, 0.0);
    vec3 across = vec3(0.0, axis.z, 1.0 - axis.z);
    vec2 reached = corner * size;
    found.position = (block + far_side * axis + reached.x * along + reached.y * across) - eye_in_chunk;
    found.normal = (2.0 * far_side - 1.0) * axis;
    found.along = (2.0 * corner.x - 1.0) * along;
    found.across = (2.0 * corner.y - 1.0) * across;
    // Each side is the right way up and round, as seen from outside.
    found.size = face < 2u ? size.yx : size;
    bvec2 is_turned = bvec2(face == 1u || face == 4u, face != 3u);
    found.uv = found.size * mix(face < 2u ? corner.yx : corner, 1.0 - (face < 2u ? corner.yx : corner), is_turned);
#endif
    return found;
}
