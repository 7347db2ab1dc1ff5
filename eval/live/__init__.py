"""The bot on live review threads, judged by what their authors did next."""
