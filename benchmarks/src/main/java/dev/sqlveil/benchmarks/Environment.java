package dev.sqlveil.benchmarks;

import java.nio.file.Path;
import java.util.Objects;

/** The variables that tell a benchmark where its data and its server are. */
final class Environment {
  private Environment() {}

  static Path corpus() {
    return Path.of(required("SQLVEIL_CORPUS"));
  }

  static String required(String name) {
    return Objects.requireNonNull(
        System.getenv(name), "Set " + name + "; see docs/performance.md.");
  }
}
