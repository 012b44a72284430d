package dev.sqlveil.guard.engine;

/**
 * A name, ready for comparing.
 *
 * @param key equal keys are surely the same name to the engine
 * @param loose different loose forms are surely different names; in between, the guard assumes both
 */
public record Identifier(String text, String key, String loose) {

  /** Lowers A to Z only, as SQLite and PostgreSQL do. */
  public static String asciiLower(String name) {
    char[] lowered = null;
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c >= 'A' && c <= 'Z') {
        lowered = lowered != null ? lowered : name.toCharArray();
        lowered[i] = (char) (c + ('a' - 'A'));
      }
    }
    return lowered == null ? name : new String(lowered);
  }

  public boolean surely(Identifier other) {
    return key.equals(other.key);
  }

  public boolean maybe(Identifier other) {
    return loose.hashCode() == other.loose.hashCode() && loose.equals(other.loose);
  }
}
