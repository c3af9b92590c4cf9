#include "result.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <zlib.h>

#include "bytes.h"

static void add_text(cJSON *object, const char *name, const char *text) {
    if (text && *text) allocated(cJSON_AddStringToObject(object, name, text));
}

static void print_value(const cJSON *value, FILE *to) {
    if (cJSON_IsString(value)) fputs(value->valuestring, to);
    if (cJSON_IsNumber(value)) fprintf(to, "%.0f", value->valuedouble);
    if (cJSON_IsBool(value)) fputc(cJSON_IsTrue(value) ? '1' : '0', to);
    for (const cJSON *item = cJSON_IsArray(value) ? value->child : NULL; item; item = item->next) {
        print_value(item, to);
        if (item->next) fputc(',', to);
    }
}

/* PrimeNet's checksum for trial factoring, version 1: the CRC-32 of these fields, with semicolons between them. */
static void add_checksum(cJSON *result) {
    static const struct {
        const char *name, *within;
    } fields[] = {{"exponent", NULL},
                  {"worktype", NULL},
                  {"factors", NULL},
                  {"", NULL},
                  {"bitlo", NULL},
                  {"bithi", NULL},
                  {"rangecomplete", NULL},
                  {"", NULL},
                  {"", NULL},
                  {"name", "program"},
                  {"version", "program"},
                  {"kernel", "program"},
                  {"details", "program"},
                  {"os", "os"},
                  {"architecture", "os"},
                  {"timestamp", NULL}};
    bytes joined = {0};
    FILE *to = bytes_open(&joined);
    for (size_t k = 0; k < sizeof fields / sizeof *fields; k++) {
        const cJSON *object = fields[k].within ? cJSON_GetObjectItem(result, fields[k].within) : result;
        if (k) fputc(';', to);
        print_value(cJSON_GetObjectItem(object, fields[k].name), to);
    }
    fclose(to);
    char digits[20];
    snprintf(digits, sizeof digits, "%08lX", crc32_z(0, (const Bytef *)joined.data, joined.size));
    bytes_free(&joined);

    cJSON *checksum = allocated(cJSON_AddObjectToObject(result, "checksum"));
    allocated(cJSON_AddNumberToObject(checksum, "version", 1));
    add_text(checksum, "checksum", digits);
}

static void add_origin(cJSON *result, const char *kernel, const char *details, const credit *credit) {
    cJSON *program = allocated(cJSON_AddObjectToObject(result, "program"));
    add_text(program, "name", PROGRAM_NAME);
    add_text(program, "version", shoal_version());
    add_text(program, "kernel", kernel);
    add_text(program, "details", details);

    char timestamp[32];
    struct tm now;
    strftime(timestamp, sizeof timestamp, "%Y-%m-%d %H:%M:%S", gmtime_r(&(time_t){time(NULL)}, &now));
    add_text(result, "timestamp", timestamp);
    add_text(result, "user", credit->user);
    add_text(result, "computer", credit->computer);
    add_text(result, "aid", credit->identifier);

    struct utsname machine;
    uname(&machine);
    cJSON *system = allocated(cJSON_AddObjectToObject(result, "os"));
    add_text(system, "os", machine.sysname);
    add_text(system, "architecture", machine.machine);
}

bool result_append(const job_kind *kind, job *job, const credit *credit) {
    cJSON *result = allocated(cJSON_CreateObject());
    const char *kernel = kind->record(job, result);
    const bool has_factor = cJSON_GetArraySize(cJSON_GetObjectItem(result, "factors")) > 0;
    add_origin(result, kernel, job->details, credit);
    if (cJSON_HasObjectItem(result, "bitlo")) add_checksum(result);
    char *line = allocated(cJSON_PrintUnformatted(result));
    job_append(job, "%s", line);
    cJSON_free(line);
    cJSON_Delete(result);
    return has_factor;
}
