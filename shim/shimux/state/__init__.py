"""What the server holds besides the model: clients, buffers, bindings and channels. It draws nothing."""
