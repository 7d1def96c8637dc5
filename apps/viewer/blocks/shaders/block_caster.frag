uniform sampler2DArray tiles;

in vec3 in_tiles;

void main() {
    if (textureLod(tiles, in_tiles, 0.0).a < 0.5) discard;
}
