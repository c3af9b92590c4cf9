/* Values and totals as the CPU's reducing kernels keep them: an array for each field. A `room` holds the values that
   are not stored anywhere, and a `strip` points at some. */
#ifdef VALUE_FIELDS
#define ROOM_FIELD(type, name) type name[BATCH * PIECES];
#define STRIP_FIELD(type, name) const type *name;
#define PLACE_FIELD(type, name) , spare->name + first
#define POINT_FIELD(type, name) spare->name + first,
#define MOVE_FIELD(type, name) from.name + count,
#define READ_FIELD(type, name) from.name[k],
typedef struct {
    VALUE_FIELDS(ROOM_FIELD)
} room;
typedef struct {
    VALUE_FIELDS(STRIP_FIELD)
} strip;

INLINE strip strip_at(i64 at, i64 count, room *spare, int first SOURCE(DECLARE)) {
    source_fill(at, count VALUE_FIELDS(PLACE_FIELD) SOURCE(PASS));
    return (strip){VALUE_FIELDS(POINT_FIELD)};
}
INLINE strip strip_after(strip from, i64 count) { return (strip){VALUE_FIELDS(MOVE_FIELD)}; }
INLINE value strip_value(strip from, i64 k) { return (value){VALUE_FIELDS(READ_FIELD)}; }
#else
typedef struct {
    value all[BATCH * PIECES];
} room;
typedef const value *strip;

INLINE strip strip_at(i64 at, i64 count, room *spare, int first SOURCE(DECLARE)) {
    return source_view(at, count, spare->all + first SOURCE(PASS));
}
INLINE strip strip_after(strip from, i64 count) { return from + count; }
INLINE value strip_value(strip from, i64 k) { return from[k]; }
#endif

/* A processor fetches memory ahead of one reader in a page, and falls behind with several. So kernels that read a page
   at several places ask for it in advance: for what lies two pages after `count` stored values. */
#if SOURCE_IS_STORED && !defined(VALUE_FIELDS)
#define READS_AHEAD 1
INLINE void read_ahead(strip from, i64 count) {
    for (u64 k = 0; k < count * sizeof(value); k += 64) __builtin_prefetch((const void *)((u64)from + k + 8192), 0, 2);
}
#else
#define READS_AHEAD 0
#define read_ahead(from, count)
#endif

#define TOTALS_FIELD(k, role, before) accumulator##k field##k[PIECES];
#define GET_TOTAL(k, role, before) FIELD(made, k) = all->field##k[at];
#define SET_TOTAL(k, role, before) all->field##k[at] = FIELD(total, k);
typedef struct {
    FIELDS(TOTALS_FIELD)
} tally;

/* clang-format off */
INLINE accumulator total_at(const tally *all, int at) BY_FIELDS(accumulator, GET_TOTAL)
INLINE void set_total(tally *all, int at, accumulator total) { FIELDS(SET_TOTAL) } /* clang-format on */

INLINE void add_total(tally *all, int at, accumulator more) {
    set_total(all, at, combine(total_at(all, at), more));
}
