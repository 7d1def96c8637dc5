// Two opposite corners of what is seen of a page: as shares of the picture from its top left, and in the page's cells.
uniform vec4 screen;
uniform vec4 cells;

out vec2 cell;

void main() {
    bvec2 far = bvec2(gl_VertexID % 2, gl_VertexID / 2);
    cell = mix(cells.xy, cells.zw, far);
    gl_Position = vec4(mix(screen.xy, screen.zw, far) * vec2(2, -2) + vec2(-1, 1), 0, 1);
}
