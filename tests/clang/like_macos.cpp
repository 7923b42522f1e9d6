// On macOS every thread but the first has a stack of 512 KiB, a sixteenth of Linux's.
#include <pthread.h>

namespace {

[[gnu::constructor]] void shrink_stacks() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 512 << 10);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

} // namespace
