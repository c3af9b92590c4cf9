/* The pages are walked twice: to learn the array's shape and find faults early, then to decode them. */
#include <string.h>

#include "../report.h"
#include "formats.h"
#include "tiff_imagej.h"

typedef struct stack {
    tiff_file file;
    bool takes_thumbnails;
    tiff_page first;
    int64_t pages;      /* met so far in this walk */
    shoal_array *array; /* NULL in the first walk */
} stack;

static int check_signature(open_file from) {
    static const char signatures[][4] = {{'I', 'I', 42, 0}, {'M', 'M', 0, 42}, {'I', 'I', 43, 0}, {'M', 'M', 0, 43}};
    char start[4];
    const size_t found = fread(start, 1, sizeof start, from.stream);
    if (ferror(from.stream) || fseek(from.stream, 0, SEEK_SET)) return fail_file("read", from.path);
    for (size_t k = 0; k < sizeof signatures / sizeof *signatures; k++)
        if (memcmp(start, signatures[k], found) == 0) return 0;
    return fail("%s is not a TIFF file, since it does not start with II* or MM\\0*: give it the extension of its "
                "format, or save it as TIFF",
                from.path);
}

/* A preview, a level of a pyramid, or a mask of transparency. */
static bool is_thumbnail(TIFF *tiff) {
    uint32_t kind = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

static description describe_page(const image *image) {
    return describe_array(image->type, image->channels > 1 ? 3 : 2,
                          (const int64_t[]){image->rows, image->columns, image->channels});
}

static int take_page(stack *stack, int64_t number) {
    tiff_page page;
    TRY(tiff_page_describe(&stack->file, number, &page));
    if (!stack->pages && !stack->array) stack->first = page;
    const description found = describe_page(&page.image), expected = describe_page(&stack->first.image);
    if (strcmp(found.string, expected.string) != 0)
        return fail("%s is not one stack: page %lld is %s, and page %lld is %s: put them in separate files, as "
                    "tiffsplit does",
                    stack->file.file.path, (long long)stack->first.number, expected.string, (long long)number,
                    found.string);
    const int64_t first_row = stack->pages++ * page.image.rows;
    return stack->array ? tiff_page_decode(&stack->file, &page, stack->array, first_row) : 0;
}

static int go_to_first_page(tiff_file *file) { return TIFFSetDirectory(file->tiff, 0) ? 0 : tiff_fail_read(file, 1); }

static int walk(stack *stack) {
    tiff_file *file = &stack->file;
    stack->pages = 0;
    TRY(go_to_first_page(file));
    for (int64_t number = 1;; number++) {
        if (stack->takes_thumbnails || !is_thumbnail(file->tiff)) TRY(take_page(stack, number));
        if (TIFFLastDirectory(file->tiff)) return 0;
        *file->message = 0;
        if (!TIFFReadDirectory(file->tiff)) return tiff_fail_read(file, number + 1);
    }
}

/* A level that was copied out of a pyramid is still marked as reduced, and is then the file's image. */
static int survey(stack *stack) {
    TRY(walk(stack));
    if (stack->pages) return 0;
    uint16_t hidden_count;
    const uint64_t *hidden;
    if (TIFFGetField(stack->file.tiff, TIFFTAG_SUBIFD, &hidden_count, &hidden))
        return fail("%s lists only thumbnails, as a camera's raw file does: export its image as a plain TIFF",
                    stack->file.file.path);
    stack->takes_thumbnails = true;
    return walk(stack);
}

static int read_stack(stack *stack, shoal_array **array) {
    tiff_file *file = &stack->file;
    TRY(survey(stack));
    image whole = stack->first.image;
    whole.pages = stack->pages;
    if (stack->pages == 1 && stack->first.number == 1) {
        TRY(go_to_first_page(file));
        TRY(tiff_imagej_count(file, &stack->first, &whole.pages));
    }
    TRY(image_create_array(file->file.path, &whole, array));
    stack->array = *array;
    TRY(whole.pages > stack->pages ? tiff_imagej_decode(file, &whole, *array) : walk(stack));
    if (stack->first.has_palette) image_report_palette(file->file.path);
    return 0;
}

int tiff_read(open_file from, shoal_array **array) {
    stack stack = {.file.file = from};
    TRY(image_file_size(from, &stack.file.size));
    TRY(check_signature(from));
    if (!tiff_open(&stack.file, "rm")) return tiff_fail_read(&stack.file, 0);
    const int status = read_stack(&stack, array);
    tiff_close(&stack.file);
    return status;
}
