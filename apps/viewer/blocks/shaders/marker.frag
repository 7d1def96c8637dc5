// A white frame with a dark line within, which shows on any block.
in vec2 on_face;

out vec4 color;

void main() {
    vec2 width = max(1.6 * fwidth(on_face), 0.035);
    vec2 inward = (1.0 - abs(on_face)) / width;
    float inside = min(inward.x, inward.y);
    float white = 1.0 - smoothstep(0.8, 1.2, inside);
    float framed = 1.0 - smoothstep(1.5, 1.9, inside);
    color = vec4(vec3(max(white, 1.0 - framed)), mix(0.1, 0.5 + 0.45 * white, framed));
}
