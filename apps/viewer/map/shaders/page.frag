uniform sampler2D page;
uniform float page_cells;
uniform float cell_pixels;
uniform bool tiles;
uniform float outline;
uniform sampler2D ramp;
uniform vec2 heat;  // The lowest value, and the share of the ramp for each unit above it.

in vec2 cell;
out vec4 color;

void main() {
    // Tiles blend only within the one pixel that their edge crosses.
    vec2 edge = floor(cell + 0.5);
    vec2 crisp = (edge + clamp((cell - edge) * max(cell_pixels, 1.0), -0.5, 0.5)) / page_cells;
    vec3 texel = textureLod(page, tiles ? crisp : (cell + 0.5) / (page_cells + 1.0), 0.0).rgb;
#ifdef HEAT
    float stops = float(textureSize(ramp, 0).x);
    float share = clamp((texel.r - heat.x) * heat.y, 0.0, 1.0);
    texel = textureLod(ramp, vec2((share * (stops - 1.0) + 0.5) / stops, 0.5), 0.0).rgb;
#endif
    bool on_outline = min(cell.x, cell.y) * cell_pixels < 0.999;
    color = vec4(mix(texel, vec3(1.0, 0.25, 0.55), on_outline ? outline : 0.0), 1);
}
