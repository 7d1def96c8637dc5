// A dome with no data, behind everything: the sky or, turned over, a sea without end.
#include "air.glsl"

uniform mat4 projection;
uniform float side;  // 1 for the upper half and -1 for the lower.

out vec3 position;
out vec3 kept;
out vec3 added;

void main() {
    const int kColumns = DOME_COLUMNS;
    const ivec2 kCorners[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(0, 1), ivec2(1, 0), ivec2(1, 1));
    int quad = gl_VertexID / 6;
    ivec2 corner = ivec2(quad % kColumns, quad / kColumns) + kCorners[gl_VertexID % 6];
    float around = 6.2831853 * float(corner.x % kColumns) / float(kColumns);
    // Rows crowd towards the horizon, where the colours change fastest.
    float up = pow(float(corner.y) / float(DOME_ROWS), 3.0);
    position = vec3(vec2(cos(around), sin(around)) * sqrt(max(1.0 - up * up, 0.0)), side * up).xzy;
#ifdef SEA
    // The rim is lifted to the horizon, to meet the sky.
    position *= min(max(eye_y - sea_level, 0.1) / max(up, 1e-9), 1e7);
    haze(position, kept, added);
#else
    added = sky_light(position);
#endif
    gl_Position = (projection * vec4(position, 0.0)).xyww;
}
