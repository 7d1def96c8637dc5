// The twelve edges of a box, from 24 vertices with no data.
uniform mat4 projection;
uniform vec3 centre;
uniform vec3 half_size;

out vec3 position;

void main() {
    vec3 corner = 2.0 * vec3(gl_VertexID & 1, (gl_VertexID >> 1) & 1, (gl_VertexID >> 2) & 1) - 1.0;
    position = centre + half_size * (gl_VertexID < 8 ? corner : gl_VertexID < 16 ? corner.yzx : corner.zxy);
    gl_Position = projection * vec4(position, 1.0);
}
