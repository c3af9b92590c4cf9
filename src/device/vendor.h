/* How vendors' libraries are declared and loaded.

   Their headers are not needed to build shoal. Each *_api.h lists the few functions and constants in use, and a test
   checks the lists against the real headers, with VENDOR_HEADERS defined. */
#ifndef DEVICE_VENDOR_H
#define DEVICE_VENDOR_H

#define VENDOR_CONSTANT(name, value) name = (value),
#define VENDOR_FIELD(type, name) type name;
#define VENDOR_POINTER(result, name, parameters) result(*name) parameters; /* NOLINT(bugprone-macro-parentheses) */

/* The same for a library that follows the system's calling convention, which on 32-bit Windows is not C's. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define VENDOR_SYSTEM_POINTER(result, name, parameters) result(SYSTEM_CALL *name) parameters;

/* For a scope with `void *library`, `const char *missing` and a struct of pointers called `api`. */
#define VENDOR_LOAD(result, name, parameters) \
    if (!library_function(library, #name, &api.name)) missing = #name;

#endif
