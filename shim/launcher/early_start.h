/* Returns the channel to the process that will be the keeper, or -1 if the client has to start one itself. */
int start_early(char *const server_command[]);
