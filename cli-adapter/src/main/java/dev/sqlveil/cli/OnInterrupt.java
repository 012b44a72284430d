package dev.sqlveil.cli;

/** Runs an action if the process is told to stop, as by Ctrl-C, before this is closed. */
final class OnInterrupt implements AutoCloseable {
  private final Thread hook;

  OnInterrupt(Runnable action) {
    hook = new Thread(action, "sqlveil-stop");
    Runtime.getRuntime().addShutdownHook(hook);
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException stopping) {
      // The action is already running.
    }
  }
}
