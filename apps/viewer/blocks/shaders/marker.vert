// A cube just larger than a block, from 36 vertices with no data.
uniform mat4 projection;
uniform vec3 centre;

out vec2 on_face;

void main() {
    const vec2 kCorners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
    int face = gl_VertexID / 6;
    float side = float(face & 1) * 2.0 - 1.0;
    on_face = kCorners[gl_VertexID % 6];
    vec3 corner = vec3(side * on_face.x, on_face.y, side);
    corner = face < 2 ? corner : face < 4 ? corner.yzx : corner.zxy;
    gl_Position = projection * vec4(centre + 0.504 * corner, 1.0);
}
