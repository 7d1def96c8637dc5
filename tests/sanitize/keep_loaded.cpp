// Unloading a graphics driver loses the pointers in its globals, and LeakSanitizer would report all that they held.

extern "C" int dlclose(void* /*library*/) { return 0; }
