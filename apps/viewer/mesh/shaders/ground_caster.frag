#include "clearing.glsl"

in vec3 position;

void main() { LEAVE_OUT_CLEARING(position); }
