#include "quad.glsl"

uniform mat4 projection;

out vec3 in_tiles;

void main() {
    Vertex vertex = read_vertex();
    in_tiles = vec3(vertex.uv, vertex.tile);
    // The overlap leaves no pinhole for the sun.
    gl_Position = projection * vec4(vertex.position + 0.004 * (vertex.along + vertex.across), 1.0);
}
