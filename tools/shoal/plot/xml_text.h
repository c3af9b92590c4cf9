/* A user's text inside an XML element. */
#ifndef COMMAND_XML_TEXT_H
#define COMMAND_XML_TEXT_H

#include <stdio.h>

/* Writes at most `limit` characters of UTF-8 on one line, and an ellipsis if there are more. Markup is escaped, and a
   byte that XML does not allow becomes U+FFFD. */
void xml_text_write(FILE *to, const char *text, size_t limit);

#endif
