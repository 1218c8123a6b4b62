#include "../pkg_salty/main.c"
