package dev.sqlveil.cli;

/** The {@code --format} of a command that writes for people or for programs. */
enum TextOrJson {
  TEXT,
  JSON
}
