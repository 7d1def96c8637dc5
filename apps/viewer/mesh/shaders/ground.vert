#include "air.glsl"
#include "morph.glsl"

layout(location = 0) in vec4 vertex;
layout(location = 1) in uint marks;

uniform int borders;  // Those that are coarser, and then those that are finer.
uniform vec4 sizes;   // The patch's side in cells; its own cell in metres; its unit of depth; the walls' foot.
uniform mat4 to_shadow;

out vec3 position;
out vec3 in_maps;
out vec3 in_shadow;
out vec3 kept;
out vec3 added;

void main() {
    vec2 offset = ground_offset(vertex.xy);
    int touched = int(marks & 255u);
    float morph = (touched & borders) != 0 ? 1.0 : (touched & (borders >> 8)) != 0 ? 0.0 : morph_at(offset);
    position = morphed(offset, vertex.zw, morph);
#ifdef WALL
    in_maps = vec3(position.y, 0.0, 0.0);
    if (marks > 255u) position.y = min(position.y, sizes.w - eye_y);
#else
    in_maps = vec3((vertex.xy / sizes.x * TEXELS + BORDER) / (TEXELS + 2.0 * BORDER), morph);
#endif
#ifdef CASTER
    // The maps light the ground more finely than its triangles, whose facets must not shade it.
    position.y -= 0.22 * sizes.y * (1.0 + morph);
#endif
    in_shadow = (to_shadow * vec4(position, 1.0)).xyz;
    haze(position, kept, added);
    gl_Position = projection * vec4(position, 1.0);
}
