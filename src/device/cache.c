/* An entry is its key (format, identity and source, then a 0), the binary, and a hash of the binary. The key is
   compared whole, so neither a clash of names nor a later format can bring back the wrong code. */
#include "device/cache.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/log.h"

static const char FORMAT[] = "shoal kernel cache 1";

/* Entries are code that this process will run, so a folder that others can write to is not used. */
static bool locate(const device *device, const char *source, text *key, text *path) {
    const char *chosen = system_setting("SHOAL_CACHE");
    if (chosen)
        text_add(path, chosen);
    else if (folder_for_caches(path))
        text_add(path, "/shoal");
    if (!path->length || path->failed) return false;
    if (!folder_make_private(path->bytes)) {
        log_line("not using the cache %s, which must be a folder that only you can write to: %s", path->bytes,
                 strerror(errno));
        return false;
    }
    text_print(key, "%s\n%s\n%s%c", FORMAT, text_string(&device->identity), source, 0);
    text_print(path, "/%016llx.kernel", (unsigned long long)hash_bytes(key->bytes, key->length));
    return !key->failed && !path->failed;
}

bool cache_fetch(const device *device, const char *source, text *binary) {
    text key = {0}, path = {0}, entry = {0};
    uint64_t hash;
    bool found = locate(device, source, &key, &path) && file_read(path.bytes, &entry) &&
                 entry.length > key.length + sizeof hash && memcmp(entry.bytes, key.bytes, key.length) == 0;
    if (found) {
        const size_t length = entry.length - key.length - sizeof hash;
        memcpy(&hash, entry.bytes + key.length + length, sizeof hash);
        text_add_bytes(binary, entry.bytes + key.length, length);
        found = !binary->failed && hash == hash_bytes(binary->bytes, length);
    }
    text_free(&key);
    text_free(&path);
    text_free(&entry);
    return found;
}

void cache_store(const device *device, const char *source, const text *binary) {
    text entry = {0}, path = {0};
    if (locate(device, source, &entry, &path)) {
        const uint64_t hash = hash_bytes(binary->bytes, binary->length);
        text_add_bytes(&entry, binary->bytes, binary->length);
        text_add_bytes(&entry, &hash, sizeof hash);
        if (entry.failed || !file_replace(path.bytes, entry.bytes, entry.length))
            log_line("could not write %s: %s", path.bytes, strerror(errno));
    }
    text_free(&entry);
    text_free(&path);
}
