/* What --help and --devices print. */
#ifndef COMMAND_HELP_H
#define COMMAND_HELP_H

void help_show(void);
void help_show_devices(void);

#endif
