/* Makes a local folder behave as the worst shared ones do, when it is loaded with LD_PRELOAD. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Each machine has its own locks, so every lock is granted. */
int flock(int file, int operation) { return 0; }

static int is_open(const char *path) {
    struct stat wanted, found;
    for (int file = 3; file < 64 && stat(path, &wanted) == 0; file++)
        if (fstat(file, &found) == 0 && found.st_dev == wanted.st_dev && found.st_ino == wanted.st_ino)
            return 1;
    return 0;
}

/* Windows replaces no file that is open. */
int rename(const char *from, const char *to) {
    if (is_open(to)) return errno = EACCES, -1;
    return ((int (*)(const char *, const char *))dlsym(RTLD_NEXT, "rename"))(from, to);
}

/* NFS keeps a file that is open. A writer closes its temporary file just after removing it. */
int unlink(const char *path) {
    if (is_open(path) && !strstr(path, ".tmp")) return 0;
    return ((int (*)(const char *))dlsym(RTLD_NEXT, "unlink"))(path);
}
